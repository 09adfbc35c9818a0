package entity

import (
	"math"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

func call(service string) Call { return Call{Service: service} }

func callWith(service, argument string, value any) Call {
	return Call{Service: service, Data: map[string]any{argument: value}}
}

// passing makes a setter that hands its value to a service.
func passing[T any](service, argument string) func(T) Call {
	return func(value T) Call { return callWith(service, argument, value) }
}

// either makes a toggle's setter.
func either(whenOn, whenOff Call) func(bool) Call {
	return func(on bool) Call {
		if on {
			return whenOn
		}
		return whenOff
	}
}

// given calls a service that needs a feature which the entity may lack.
func (d *description) given(feature int, service string) Call {
	if !d.supports(feature) {
		return Call{refusal: "it cannot do that"}
	}
	return call(service)
}

func (d *description) add(name string, shape housev1.Shape, value *housev1.Value, set func(*housev1.Value) Call) *housev1.Capability {
	capability := &housev1.Capability{Name: name, Shape: shape, Value: value}
	d.capabilities, d.setters = append(d.capabilities, capability), append(d.setters, set)
	return capability
}

func (d *description) reading(name string, value *housev1.Value, unit string) {
	d.add(name, housev1.Shape_SHAPE_READING, value, nil).Unit = unit
}

// had reports whether the last description had a capability, which then stays although its
// attribute comes and goes.
func (d *description) had(name string) bool { return house.Capability(d.previous, name) != nil }

// reports is true of a reading that the device gives now or gave before.
func (d *description) reports(name, attribute string) bool {
	return d.Attributes[attribute] != nil || d.had(name)
}

func (d *description) toggle(name string, value *housev1.Value, set func(bool) Call) *housev1.Capability {
	return d.add(name, housev1.Shape_SHAPE_TOGGLE, value, func(v *housev1.Value) Call { return set(v.GetOn()) })
}

// span is a range's unit, bounds and precision.
type span struct {
	unit                      string
	min, max, step, tolerance float64
}

func (d *description) ranged(name string, value *housev1.Value, s span, set func(float64) Call) *housev1.Capability {
	c := d.add(name, housev1.Shape_SHAPE_RANGE, value, func(v *housev1.Value) Call { return set(v.GetNumber()) })
	c.Unit, c.Min, c.Max, c.Step, c.Tolerance = s.unit, s.min, s.max, s.step, s.tolerance
	return c
}

// percent is a level in whole percent. Its tolerance shrinks toward zero, so that off never passes
// for dim, nor ajar for closed.
func (d *description) percent(name string, value *housev1.Value, tolerance float64, set func(float64) Call) *housev1.Capability {
	return d.ranged(name, value, span{"%", 0, 100, 1, min(tolerance, value.GetNumber()/2)}, func(level float64) Call {
		if level > 0 {
			level = max(1, math.Round(level))
		}
		return set(level)
	})
}

// choice is a mere reading when there is nothing to choose from.
func (d *description) choice(name string, value *housev1.Value, choices []string, set func(string) Call) *housev1.Capability {
	if len(choices) == 0 {
		return d.add(name, housev1.Shape_SHAPE_READING, value, nil)
	}
	c := d.add(name, housev1.Shape_SHAPE_CHOICE, value, func(v *housev1.Value) Call { return set(v.GetText()) })
	c.Choices = choices
	return c
}

// listed is the usual choice: an attribute holds it, another lists its choices, and a service
// takes it under the attribute's name.
func (d *description) listed(name, attribute, list, service string) {
	if choices := d.texts(list); len(choices) > 0 {
		d.choice(name, toText(d.Attributes[attribute]), choices, passing[string](service, attribute))
	}
}

// option is a state that a service of its own brings about, given a feature bit or 0.
type option struct {
	state, service string
	feature        int
}

// stateChoice is a choice among the options that the entity supports.
func (d *description) stateChoice(name string, value *housev1.Value, options []option) *housev1.Capability {
	var choices []string
	for _, o := range options {
		if o.feature == 0 || d.supports(o.feature) {
			choices = append(choices, o.state)
		}
	}
	return d.choice(name, value, choices, func(state string) (chosen Call) {
		for _, o := range options {
			if o.state == state {
				chosen = call(o.service)
			}
		}
		return chosen
	})
}

func (d *description) command(name string, mark *housev1.Value, c Call) *housev1.Capability {
	return d.add(name, housev1.Shape_SHAPE_COMMAND, mark, func(*housev1.Value) Call { return c })
}

func (d *description) textCommand(name string, mark *housev1.Value, set func(string) Call) {
	d.add(name, housev1.Shape_SHAPE_COMMAND, mark, func(v *housev1.Value) Call { return set(v.GetText()) }).TakesText = true
}

// markWhen moves a command's mark only while its effect shows, so that no other change verifies it.
func (d *description) markWhen(shows bool, name, mark string) *housev1.Value {
	if shows {
		return house.Text(mark)
	}
	if last := house.Capability(d.previous, name).GetValue(); last != nil {
		return last
	}
	return house.Text("")
}

// guard makes a capability sensitive, except for its safe values.
func guard(capability *housev1.Capability, safe ...*housev1.Value) {
	capability.Sensitive, capability.SafeValues = true, safe
}
