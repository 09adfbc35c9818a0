import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { computed } from "@preact/signals";
import { timeZone } from "../house/screens";
import { times } from "../views/time";

const DAY_MS = 86_400_000;
const NEAR = ["Yesterday", "Today", "Tomorrow"];

// Sweden writes dates as ISO 8601 does.
const readings = computed(
  () => new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "short", timeZone: timeZone.value }),
);

/** What the household's clock shows at an instant: "2027-03-11T07:00". */
export function reading(ms: number): string {
  return readings.value.format(ms).replace(" ", "T");
}

export function instant(at: Timestamp | undefined): number {
  return at ? timestampMs(at) : 0;
}

/** By the household's calendar, whose days are not all 24 hours long. */
export function daysAhead(ms: number, now: number): number {
  const day = (at: number) => Date.parse(reading(at).slice(0, 10));
  return (day(ms) - day(now)) / DAY_MS;
}

/** "Tomorrow, 07:00" or "Tue 16 Mar, 19:00". */
export function dayAndTime(ms: number, now: number): string {
  const thisYear = reading(ms).slice(0, 4) === reading(now).slice(0, 4);
  const day =
    NEAR[daysAhead(ms, now) + 1] ??
    new Date(ms).toLocaleDateString(undefined, {
      weekday: "short",
      day: "numeric",
      month: "short",
      year: thisYear ? undefined : "numeric",
      timeZone: timeZone.value,
    });
  return `${day}, ${times.value.format(ms)}`;
}

export function capital(text: string): string {
  return text.replace(/^./u, (initial) => initial.toUpperCase());
}
