package gate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// pending is the verdict of an outcome that is to be sent.
const pending = housev1.Verdict_VERDICT_UNSPECIFIED

// setting names one capability of one device.
type setting struct{ device, capability string }

func settingOf(outcome *housev1.Outcome) setting {
	return setting{outcome.GetDevice(), outcome.GetCapability()}
}

// authorize decides each outcome that needs nothing sent, and leaves the others pending. The
// reading of a setting in flux is about to change, so it cannot show that a request is already met.
func authorize(now *house.House, request *housev1.ExecuteRequest, inFlux func(setting) bool) []*housev1.Outcome {
	var outcomes []*housev1.Outcome
	position := map[setting]int{}
	for i, action := range request.GetActions() {
		targets := expand(now, action)
		if len(targets) == 0 && action.GetScope() != nil {
			outcomes = append(outcomes, &housev1.Outcome{
				Action: uint32(i), Capability: action.GetCapability(), Wanted: action.GetValue(),
				Verdict: housev1.Verdict_VERDICT_REFUSED, Reason: "it reaches no device there",
			})
		}
		for _, reached := range targets {
			capability := house.Capability(reached.device, action.GetCapability())
			outcome := &housev1.Outcome{
				Action: uint32(i), Device: action.GetDevice(), Capability: action.GetCapability(),
				Wanted: action.GetValue(), Before: capability.GetValue(), After: capability.GetValue(),
			}
			if reached.device != nil {
				outcome.Device, outcome.DeviceName = reached.device.GetId(), reached.device.GetName()
			}
			outcome.Verdict, outcome.Reason = judge(now, request, action, reached)
			if outcome.Verdict == pending && !inFlux(settingOf(outcome)) && alreadySo(reached.device, capability, action.GetValue()) {
				outcome.Verdict = housev1.Verdict_VERDICT_ALREADY
			}
			// A device reached twice gets the later value, once. Two items for one list are two things.
			if earlier, twice := position[settingOf(outcome)]; twice && !capability.GetTakesText() {
				outcomes[earlier] = nil
			}
			position[settingOf(outcome)] = len(outcomes)
			outcomes = append(outcomes, outcome)
			if outcome.Verdict == pending {
				outcomes = append(outcomes, unreachableMembers(now, reached.device, outcome)...)
			}
		}
	}
	return slices.DeleteFunc(outcomes, func(outcome *housev1.Outcome) bool { return outcome == nil })
}

func judge(now *house.House, request *housev1.ExecuteRequest, action *housev1.Action, reached target) (housev1.Verdict, string) {
	const refused = housev1.Verdict_VERDICT_REFUSED
	if reached.device == nil && now.Link().GetUp() {
		return refused, "there is no such device"
	}
	tapped := request.GetAssurance() == housev1.Assurance_ASSURANCE_TAPPED
	if reached.device != nil && !tapped && !reached.named.GetSpoken() {
		return refused, "it is not exposed to voice"
	}
	// A group's own limits and risk bind as well as its member's.
	own, named := house.Capability(reached.device, action.GetCapability()), house.Capability(reached.named, action.GetCapability())
	switch {
	case !tapped && (house.NeedsTap(own, action.GetValue()) || house.NeedsTap(named, action.GetValue())):
		return housev1.Verdict_VERDICT_NEEDS_APPROVAL, "it needs a tap from someone signed in"
	case !now.Link().GetUp():
		return housev1.Verdict_VERDICT_UNREACHABLE, linkDown
	case !reached.device.GetAvailable():
		return housev1.Verdict_VERDICT_UNREACHABLE, ""
	case own == nil:
		return refused, "it has no " + spoken(action.GetCapability()) + " control"
	}
	for _, capability := range []*housev1.Capability{own, named} {
		if reason := misfit(capability, action.GetValue()); reason != "" {
			return refused, reason
		}
	}
	return pending, ""
}

const linkDown = "Home Assistant is not connected"

// misfit says why a capability cannot take a value, or nothing when it can.
func misfit(capability *housev1.Capability, value *housev1.Value) string {
	name := spoken(capability.GetName())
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
			return "it goes no higher than " + amount(capability.GetMax(), capability.GetUnit())
		case number.Number < capability.GetMin():
			return "it goes no lower than " + amount(capability.GetMin(), capability.GetUnit())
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

// alreadySo is stricter than verification, whose tolerance would swallow a small adjustment.
func alreadySo(device *housev1.Device, capability *housev1.Capability, wanted *housev1.Value) bool {
	if device.GetMoving() || device.GetAssumed() || capability.GetShape() == housev1.Shape_SHAPE_COMMAND {
		return false
	}
	if capability.GetShape() == housev1.Shape_SHAPE_RANGE {
		return house.Holds(capability, wanted) && math.Abs(capability.GetValue().GetNumber()-wanted.GetNumber()) <= capability.GetStep()/2
	}
	return proto.Equal(capability.GetValue(), wanted)
}

// unreachableMembers names the parts of a scene that cannot follow it.
func unreachableMembers(now *house.House, scene *housev1.Device, of *housev1.Outcome) []*housev1.Outcome {
	if scene.GetKind() != house.KindScene {
		return nil
	}
	var outcomes []*housev1.Outcome
	members, _ := now.Members(scene)
	for _, member := range members {
		if !member.GetAvailable() {
			outcomes = append(outcomes, &housev1.Outcome{
				Action: of.GetAction(), Device: member.GetId(), DeviceName: member.GetName(),
				Capability: of.GetCapability(), Verdict: housev1.Verdict_VERDICT_UNREACHABLE,
			})
		}
	}
	return outcomes
}

func spoken(name string) string { return strings.ReplaceAll(name, "_", " ") }

func amount(number float64, unit string) string {
	if unit != "%" && unit != "" {
		unit = " " + unit
	}
	return house.Format(house.Number(number)) + unit
}
