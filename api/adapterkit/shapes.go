package adapterkit

import (
	"math"
	"slices"

	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
)

// Toggle describes something that is on or off.
func Toggle(name string, aliases ...string) *adapterv1.Capability {
	return &adapterv1.Capability{Name: name, Aliases: aliases, Shape: &adapterv1.Capability_Toggle{Toggle: &adapterv1.Toggle{}}}
}

// Range describes a number that can be set.
func Range(name, unit string, lowest, highest, step float64, aliases ...string) *adapterv1.Capability {
	shape := &adapterv1.Capability_Range{Range: &adapterv1.Range{Min: lowest, Max: highest, Step: step}}
	return &adapterv1.Capability{Name: name, Aliases: aliases, Unit: unit, Shape: shape}
}

// Choice describes something that is one of several options.
func Choice(name string, options []string, aliases ...string) *adapterv1.Capability {
	return &adapterv1.Capability{Name: name, Aliases: aliases, Shape: &adapterv1.Capability_Choice{Choice: &adapterv1.Choice{Options: options}}}
}

// Reading describes something that can only be read.
func Reading(name, unit string, aliases ...string) *adapterv1.Capability {
	return &adapterv1.Capability{Name: name, Aliases: aliases, Unit: unit, Shape: &adapterv1.Capability_Reading{Reading: &adapterv1.Reading{}}}
}

// On is a toggle's value.
func On(on bool) *adapterv1.Value { return &adapterv1.Value{Kind: &adapterv1.Value_On{On: on}} }

// Number is a range's value.
func Number(number float64) *adapterv1.Value {
	return &adapterv1.Value{Kind: &adapterv1.Value_Number{Number: number}}
}

// Text is a choice's value.
func Text(text string) *adapterv1.Value {
	return &adapterv1.Value{Kind: &adapterv1.Value_Text{Text: text}}
}

// Fits reports whether a capability can hold the value.
func Fits(capability *adapterv1.Capability, value *adapterv1.Value) bool {
	reading := capability.GetReading() != nil
	switch value.GetKind().(type) {
	case *adapterv1.Value_On:
		return reading || capability.GetToggle() != nil
	case *adapterv1.Value_Number:
		number, bounds := value.GetNumber(), capability.GetRange()
		return reading && !math.IsNaN(number) && !math.IsInf(number, 0) || bounds != nil && number >= bounds.GetMin() && number <= bounds.GetMax()
	case *adapterv1.Value_Text:
		return reading || slices.Contains(capability.GetChoice().GetOptions(), value.GetText())
	default:
		return false
	}
}
