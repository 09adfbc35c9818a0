package house

import (
	"fmt"
	"math"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// Misfit says why a capability cannot take a value, or nothing when it can.
func Misfit(capability *housev1.Capability, value *housev1.Value) string {
	name := InWords(capability.GetName())
	switch capability.GetShape() {
	case housev1.Shape_SHAPE_TOGGLE:
		if _, isOn := value.GetKind().(*housev1.Value_On); !isOn {
			return fmt.Sprintf("its %s takes on or off", name)
		}
	case housev1.Shape_SHAPE_RANGE:
		number, isNumber := value.GetKind().(*housev1.Value_Number)
		switch {
		case !isNumber || math.IsNaN(number.Number):
			return fmt.Sprintf("its %s takes a number", name)
		case number.Number > capability.GetMax():
			return "it goes no higher than " + Amount(capability.GetMax(), capability.GetUnit())
		case number.Number < capability.GetMin():
			return "it goes no lower than " + Amount(capability.GetMin(), capability.GetUnit())
		}
	case housev1.Shape_SHAPE_CHOICE:
		if !slices.Contains(capability.GetChoices(), value.GetText()) {
			return fmt.Sprintf("it has no such %s", name)
		}
	case housev1.Shape_SHAPE_COLOR:
		if c := value.GetColor(); c == nil || max(c.GetRed(), c.GetGreen(), c.GetBlue()) > math.MaxUint8 {
			return "it takes a colour with red, green and blue from 0 to 255"
		}
	case housev1.Shape_SHAPE_COMMAND:
		if capability.GetTakesText() && strings.TrimSpace(value.GetText()) == "" {
			return name + " needs some text"
		}
	default:
		return fmt.Sprintf("its %s can only be read", name)
	}
	return ""
}

// InWords writes a capability's or a choice's name as it is said.
func InWords(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Amount writes a number with its unit.
func Amount(number float64, unit string) string {
	if unit != "%" && unit != "" {
		unit = " " + unit
	}
	return Format(Number(number)) + unit
}
