package parse

import (
	"cmp"
	"math"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The values of unit marks, and of the property marks that are no capability's name.
const (
	unitPercent    = "percent"
	unitDegrees    = "degrees"
	unitCelsius    = "celsius"
	unitFahrenheit = "fahrenheit"
	unitKelvin     = "kelvin"
	// unitOwn is whatever the capability is measured in.
	unitOwn = "own"
	// unitExact comes before a capability's own unit, and suits no other.
	unitExact = "="

	// degreeFull is "completely", which takes a lamp past its lowest level to off.
	degreeFull = "full"

	propertyLevel  = "level"
	propertyMode   = "mode"
	propertyTarget = "target"
)

const (
	// lowestKelvin is far above any room's temperature.
	lowestKelvin = 1000
	// A lamp that is off comes on at these levels when it is dimmed or brightened.
	dimmedFromOff, brightenedFromOff = 25, 75
)

var ways = map[string]int{"up": 1, "down": -1}

// mainRange is what "set it to 50" and "turn it up" change.
var mainRange = map[string]string{
	house.KindLight: house.Brightness, house.KindFan: house.Speed, house.KindCover: house.Position, house.KindValve: house.Position,
	house.KindMediaPlayer: house.Volume, house.KindClimate: house.TargetTemperature, house.KindWaterHeater: house.TargetTemperature,
	house.KindHumidifier: house.TargetHumidity,
}

// usualStep is how far "up" goes. Other ranges move by a tenth.
var usualStep = map[string]float64{house.Brightness: 20, house.Volume: 10, house.Speed: 25, house.Position: 25, house.ColorTemperature: 700, house.TargetHumidity: 5}

// scales gives the degrees that move a level by a share of itself.
var scales = map[string]float64{"half": 0.5, "double": 1}

// shares places the words for levels within a range.
var shares = map[string]float64{"min": 0, "low": 0.25, "high": 1, "max": 1}

func (f *frame) wanted() string {
	if vague[f.property] && f.hint != "" {
		return f.hint
	}
	return cmp.Or(f.property, f.hint)
}

func (f *frame) inKelvin() bool {
	return f.amount.unit == unitKelvin || f.amount.value >= lowestKelvin && f.wanted() == house.Temperature
}

// rangeName says which of the device's ranges the frame is about.
func (f *frame) rangeName(d *housev1.Device) string {
	wanted, light := f.wanted(), d.GetKind() == house.KindLight
	switch {
	case light && (f.inKelvin() || wanted == house.Temperature && f.kelvin == 0 || wanted == house.Color && (f.hint == house.Temperature && f.kelvin == 0 || f.amount.value >= lowestKelvin) ||
		wanted == "" && f.amount.value >= lowestKelvin):
		return house.ColorTemperature
	case light && (f.color != "" || f.kelvin > 0):
		return house.Brightness
	case wanted == house.Temperature:
		wanted = house.TargetTemperature
	case wanted == house.Humidity:
		wanted = house.TargetHumidity
	case wanted == "", wanted == propertyTarget, vague[wanted]:
		return cmp.Or(mainRange[d.GetKind()], sole(d, housev1.Shape_SHAPE_RANGE).GetName())
	}
	return wanted
}

// adjust sets or moves a range.
func (f *frame) adjust(d *housev1.Device) []plan.Action {
	name := f.rangeName(d)
	capability := house.Capability(d, name)
	if name == house.Position && !f.amount.set && f.degree == "" || name == house.Position && capability == nil && f.amount.level == "max" {
		// "Raise the blinds" means all the way.
		actions, _ := f.perform(map[bool]string{true: actClose, false: actOpen}[f.way < 0 || f.act == actClose], d)
		return actions
	}
	if name == house.TargetTemperature && capability.GetValue() == nil && house.Capability(d, house.TargetTemperatureLow).GetValue() != nil {
		return f.shiftBand(d)
	}
	if capability.GetShape() != housev1.Shape_SHAPE_RANGE || (f.act == actOpen || f.act == actClose) && name != house.Position && name != house.Tilt {
		return nil
	}
	value, ok := f.goal(capability)
	switch {
	case !ok:
		return nil
	case value == 0 && (name == house.Brightness || name == house.Speed) && house.Capability(d, house.Power) != nil:
		return set(house.Power, off)
	}
	return set(name, house.Number(value))
}

// shiftBand moves a thermostat that keeps between two temperatures, keeping their distance.
func (f *frame) shiftBand(d *housev1.Device) []plan.Action {
	low, high := house.Capability(d, house.TargetTemperatureLow), house.Capability(d, house.TargetTemperatureHigh)
	from, to := low.GetValue().GetNumber(), high.GetValue().GetNumber()
	middle := &housev1.Capability{Value: house.Number((from + to) / 2), Unit: low.GetUnit(), Min: low.GetMin(), Max: low.GetMax()}
	goal, ok := f.goal(middle)
	if !ok {
		return nil
	}
	shift := snap(goal-(from+to)/2, low.GetStep())
	return append(set(house.TargetTemperatureLow, house.Number(from+shift)), set(house.TargetTemperatureHigh, house.Number(to+shift))...)
}

// goal works out the range's new value. One that was said outright is left for the gate to judge.
func (f *frame) goal(c *housev1.Capability) (float64, bool) {
	a, way, now := f.amount, float64(f.way), c.GetValue().GetNumber()
	floor := c.GetMin()
	switch c.GetName() {
	case house.Brightness:
		floor = max(floor, 1)
	case house.Speed:
		floor = max(floor, c.GetStep(), 1)
	case house.ColorTemperature:
		if f.hint == house.Temperature {
			way = -way
		}
	}
	if f.degree == degreeFull {
		floor = c.GetMin()
	}
	if way == 0 && a.by {
		way = map[string]float64{actOpen: 1, actClose: -1}[f.act]
	}
	if a.level != "" {
		share := shares[a.level]
		if a.level == "max" && (way < 0 || f.act == actClose) {
			share = 0
		}
		value := max(floor, snap(c.GetMin()+share*(c.GetMax()-c.GetMin()), c.GetStep()))
		// "Down low" must not turn up what is lower still.
		if way < 0 && now > 0 {
			value = min(value, now)
		}
		return value, true
	}
	if a.slurred && a.value > c.GetMax() {
		a.value, a.to = a.value-200, true
	}
	relative := way != 0 && !a.to
	value, ok := a.in(c, relative)
	switch {
	case !ok, a.by && way == 0:
		return 0, false
	case !relative && f.act == actClose && !a.to:
		return c.GetMax() - value, true
	case !relative:
		return value, true
	case c.GetName() == house.Brightness && now == 0 && !a.set:
		return map[bool]float64{true: dimmedFromOff, false: brightenedFromOff}[way < 0], true
	case c.GetName() == house.ColorTemperature && c.GetValue() == nil:
		now = plainWhite
	case c.GetValue() == nil && c.GetName() != house.Brightness && c.GetName() != house.Speed:
		// Nothing can be added to an unknown level.
		return 0, false
	case c.GetName() == house.Speed && now == 0 && way < 0:
		return 0, true
	}
	if share, scaled := scales[f.degree]; scaled && !a.set {
		value = snap(now*share, c.GetStep())
	} else if !a.set {
		value = stepOf(c, f.degree)
	}
	return min(max(now+way*value, floor), c.GetMax()), true
}

// in converts the amount to a capability's unit.
func (a amount) in(c *housev1.Capability, difference bool) (float64, bool) {
	unit, offset := c.GetUnit(), map[bool]float64{true: 0, false: 32}[difference]
	degrees := strings.HasPrefix(unit, "°")
	switch {
	case a.unit == "", a.unit == unitPercent && unit == "%":
		return a.value, true
	case strings.HasPrefix(a.unit, unitExact):
		return a.value, a.unit == unitExact+unit
	case a.unit == unitPercent:
		if difference {
			return a.value / 100 * (c.GetMax() - c.GetMin()), !degrees
		}
		return snap(c.GetMin()+a.value/100*(c.GetMax()-c.GetMin()), c.GetStep()), !degrees
	case a.unit == unitKelvin:
		return a.value, c.GetName() == house.ColorTemperature
	case a.unit == unitCelsius && unit == "°F":
		return snap(a.value*9/5+offset, 1), true
	case a.unit == unitFahrenheit && unit == "°C":
		return snap((a.value-offset)*5/9, max(c.GetStep(), 0.5)), true
	}
	return a.value, degrees || c.GetName() == house.ColorTemperature && a.value >= lowestKelvin
}

func stepOf(c *housev1.Capability, degree string) float64 {
	step := cmp.Or(usualStep[c.GetName()], map[string]float64{"°C": 1, "°F": 2}[c.GetUnit()], (c.GetMax()-c.GetMin())/10)
	step *= map[string]float64{"": 1, "small": 0.5, "large": 2}[degree]
	return max(snap(step, c.GetStep()), c.GetStep())
}

func snap(value, step float64) float64 {
	if step <= 0 {
		return value
	}
	return math.Round(math.Round(value/step)*step*1000) / 1000
}
