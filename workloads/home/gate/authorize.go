package gate

import (
	"math"
	"slices"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/authority"
)

// pending is the verdict of an outcome that is to be sent.
const pending = housev1.Verdict_VERDICT_UNSPECIFIED

// setting names one capability of one device.
type setting struct{ device, capability string }

func settingOf(outcome *housev1.Outcome) setting {
	return setting{outcome.GetDevice(), outcome.GetCapability()}
}

// hearing is what authorising one request takes, and the cases that it decided.
type hearing struct {
	house *house.House
	asker authority.Asker
	// delayed is set for a command that was asked for earlier.
	delayed bool
	// inFlux settings are about to change, so their readings cannot show that a request is already met.
	inFlux func(setting) bool
	// approver names the adult whose unspent approval covers an outcome, if there is one.
	approver func(*housev1.Outcome) string
	cases    map[*housev1.Outcome]*authority.Case
}

// authorize decides each outcome that needs nothing sent, and leaves the others pending.
func (h *hearing) authorize(request *housev1.ExecuteRequest) []*housev1.Outcome {
	now := h.house
	h.cases = map[*housev1.Outcome]*authority.Case{}
	var outcomes []*housev1.Outcome
	position := map[setting]int{}
	for i, action := range unfold(now, request.GetActions()) {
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
			outcome.Verdict, outcome.Reason = h.judge(outcome, reached)
			if outcome.Verdict == pending && !h.inFlux(settingOf(outcome)) && alreadySo(reached.device, capability, action.GetValue()) {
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

func (h *hearing) judge(outcome *housev1.Outcome, reached target) (housev1.Verdict, string) {
	const refused = housev1.Verdict_VERDICT_REFUSED
	now, name := h.house, outcome.GetCapability()
	if reached.device == nil && now.Link().GetUp() {
		return refused, "there is no such device"
	}
	act := h.actOf(outcome, reached)
	ruling := authority.Decide(h.asker, act)
	h.cases[outcome] = &authority.Case{Act: act, Ruling: ruling}
	if outcome.Grant = ruling.Grant; ruling.Answer == authority.Allowed {
		outcome.ApprovedBy = act.ApprovedBy
	}
	// A group's own limits bind as well as its member's.
	own, named := house.Capability(reached.device, name), house.Capability(reached.named, name)
	switch {
	case ruling.Answer == authority.Held:
		return housev1.Verdict_VERDICT_NEEDS_APPROVAL, ruling.Reason
	case ruling.Answer != authority.Allowed:
		return refused, ruling.Reason
	case !now.Live(reached.device):
		return housev1.Verdict_VERDICT_UNREACHABLE, linkDown
	case !reached.device.GetAvailable():
		return housev1.Verdict_VERDICT_UNREACHABLE, ""
	case own == nil:
		return refused, "it has no " + house.InWords(name) + " control"
	}
	for _, capability := range []*housev1.Capability{own, named} {
		if reason := house.Misfit(capability, outcome.GetWanted()); reason != "" {
			return refused, reason
		}
	}
	return pending, ""
}

const (
	linkDown    = "Home Assistant is not connected"
	adapterDown = "its adapter is not connected"
)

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
