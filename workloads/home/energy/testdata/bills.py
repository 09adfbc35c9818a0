"""Works out the bills that billing_test.go expects: minute by minute, in exact fractions, with each
tariff written as plain conditions on the clock. It shares no code with Nova."""

from collections import defaultdict
from datetime import date, datetime
from fractions import Fraction as F
from zoneinfo import ZoneInfo


def net_watts(unix):
    q = unix // 900
    return 120 * ((q * 7 + q // 4 * 13) % 23 - 4)


def hourly_watts(unix):
    return 120 * (1 + unix // 3600 * 7 % 23)


def spot(unix):
    half = unix // 1800
    return (half * 37 % 200 - 30 + F("0.25")) / 1000 if half % 29 else None


# A tariff takes the local time, and gives the tiers of imports as (name, above, price), the name and
# price of exports, and the daily charge.
def flat(at):
    price, daily = ("0.2431", "0.5368") if at.date() < date(2027, 4, 1) else ("0.270349", "0.601")
    return [(f"Standard at {price}", 0, price)], ("Export", "0.15"), daily


def time_of_use(at):
    clock, day = at.strftime("%H:%M"), at.strftime("%a")
    rate, export = ("Standard", 0, "0.2431"), ("Export", "0.04")
    if day == "Fri" and clock >= "22:06" or day == "Sat" and clock < "07:10":
        rate = "Friday night", 0, "0.05"
    elif clock >= "23:30" or clock < "01:30":
        rate = "Night", 0, "0.085"
    elif day not in ("Sat", "Sun") and "16:00" <= clock < "19:00":
        rate, export = ("Peak", 0, "0.3675"), ("Export, Peak", "0.29")
    return [rate], export, "0.53"


def seasons(at):
    if at.month in (11, 12, 1, 2):
        return [("Winter 1", 0, "0.11"), ("Winter 2", 600, "0.145")], None, None
    return [("Standard 1", 0, "0.1299"), ("Standard 2", "100.5", "0.1875"), ("Standard 3", 300, "0.31")], None, None


def daily_tiers(at):
    return [("Standard 1", 0, "0.2871"), ("Standard 2", "10.9589", "0.3311")], ("Export", "0.033"), "1.1627"


def live(at):
    price = spot(int(at.timestamp()))
    if price is None:
        return [("Standard", 0, "0.3")], None, "0.4"
    return [("Live", 0, price * F("1.19") + F("0.1512"))], ("Export", price - F("0.01")), "0.4"


def yen(at):
    return [("Standard", 0, "29.8")], None, "31.17"


def bill(tariff, zone, first, end, watts=net_watts, places=2):
    zone = ZoneInfo(zone)
    start, stop = (int(datetime.fromisoformat(day).replace(tzinfo=zone).timestamp()) for day in (first, end))
    lines, used, today = defaultdict(F), 0, None
    for unix in range(start, stop, 60):
        at = datetime.fromtimestamp(unix, zone)
        tiers, export, daily = tariff(at)
        if at.date() != today:
            today = at.date()
            if daily:
                lines[f"Daily at {daily}"] += F(daily)
            if tariff is daily_tiers:
                used = 0
        kwh = F(watts(unix), 60_000)
        if kwh < 0 and export:
            lines[export[0]] += kwh * F(export[1])
        for name, above, price in reversed(tiers) if kwh > 0 else ():
            part = min(kwh, used + kwh - F(above))
            if part > 0:
                lines[name] += part * F(price)
                kwh -= part
        used += max(0, F(watts(unix), 60_000))
    unit = 10**places
    rounded = {name: int(amount * unit + (F(1, 2) if amount > 0 else F(-1, 2))) for name, amount in lines.items()}
    told = "; ".join(f"{name}: {amount / unit:.{places}f}" for name, amount in sorted(rounded.items()))
    print(f"{tariff.__name__} from {first}: {sum(rounded.values()) / unit:.{places}f} ({told})")


bill(flat, "Europe/London", "2027-03-15", "2027-04-15")
bill(time_of_use, "Europe/London", "2027-03-01", "2027-04-01")
bill(time_of_use, "Europe/London", "2027-10-01", "2027-11-01")
bill(seasons, "America/New_York", "2027-10-16", "2027-11-13")
bill(daily_tiers, "Australia/Adelaide", "2027-03-31", "2027-04-30")
bill(live, "Europe/Berlin", "2027-10-18", "2027-11-01")
bill(yen, "Asia/Tokyo", "2027-06-07", "2027-06-14", places=0)
for month in range(1, 13):
    bill(time_of_use, "Europe/London", f"2027-{month:02}-01", f"{2027 + month // 12}-{month % 12 + 1:02}-01", hourly_watts)
