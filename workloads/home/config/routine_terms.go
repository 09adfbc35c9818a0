package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// This file says what a routine's terms mean in a house, for its verdict and its runs alike.

// RoutineKind is the kind of the device that stands for a routine, whose id is "routine.NAME".
const RoutineKind = "routine"

// RoutineName is what people call a routine.
func RoutineName(routine *v1.Routine) string {
	return cmp.Or(routine.Spec.DisplayName, nameFromID(routine.Name))
}

// PersonName is what people call a Person, or empty when there is no such person.
func (c *Compiled) PersonName(name string) string {
	if at := slices.IndexFunc(c.Spec.People, func(person v1.Person) bool { return person.Name == name }); at >= 0 {
		return cmp.Or(c.Spec.People[at].Spec.DisplayName, nameFromID(name))
	}
	if name == string(v1.RoleOwner) {
		return nameFromID(name)
	}
	return ""
}

// MissingDevice is a clause about the first device that a routine names and the house lacks, or
// empty. The view must have Nova's own devices.
func (c *Compiled) MissingDevice(view *house.House, spec v1.RoutineSpec) (clause string) {
	require := func(list string, i int, device string) {
		// A routine that has just been declared may not be in the house yet.
		declared := slices.ContainsFunc(c.Spec.Routines, func(other v1.Routine) bool { return RoutineKind+"."+other.Name == device && !other.Spec.Paused })
		if clause == "" && device != "" && view.Link().GetUp() && view.Device(device) == nil && !declared {
			clause = fmt.Sprintf("spec.%s[%d] names %q, and there is no such device; use a name from nova discover", list, i, device)
		}
	}
	for i, trigger := range spec.Triggers {
		if trigger.State != nil {
			require("triggers", i, trigger.State.Device)
		}
	}
	for i, condition := range spec.Conditions {
		if condition.State != nil {
			require("conditions", i, condition.State.Device)
		}
	}
	for i, step := range spec.Steps {
		if step.Set != nil {
			require("steps", i, step.Set.Device)
		}
		if step.WaitFor != nil {
			require("steps", i, step.WaitFor.Device)
		}
	}
	return clause
}

// StepAction is what a step asks of the gate, or nil for a step that asks nothing of it.
func StepAction(view *house.House, routineZone string, step v1.RoutineStep) *housev1.Action {
	if preset := step.Preset; preset != nil {
		return &housev1.Action{Target: &housev1.Action_Scope{Scope: &housev1.Scope{Zone: cmp.Or(preset.Zone, routineZone), Preset: preset.Name}}}
	}
	set := step.Set
	if set == nil {
		return nil
	}
	action := &housev1.Action{Target: &housev1.Action_Device{Device: set.Device}, Capability: set.Capability}
	device := view.Device(set.Device)
	if set.Device == "" {
		scope := &housev1.Scope{Zone: cmp.Or(set.Zone, routineZone), Kind: set.Kind}
		action.Target = &housev1.Action_Scope{Scope: scope}
		if reached := view.InScope(scope, set.Capability); len(reached) > 0 {
			device = reached[0]
		}
	}
	written, _ := valueOf(set.PresetSetting)
	action.Value = asMeant(device, house.Capability(device, set.Capability), written)
	return action
}

// Parts lists an action device by device, with a group's members after it.
func Parts(view *house.House, action *housev1.Action) []*housev1.Action {
	like := func(model *housev1.Action, device *housev1.Device) *housev1.Action {
		return &housev1.Action{Target: &housev1.Action_Device{Device: device.GetId()}, Capability: model.GetCapability(), Value: model.GetValue()}
	}
	var parts []*housev1.Action
	switch scope := action.GetScope(); {
	case scope == nil:
		parts = append(parts, action)
	case scope.GetPreset() != "":
		parts = view.PresetActions(scope.GetZone(), scope.GetPreset())
	default:
		for _, device := range view.InScope(scope, action.GetCapability()) {
			parts = append(parts, like(action, device))
		}
	}
	for _, part := range parts {
		members, _ := view.Members(view.Device(part.GetDevice()))
		for _, member := range members {
			parts = append(parts, like(part, member))
		}
	}
	return parts
}

// ReadState finds the capability that a state is about, and the value that it names. Either may be nil.
func ReadState(view *house.House, state *v1.DeviceState) (*housev1.Capability, *housev1.Value) {
	device := view.Device(state.Device)
	capability := house.Capability(device, state.Capability)
	if all := device.GetCapabilities(); state.Capability == "" && len(all) > 0 {
		capability = all[0]
	}
	written, _ := valueOf(v1.PresetSetting{Value: state.Is})
	return capability, asMeant(device, capability, written)
}

// asMeant reads a value as people write it: "open" for a door's true, and YAML's bare off for the mode "off".
func asMeant(device *housev1.Device, capability *housev1.Capability, written *housev1.Value) *housev1.Value {
	_, readsOn := capability.GetValue().GetKind().(*housev1.Value_On)
	word := house.Format(written)
	if written != nil && (readsOn || capability.GetShape() == housev1.Shape_SHAPE_TOGGLE || device.GetKind() == house.KindBinarySensor) {
		on, off, _ := house.StateWords(device, capability.GetName())
		for meaning, words := range map[bool][]string{true: {on, "on", "true"}, false: {off, "off", "false"}} {
			if slices.ContainsFunc(words, func(known string) bool { return strings.EqualFold(known, word) }) {
				return house.On(meaning)
			}
		}
	}
	for _, choice := range capability.GetChoices() {
		if strings.EqualFold(choice, word) {
			return house.Text(choice)
		}
	}
	return written
}

const minutesADay = 24 * 60

// MinuteOfDay counts from midnight.
func MinuteOfDay(clock v1.ClockTime) int {
	var hour, minute int
	_, _ = fmt.Sscanf(string(clock), "%d:%d", &hour, &minute) // The schema has checked it.
	return hour*60 + minute
}

// MinutesBetween counts forwards on the clock's face, through midnight if need be.
func MinutesBetween(from, until v1.ClockTime) int {
	return (MinuteOfDay(until) - MinuteOfDay(from) + minutesADay) % minutesADay
}

// MinutesSince is MinutesBetween, up to a moment as its own location reads it.
func MinutesSince(from v1.ClockTime, now time.Time) int {
	return (now.Hour()*60 + now.Minute() - MinuteOfDay(from) + minutesADay) % minutesADay
}
