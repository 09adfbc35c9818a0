package energy

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/energy/meter"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

const (
	defaultMaxKilowatts = 50
	defaultKeepYears    = 5
)

// energyUnits are a sensor's units in milliwatt-hours.
var energyUnits = map[string]float64{"mWh": 1, "Wh": 1e3, "kWh": 1e6, "MWh": 1e9}

// setup is what the manifests say about energy.
type setup struct {
	*config.Compiled
	v1.EnergySettings
	tariff *tariff.Tariff
	// tariffName is empty when none is in use.
	tariffName string
	billing    tariff.Cycle
}

func newSetup(compiled *config.Compiled) *setup {
	s := &setup{
		Compiled: compiled, EnergySettings: *cmp.Or(compiled.Spec.Household.Spec.Energy, &v1.EnergySettings{}),
		tariff: &tariff.Tariff{Currency: compiled.Learned.Currency},
	}
	s.billing = tariff.Billing(s.Billing)
	for _, declared := range compiled.Spec.Tariffs {
		if declared.Name == s.Tariff || s.Tariff == "" && len(compiled.Spec.Tariffs) == 1 {
			s.tariff, s.tariffName = tariff.New(declared.Spec, compiled.Learned.Currency), declared.Name
		}
	}
	return s
}

func (s *setup) metered() bool { return s.ImportMeter != "" || s.PowerMeter != "" }
func (s *setup) maxWatts() float64 {
	return 1000 * float64(cmp.Or(s.MaxKilowatts, defaultMaxKilowatts))
}
func (s *setup) keepDays() int { return 366 * int(cmp.Or(s.KeepYears, defaultKeepYears)) }

// view is the house at one moment, as the manifests say to read it.
type view struct {
	*setup
	house *house.House
	// now is in the household's zone.
	now time.Time
}

func (v view) today() tariff.Day { return tariff.DayOf(v.now) }

// find takes a device's id or its entity's.
func (v view) find(name string) *housev1.Device {
	if device := v.house.Device(name); device != nil || name == "" {
		return device
	}
	all := v.house.Devices()
	if i := slices.IndexFunc(all, func(d *housev1.Device) bool { return d.GetEntityId() == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// readingOf is a sensor's reading, or a number's value.
func readingOf(device *housev1.Device) *housev1.Capability {
	if all := device.GetCapabilities(); len(all) > 0 {
		return all[0]
	}
	return nil
}

// number reads a sensor. An error with no remedy is an outageError.
func (v view) number(name string) (value float64, unit string, err error) {
	device := v.find(name)
	number, isNumber := readingOf(device).GetValue().GetKind().(*housev1.Value_Number)
	switch {
	case !v.house.Link().GetUp():
		return 0, "", outageError("Home Assistant is away")
	case device == nil:
		return 0, "", fmt.Errorf("there is no sensor %q; name one that nova discover lists", name)
	case !device.GetAvailable() || !isNumber || math.IsNaN(number.Number) || math.Abs(number.Number) > 1e12:
		return 0, "", outageError(device.GetName() + " has no reading")
	}
	return number.Number, readingOf(device).GetUnit(), nil
}

// outageError is trouble that passes by itself.
type outageError string

func (e outageError) Error() string { return string(e) }

func (v view) watts(name string) (float64, error) {
	value, unit, err := v.number(name)
	if err == nil && house.Watts[unit] == 0 {
		err = fmt.Errorf("%s measures in %q; name a sensor in W or kW", name, unit)
	}
	return value * house.Watts[unit], err
}

// gauge reads the meter of one direction. Power that flows the other way reads as none.
func (v view) gauge(kind tariff.Kind) (meter.Reading, error) {
	name, sign := cmp.Or(v.ImportMeter, v.PowerMeter), 1.0
	if kind == tariff.Export {
		if name = v.ExportMeter; name == "" {
			name, sign = cmp.Or(v.PowerMeter, v.ImportMeter), -1
		}
	}
	value, unit, err := v.number(name)
	reading := meter.Reading{At: v.now, Source: name}
	switch {
	case err != nil:
	case house.Watts[unit] != 0:
		reading.Watts = max(0, sign*value*house.Watts[unit])
	case name == v.PowerMeter:
		_, err = v.watts(name)
	case energyUnits[unit] == 0:
		err = fmt.Errorf("%s measures in %q; name a sensor in W, kW, Wh, kWh or MWh", name, unit)
	case sign > 0:
		reading.Cumulative, reading.Total = true, tariff.Energy(math.Round(value*energyUnits[unit]))
	}
	return reading, err
}

// livePrice is the sensor's price for a kWh. It is not valid when the day's prices name no sensor.
func (v view) livePrice(kind tariff.Kind) (decimal.NullDecimal, error) {
	prices := v.tariff.On(v.today())
	live := prices.Live
	if kind == tariff.Export {
		live = prices.LiveExport
	}
	if live == nil {
		return decimal.NullDecimal{}, nil
	}
	value, unit, err := v.number(live.Sensor)
	if err != nil {
		return decimal.NullDecimal{}, err
	}
	price, err := v.tariff.PerKWh(value, cmp.Or(live.Unit, unit))
	if err != nil {
		return decimal.NullDecimal{}, fmt.Errorf("%s: %w", live.Sensor, err)
	}
	return decimal.NewNullDecimal(price), nil
}
