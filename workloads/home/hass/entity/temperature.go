package entity

import (
	"cmp"
	"math"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

const (
	celsius    = "°C"
	fahrenheit = "°F"
)

// Units are the temperature units in play.
type Units struct {
	// System is Home Assistant's own, in which it takes setpoints.
	System string
	// Household is the one to show. When it is empty each entity keeps its own.
	Household string
}

// shown is the unit in which the household sees a temperature that comes in another.
func (u Units) shown(unit string) string {
	if unit != celsius && unit != fahrenheit {
		return unit
	}
	return cmp.Or(u.Household, unit)
}

func convert(degrees float64, from, to string) float64 {
	switch {
	case from == celsius && to == fahrenheit:
		return roundTo(degrees*1.8+32, 1)
	case from == fahrenheit && to == celsius:
		return roundTo((degrees-32)/1.8, 1)
	}
	return degrees
}

func converted(value *housev1.Value, from, to string) *housev1.Value {
	return mapNumber(value, func(degrees float64) float64 { return convert(degrees, from, to) })
}

func (d *description) temperatureUnit() string {
	return cmp.Or(d.Text("temperature_unit"), d.units.System)
}

func (d *description) temperatureReading(name, attribute string) {
	if own := d.temperatureUnit(); d.reports(name, attribute) {
		d.reading(name, converted(d.number(attribute), own, d.units.shown(own)), d.units.shown(own))
	}
}

// setpoint is a target temperature. Partner names the other end of a range, which Home Assistant
// demands in the same call.
func (d *description) setpoint(name, attribute, partner string) {
	own := d.temperatureUnit()
	shown := d.units.shown(own)
	usualStep := 0.5
	if own == fahrenheit {
		usualStep = 1
	}
	declaredStep := d.numberOr("target_temp_step", 0)
	step := cmp.Or(declaredStep, usualStep)
	low, high := d.numberOr("min_temp", convert(7, celsius, own)), d.numberOr("max_temp", convert(35, celsius, own))

	s := span{shown, convert(low, own, shown), convert(high, own, shown), step, min(step/2, 0.5)}
	// After conversion the device's steps fall between the household's, and both sides round to a tenth.
	switch shown {
	case own:
	case fahrenheit:
		s.step, s.tolerance = max(1, math.Round(step*1.8)), s.tolerance*1.8+0.05
	default:
		s.step, s.tolerance = max(0.5, math.Round(step/0.9)/2), s.tolerance/1.8+0.05
	}
	d.ranged(name, converted(d.number(attribute), own, shown), s, func(degrees float64) Call {
		degrees = convert(degrees, shown, own)
		if declaredStep > 0 || shown != own {
			degrees = snap(degrees, step, low, high)
		}
		c := callWith("set_temperature", attribute, convert(degrees, own, d.units.System))
		if other := d.number(partner); other != nil {
			c.Defaults = map[string]any{partner: convert(other.GetNumber(), own, d.units.System)}
		} else if partner != "" {
			c.refusal = "it keeps no range of temperatures in this mode"
		}
		return c
	})
}

// snap moves a value to the device's nearest step. Rounding alone never takes it out of bounds, and
// one that was out of bounds stays so, for Home Assistant to refuse.
func snap(value, step, low, high float64) float64 {
	if value < low-step/2 || value > high+step/2 {
		return value
	}
	return min(max(roundTo(math.Round(value/step)*step, 2), low), high)
}
