package energy_test

import (
	"strings"
	"testing"
	"time"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
)

// netWatts changes every quarter of an hour, from 480 W exported to 2,160 W imported.
func netWatts(at time.Time) float64 {
	q := at.Unix() / 900
	return float64(120 * ((q*7+q/4*13)%23 - 4))
}

// spotPrice changes every half hour, from -29.75 to 169.25 EUR/MWh, and is now and then missing.
func spotPrice(at time.Time) (float64, bool) {
	half := at.Unix() / 1800
	return float64((half*37)%200-30) + 0.25, half%29 != 0
}

const timeOfUse = `price: 0.2431, dailyCharge: 0.53, exportPrice: 0.04, rates: [
  {name: Friday night, days: [friday], from: "22:06", until: "07:10", price: 0.05},
  {name: Night, from: "23:30", until: "01:30", price: 0.085},
  {name: Peak, days: [monday, tuesday, wednesday, thursday, friday], from: "16:00", until: "19:00", price: 0.3675, exportPrice: 0.29}]`

// The amounts here and in the next test are those that testdata/bills.py prints.
func TestWholeBillsMatchThoseWorkedOutIndependently(t *testing.T) {
	for name, bill := range map[string]struct {
		zone, billing, prices, first, end string
		cumulative                        bool
		imported, exported                float64
		hours                             uint32
		lines, total                      string
	}{
		"flat, with a price rise and the spring change": {
			"Europe/London", "{start: 2026-01-15}",
			"price: 0.2431, dailyCharge: 0.5368, exportPrice: 0.15, changes: [{from: 2027-04-01, price: 0.270349, dailyCharge: 0.601, exportPrice: 0.15}]",
			"2027-03-15", "2027-04-15", true, 663.12, 38.7, 743,
			"Standard 88.27; Standard 81.11; Export -5.81; Daily charge 9.13; Daily charge 8.41", "181.11",
		},
		"time of use, ending within the hour that spring skips": {
			"Europe/London", "{start: 2027-01-01}", timeOfUse, "2027-03-01", "2027-04-01", false, 662.7, 38.82, 743,
			"Standard 126.65; Friday night 1.61; Night 4.04; Peak 22.77; Export -1.41; Export, Peak -1.02; Daily charge 16.43", "169.07",
		},
		"time of use, ending within the hour that autumn repeats": {
			"Europe/London", "{start: 2028-01-01}", timeOfUse, "2027-10-01", "2027-11-01", true, 664.62, 38.88, 745,
			"Standard 126.80; Friday night 2.02; Night 4.01; Peak 20.36; Export -1.41; Export, Peak -1.02; Daily charge 16.43", "167.19",
		},
		"seasons, with tiers over 28 days": {
			"America/New_York", "{start: 2027-09-18, days: 28}",
			`currency: USD, price: 0.1299, tiers: [{above: 300, price: 0.31}, {above: 100.5, price: 0.1875}],
  rates: [{name: Winter, season: {first: 11-01, last: 02-28}, price: 0.11, tiers: [{above: 600, price: 0.145}]}]`,
			"2027-10-16", "2027-11-13", false, 600.48, 35.1, 673,
			"Standard, tier 1 13.05; Standard, tier 2 37.41; Standard, tier 3 13.21; Winter, tier 1 28.31; Winter, tier 2 0.07", "92.05",
		},
		"daily tiers, from the 31st, in a half-hour zone": {
			"Australia/Adelaide", "{start: 2027-01-31}",
			"currency: AUD, price: 0.2871, tiersPer: day, tiers: [{above: 10.9589, price: 0.3311}], exportPrice: 0.033, dailyCharge: 1.1627",
			"2027-03-31", "2027-04-30", true, 643.92, 37.56, 721,
			"Standard, tier 1 94.39; Standard, tier 2 104.35; Export -1.24; Daily charge 34.88", "232.38",
		},
		"live prices, negative and missing": {
			"Europe/Berlin", "{start: 2027-10-18, days: 14}",
			"currency: EUR, price: 0.3, dailyCharge: 0.4, live: {sensor: sensor.spot, factor: 1.19, markup: 0.1512}, liveExport: {sensor: sensor.spot, markup: -0.01}",
			"2027-10-18", "2027-11-01", true, 300.48, 17.61, 337,
			"Live price 67.89; Standard 3.06; Export at the live price -0.98; Daily charge 5.60", "75.57",
		},
		"a currency with no hundredths": {
			"Asia/Tokyo", "{start: 2027-06-07, days: 7}", "currency: JPY, price: 29.8, dailyCharge: 31.17",
			"2027-06-07", "2027-06-14", false, 150.45, 8.7, 168, "Standard 4483; Daily charge 218", "4701",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			meters := "powerMeter: sensor.grid_power"
			if bill.cumulative {
				meters = "importMeter: sensor.bought, exportMeter: sensor.sold"
			}
			h := newHome(t, bill.first+" 00:00", household(bill.zone, meters+", billing: "+bill.billing), tariffOf(bill.prices))
			h.now = h.now.Add(-12 * time.Hour)
			boughtWh, soldWh := 9_000_000.0, 0.0
			h.live(bill.end+" 01:00", time.Minute, func() {
				h.set("sensor.grid-power", netWatts(h.now)/1000, "kW")
				h.set("sensor.bought", boughtWh/1000, "kWh")
				h.set("sensor.sold", soldWh, "Wh")
				boughtWh, soldWh = boughtWh+max(0, netWatts(h.now))/60, soldWh+max(0, -netWatts(h.now))/60
				price, known := spotPrice(h.now)
				h.set("sensor.spot", price, "EUR/MWh").Available = known
			})
			h.restart()

			total := h.history(energyv1.Span_SPAN_PERIOD, bill.first).GetTotal()
			var lines []string
			for _, line := range total.GetLines() {
				lines = append(lines, line.GetName()+" "+line.GetAmount())
			}
			expect(t, "lines", strings.Join(lines, "; "), bill.lines)
			expect(t, "total", total.GetCost(), bill.total)
			expect(t, "imported", total.GetImportedKwh(), bill.imported)
			expect(t, "exported", total.GetExportedKwh(), bill.exported)
			expect(t, "recorded", total.GetRecordedSeconds(), bill.hours*3600)
			expect(t, "missing", total.GetMissingSeconds(), 0)
		})
	}
}

func TestAYearOfBillsMatchesThoseWorkedOutIndependently(t *testing.T) {
	t.Parallel()
	h := newHome(t, "2027-01-01 00:00", household("Europe/London", "importMeter: sensor.bought"), tariffOf(timeOfUse))
	var boughtWh int64
	h.live("2028-01-01 00:00", time.Hour, func() {
		h.set("sensor.bought", float64(boughtWh), "Wh")
		boughtWh += 120 * (1 + h.now.Unix()/3600*7%23)
	})
	var costs []string
	for _, month := range h.history(energyv1.Span_SPAN_YEAR, "2027-01-01").GetParts() {
		costs = append(costs, month.GetCost())
	}
	expect(t, "each month's bill", strings.Join(costs, " "), "263.74 239.33 267.74 256.26 264.67 257.88 263.86 266.60 258.14 263.62 258.18 266.85")
}

func TestALineIsRoundedAsWrittenAndNotAsAFloat(t *testing.T) {
	// 5 kWh at 0.201 is 1.005, which as a float lies below the half.
	h := newHome(t, "2027-06-07 00:00", household("UTC", "powerMeter: sensor.grid"), tariffOf("price: 0.201"))
	h.set("sensor.grid", 5000, "W")
	h.live("2027-06-07 01:00", 30*time.Second)
	expect(t, "cost", h.summary().GetToday().GetCost(), "1.01")
}
