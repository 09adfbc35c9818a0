package model

import (
	"cmp"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const maxDelaySeconds = 7 * 24 * 60 * 60

// checked keeps the proposals that the house bears out. Limits and risk are left to the gate.
func checked(proposals []proposal, request Request) plan.Plan {
	var result plan.Plan
	focus := focusOf(request)
	for i, p := range proposals {
		if slices.Contains(proposals[:i], p) {
			continue
		}
		if step, valid := focus.step(p); valid {
			result.Steps, result.Outside = append(result.Steps, step), result.Outside || focus.unprompted(step)
		} else {
			result.Withheld = "unknown target"
		}
	}
	if len(result.Steps) == 0 {
		return plan.Plan{Problem: &plan.Problem{Kind: plan.ModelFailed, Detail: sayNoTarget}}
	}
	return result
}

func (f focus) step(p proposal) (plan.Step, bool) {
	if p.After < 0 || p.After > maxDelaySeconds || f.House == nil {
		return plan.Step{}, false
	}
	after := time.Duration(p.After) * time.Second
	if p.Device == "timer" {
		return plan.Step{Timer: &plan.Timer{Op: plan.OpStart, Length: after, Name: speakable(p.To)}}, p.Set == "start" && after > 0
	}

	step := plan.Step{After: after}
	devices, broad := f.targets(p)
	for _, device := range devices {
		capability := house.Capability(device, p.Set)
		if value, valid := valueFor(capability, p.To); valid && device.GetSpoken() && !f.needsNaming(device) {
			step.Actions = append(step.Actions, plan.Action{Device: device.GetId(), Capability: p.Set, Value: value, Broad: broad})
		}
	}
	return step, len(step.Actions) > 0
}

func (f focus) targets(p proposal) (devices []*housev1.Device, broad bool) {
	if device := cmp.Or(f.House.Device(p.Device), byHandle(f.House.Devices(), p.Device)); device != nil {
		return []*housev1.Device{device}, false
	}
	scope := &housev1.Scope{Kind: p.Device}
	if p.In != "house" {
		room := cmp.Or(p.In, f.Zone)
		zone := cmp.Or(f.House.FindZone(room), byHandle(f.House.Zones(), room))
		if room == "" || zone == nil {
			return nil, true
		}
		scope.Zone = zone.GetId()
	}
	if scope.Kind == "" {
		return nil, true
	}
	return f.House.InScope(scope, p.Set), true
}

// needsNaming holds for a device that the model may not pick on its own, and that the speaker did
// not bring up: a guess, or a line in a song title, must not switch off the freezer.
func (f focus) needsNaming(device *housev1.Device) bool {
	utility := slices.Contains([]string{house.KindSwitch, house.KindValve, house.KindWaterHeater}, device.GetKind())
	if !device.GetExcluded() && (!utility || device.GetInEverything()) || slices.Contains(f.Recent, device.GetId()) {
		return false
	}
	room := stems(f.House.Zone(device.GetZone()).GetName())
	return !slices.ContainsFunc(f.heardOf(device.GetName(), device.GetAliases()), func(word string) bool { return !slices.Contains(room, word) })
}

func valueFor(capability *housev1.Capability, text string) (value *housev1.Value, valid bool) {
	text = strings.TrimSpace(text)
	switch capability.GetShape() {
	case housev1.Shape_SHAPE_TOGGLE:
		on, valid := toggleWords[strings.ToLower(text)]
		return house.On(on), valid
	case housev1.Shape_SHAPE_RANGE:
		number, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, capability.GetUnit())), 64)
		relative := strings.HasPrefix(text, "+") || number < 0 && capability.GetMin() >= 0
		return house.Number(number), err == nil && !relative && !math.IsNaN(number) && !math.IsInf(number, 0)
	case housev1.Shape_SHAPE_CHOICE:
		for _, choice := range capability.GetChoices() {
			if strings.EqualFold(choice, text) {
				return house.Text(choice), true
			}
		}
	case housev1.Shape_SHAPE_COLOR:
		if rgb, err := hex.DecodeString(strings.TrimPrefix(text, "#")); err == nil && len(rgb) == 3 {
			return house.RGB(rgb[0], rgb[1], rgb[2]), true
		}
	case housev1.Shape_SHAPE_COMMAND:
		if capability.GetTakesText() {
			return house.Text(text), text != ""
		}
		// A scene cannot be turned off, and running it would be the opposite.
		on, isToggle := toggleWords[strings.ToLower(text)]
		return nil, on || !isToggle
	}
	return nil, false
}
