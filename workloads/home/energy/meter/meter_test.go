package meter_test

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"nova.home.arpa/nova/workloads/home/energy/meter"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

// play takes readings 30 s apart, in kWh or in W. A duration among them is a further silence.
func play(script string, cumulative bool) (kwh float64, known time.Duration, last meter.Use) {
	var m meter.Meter
	var sum tariff.Energy
	at := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for word := range strings.FieldsSeq(script) {
		value, err := strconv.ParseFloat(word, 64)
		if err != nil {
			silence, _ := time.ParseDuration(word)
			at = at.Add(silence)
			continue
		}
		at = at.Add(30 * time.Second)
		reading := meter.Reading{At: at, Source: "grid", Watts: value}
		if cumulative {
			reading = meter.Reading{At: at, Source: "grid", Cumulative: true, Total: tariff.Energy(math.Round(value * 1e6))}
		}
		last = m.Read(reading, 50_000)
		sum, known = sum+last.Energy, known+last.Known
	}
	return sum.InKWh().InexactFloat64(), known, last
}

func TestNothingThatAMeterDoesInventsUse(t *testing.T) {
	for name, c := range map[string]struct {
		script  string
		power   bool
		kwh     float64
		seconds int
	}{
		"a steady rise":              {script: "1000 1000.1 1000.1 1000.3", kwh: 0.3, seconds: 90},
		"a daily reset":              {script: "12.2 12.3 0 0 0.1 0.2", kwh: 0.3, seconds: 120},
		"a brief zero":               {script: "1000 1000.1 0 0 1000.2", kwh: 0.2, seconds: 120},
		"a daily meter's brief zero": {script: "0.8 0.9 0 1.0", kwh: 0.2, seconds: 90},
		"a zero for hours":           {script: "12.3 0 1h 0 1h 0 1h 0 14 14.1", kwh: 0.1, seconds: 30},
		"a zero and then a dip":      {script: "12.3 0 20m 12.29 12.4", kwh: 0.1, seconds: 1290},
		"a small dip":                {script: "1000.5 1000.2 1000.3 1000.6", kwh: 0.1, seconds: 90},
		"a spike":                    {script: "1000 4294967 1000.1", kwh: 0.1, seconds: 60},
		"a believable spike":         {script: "1000 1h 1000 1003 1000 1001 1002 1003 1004", kwh: 4, seconds: 3810},
		"a swap for a higher meter":  {script: "1000 1000.1 7000 7000.1 7000.2", kwh: 0.3, seconds: 90},
		"a swap for a lower meter":   {script: "1000 1000.1 950 950.1", kwh: 0.2, seconds: 60},
		"a gap of under two hours":   {script: "1000 119m 1003", kwh: 3, seconds: 7170},
		"a gap of over two hours":    {script: "1000 2h 1003 1003.1", kwh: 0.1, seconds: 30},
		"a reset within a long gap":  {script: "12 9h 3 3.1", kwh: 0.1, seconds: 30},
		"a clock set back":           {script: "1000 1000.1 -90s 1000.2 1000.3 1000.4 1000.5", kwh: 0.5, seconds: 60},
		"power, held until the next": {script: "1200 3600 0", power: true, kwh: 0.04, seconds: 60},
		"power over a short gap":     {script: "7000 150s 200", power: true, kwh: 0.01, seconds: 180},
		"power over a long gap":      {script: "7000 1h 7000", power: true},
		"more power than the supply": {script: "1200 65535 1200", power: true, kwh: 0.02, seconds: 60},
	} {
		if kwh, known, _ := play(c.script, !c.power); kwh != c.kwh || int(known.Seconds()) != c.seconds {
			t.Errorf("%s: counted %v kWh in %v, want %v in %d s", name, kwh, known, c.kwh, c.seconds)
		}
	}
}

func TestARiseBelongsToTheTimeThatTheMeterTellsOf(t *testing.T) {
	for script, want := range map[string]time.Duration{
		"10 59m 10 11 59m 11 12":      time.Hour,
		"10 10.1 10.2 59m 10.2 10.21": 30 * time.Second,
		"10 10.1 10.2 59m 10.2 14":    time.Hour,
	} {
		if _, _, last := play(script, true); last.Over != want {
			t.Errorf("%q: the last rise is spread over %v, want %v", script, last.Over, want)
		}
	}
}
