package energy_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/energy"
)

// counting is a running total that rises by a kWh an hour.
func (h *home) counting() func() {
	start := h.now
	return func() { h.set("sensor.grid", 5000+h.now.Sub(start).Hours(), "kWh") }
}

func TestAYearHasEachHourOnceAndOnlyItsYearsAreKept(t *testing.T) {
	t.Parallel()
	h := newHome(t, "2026-12-01 00:00", household("Europe/London", "importMeter: sensor.grid, keepYears: 1"), tariffOf("price: 0.25, dailyCharge: 0.5"))
	h.live("2028-01-01 00:00", 2*time.Hour, h.counting())

	year := h.history(energyv1.Span_SPAN_YEAR, "2027-05-05")
	expect(t, "the year's kWh", year.GetTotal().GetImportedKwh(), 8760)
	expect(t, "the year's cost", year.GetTotal().GetCost(), "2372.50")
	expect(t, "March", year.GetParts()[2].GetImportedKwh(), 743)
	expect(t, "October", year.GetParts()[9].GetImportedKwh(), 745)
	expect(t, "hours in spring", len(h.history(energyv1.Span_SPAN_DAY, "2027-03-28").GetParts()), 23)
	expect(t, "hours in autumn", len(h.history(energyv1.Span_SPAN_DAY, "2027-10-31").GetParts()), 25)
	expect(t, "a week's first day", h.history(energyv1.Span_SPAN_WEEK, "2027-10-31").GetFirstDay(), "2027-10-25")
	expect(t, "kWh of a day past keeping", h.history(energyv1.Span_SPAN_DAY, "2026-12-30").GetTotal().GetImportedKwh(), 0)
	var days int
	if err := h.db.QueryRowContext(t.Context(), "SELECT count(*) FROM energy_days").Scan(&days); err != nil || days != 366 {
		t.Errorf("%d days are stored (%v), want 366", days, err)
	}
}

func TestACrashLosesNothingOfARunningTotalAndCountsNothingTwice(t *testing.T) {
	h := newHome(t, "2027-06-07 00:00", household("UTC", "importMeter: sensor.grid"))
	count := h.counting()
	for _, crash := range []string{"00:22", "00:29", "01:07", "02:44"} {
		h.live("2027-06-07 "+crash, 30*time.Second, count)
		h.restart()
	}
	h.live("2027-06-07 04:00", 30*time.Second, count)
	summary := h.summary()
	expect(t, "kWh", summary.GetToday().GetImportedKwh(), 4)
	expect(t, "recorded", summary.GetToday().GetRecordedSeconds(), 4*3600)
	expect(t, "watts from the total", int(summary.GetNow().GetWatts()+0.5), 1000)
	expect(t, "cost with no tariff", summary.GetToday().GetCost(), "")
}

func TestSamplesAreCommittedByTheQuarterAndAtShutdown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHome(t, "2000-01-01 00:00", household("UTC", "powerMeter: sensor.grid"))
		h.set("sensor.grid", 1200, "W")
		running := must(energy.New(t.Context(), h.db, energy.Deps{
			House:    func() *house.House { return house.New(nil, h.devices, &housev1.Link{Up: true}) },
			Compiled: func() *config.Compiled { return h.compiled }, Now: time.Now,
		}))
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- running.Run(ctx) }()
		storedAfter := func(wait time.Duration) uint32 {
			time.Sleep(wait)
			synctest.Wait()
			h.now = time.Now()
			return h.summary().GetToday().GetRecordedSeconds()
		}
		expect(t, "seconds stored after 14 minutes", storedAfter(14*time.Minute), 0)
		expect(t, "seconds stored after 20", storedAfter(6*time.Minute), 15*60)
		stop()
		expect(t, "Run's error", <-ended, nil)
		expect(t, "seconds stored at the end", storedAfter(0), 20*60-30)
	})
}

func TestAGapIsMissingInTheHistoryAndEstimatedInTheProjection(t *testing.T) {
	h := newHome(t, "2027-06-01 00:00", household("UTC", "importMeter: sensor.grid"), tariffOf("price: 0.25, dailyCharge: 0.5"))
	count := h.counting()
	h.live("2027-06-01 12:00", time.Minute, count)
	expect(t, "projection after half a day", h.summary().GetProjection(), nil)
	h.live("2027-06-03 06:00", time.Minute, count)
	h.away = true
	h.live("2027-06-03 09:00", time.Minute, count)
	expect(t, "demand while away", h.summary().GetNow(), nil)
	expect(t, "problems", fmt.Sprint(h.summary().GetProblems()), "[Home Assistant is away]")
	h.away = false
	h.live("2027-06-03 12:00", time.Minute, count)
	h.now = h.now.Add(energy.SampleEvery)

	summary := h.summary()
	expect(t, "kWh today", summary.GetToday().GetImportedKwh(), 9)
	expect(t, "cost today", summary.GetToday().GetCost(), "2.75")
	expect(t, "missing today", summary.GetToday().GetMissingSeconds(), 3*3600)
	expect(t, "missing at 07:00", h.history(energyv1.Span_SPAN_DAY, "").GetParts()[7].GetMissingSeconds(), 3600)
	// 720 hours at 0.25, and 30 days at 0.50.
	expect(t, "projection", summary.GetProjection().GetCost(), "195.00")
	expect(t, "missing in the projection", summary.GetProjection().GetMissingSeconds(), 3*3600)
	expect(t, "base load", summary.GetBaseLoad().GetWatts(), 1000)
	expect(t, "base load for a year", summary.GetBaseLoad().GetCostPerYear(), "2190.00")
}

func TestThePresentPriceAndTheNext(t *testing.T) {
	h := newHome(t, "2027-06-07 17:00", household("Europe/London", "powerMeter: sensor.grid"), tariffOf(timeOfUse))
	h.set("sensor.grid", 2, "kW")
	summary := h.summary()
	expect(t, "an hour's cost", summary.GetNow().GetCostPerHour(), "0.7350")
	expect(t, "price", summary.GetPrice().GetName()+" "+summary.GetPrice().GetPerKwh(), "Peak 0.3675")
	expect(t, "next price", summary.GetNextPrice().GetPerKwh(), "0.2431")
	expect(t, "its time", summary.GetNextPrice().GetFrom().AsTime(), h.local("2027-06-07 19:00").UTC())
	expect(t, "cheapest price", summary.GetCheapestPrice().GetName(), "Night")
	expect(t, "its time", summary.GetCheapestPrice().GetFrom().AsTime(), h.local("2027-06-07 23:30").UTC())
	h.set("sensor.grid", -1, "kW")
	expect(t, "an hour's cost while exporting", h.summary().GetNow().GetCostPerHour(), "-0.2900")
}

func TestALivePriceIsReadInItsUnitAndNeverGuessed(t *testing.T) {
	h := newHome(t, "2027-06-07 00:00", household("UTC", "powerMeter: sensor.grid"), tariffOf("live: {sensor: sensor.price}"))
	h.set("sensor.grid", 1000, "W")
	for unit, want := range map[string]string{"p/kWh": "-0.0215", "GBp/kWh": "-0.0215", "£/kWh": "-2.15", "GBP/MWh": "-0.00215", "EUR/kWh": "", "W": "", "": ""} {
		h.set("sensor.price", -2.15, unit)
		verdict := &resourcesv1.Verdict{Kind: "Tariff", Name: "ours", Ready: true}
		h.Judge(verdict)
		expect(t, "price in "+unit, h.summary().GetPrice().GetPerKwh(), want)
		expect(t, "ready in "+unit, verdict.GetReady(), want != "")
	}
	h.set("sensor.price", 20, "p/kWh")
	h.live("2027-06-07 01:00", time.Minute)
	h.device("sensor.price").Available = false
	h.live("2027-06-07 03:00", time.Minute)
	today := h.summary().GetToday()
	expect(t, "cost", today.GetCost(), "0.20")
	expect(t, "unpriced kWh", int(today.GetUnpricedKwh()+0.5), 2)
}

func TestDevicesAreMeasuredElseModelledAndStandInForAMeter(t *testing.T) {
	h := newHome(t, "2027-06-07 00:00", household("UTC", ""), tariffOf("price: 0.25"),
		object("Device", "light.lamp", "{power: {watts: 40, standbyWatts: 1}}"),
		object("Device", "light.unlit", "{power: {watts: 40, standbyWatts: 2}}"),
		object("Device", "switch.dryer", "{power: {watts: 2000, meter: sensor.clamp}}"),
		object("Device", "switch.inverter", "{power: {ignored: true}}"))
	power := func(id, product string, on bool) *housev1.Device {
		device := h.device(id)
		device.Product, device.Capabilities = product, []*housev1.Capability{{Name: house.Power, Value: house.On(on)}}
		return device
	}
	sensor := func(id, product string, watts float64) {
		made := h.set(id, watts, "W")
		made.Class, made.Product = "power", product
	}
	lamp := power("light.lamp", "", true)
	lamp.Capabilities = append(lamp.Capabilities, &housev1.Capability{Name: house.Brightness, Value: house.Number(25)})
	power("light.unlit", "", false)
	power("switch.freezer", "Plug", true)
	sensor("sensor.freezer", "Plug", 62)
	power("switch.dryer", "", true)
	sensor("sensor.clamp", "Clamp", 925)
	power("switch.inverter", "Inverter", true)
	sensor("sensor.solar", "Inverter", 3000)
	sensor("sensor.mains", "Monitor", 5000)
	listed := func() (all string) {
		for _, device := range h.summary().GetDevices() {
			all += fmt.Sprintf("%s %v %v; ", device.GetName(), device.GetDemand().GetWatts(), device.GetDemand().GetModelled())
		}
		return all
	}
	expect(t, "devices", listed(), "dryer 925 false; freezer 62 false; lamp 11 true; unlit 2 true; ")
	h.live("2027-06-07 03:00", 3*time.Minute)
	summary := h.summary()
	expect(t, "today", summary.GetToday().GetCost(), "0.75")
	expect(t, "marked as modelled", summary.GetToday().GetModelled() && summary.GetNow().GetModelled(), true)
	expect(t, "base load from standby", summary.GetBaseLoad().GetWatts(), 3)
	h.device("sensor.clamp").Available = false
	expect(t, "the model stands in", strings.HasPrefix(listed(), "dryer 2000 true; "), true)
}

func TestAMeterThatCannotServeIsNamed(t *testing.T) {
	h := newHome(t, "2027-06-07 00:00", household("UTC", "importMeter: sensor.grid"))
	judged := func() string {
		verdict := &resourcesv1.Verdict{Kind: "Household", Name: "home", Ready: true}
		h.Judge(verdict)
		return verdict.GetMessage()
	}
	expect(t, "with no sensor", judged(), `there is no sensor "sensor.grid"; name one that nova discover lists`)
	h.set("sensor.grid", 230, "V")
	expect(t, "with volts", judged(), `sensor.grid measures in "V"; name a sensor in W, kW, Wh, kWh or MWh`)
	h.device("sensor.grid").Available = false
	expect(t, "while it is away", judged(), "")

	h.declare(household("UTC", "tariff: theirs"), tariffOf("price: 1, rates: [{name: Odd, price: 2, season: {first: 02-30, last: 03-31}}]"))
	var reasons []string
	for _, verdict := range h.compiled.Verdicts {
		reasons = append(reasons, verdict.GetReason())
	}
	expect(t, "reasons", fmt.Sprint(reasons), "[TariffMissing BadSeason]")
}
