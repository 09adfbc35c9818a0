package dialogue

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// shortestHeldSpan outlasts the wait for a tap and a slow lock. A shorter span could end before the
// door is unlocked, and leave it so.
const shortestHeldSpan = house.TapWindow + 30*time.Second

// ending returns the step that ends one that lasts a while. What was turned on is turned off then,
// even if it was on already.
func ending(before *house.House, step plan.Step) plan.Step {
	var end reversal
	for _, a := range step.Actions {
		if on, toggle := a.Value.GetKind().(*housev1.Value_On); toggle {
			end.actions = append(end.actions, plan.Action{Device: a.Device, Capability: a.Capability, Value: house.On(!on.On)})
		} else if a.Capability == house.Mode && plan.IsZoneThermostat(before.Device(a.Device)) && !setsMore(step, a) {
			end.actions = append(end.actions, plan.Action{Device: a.Device, Capability: house.Power, Value: house.On(false)})
		} else if a.Capability == house.PlayMedia || a.Capability == house.Playback && a.Value.GetText() == "playing" {
			end.actions = append(end.actions, plan.Action{Device: a.Device, Capability: house.Playback, Value: house.Text("paused")})
		} else if mode := house.Capability(before.Device(a.Device), house.Mode); a.Capability == house.Mode && house.Holds(mode, a.Value) &&
			slices.Contains(mode.GetChoices(), "off") && !setsMore(step, a) {
			end.actions = append(end.actions, plan.Action{Device: a.Device, Capability: house.Mode, Value: house.Text("off")})
		} else {
			end.add(before, a.Device, a.Capability, a.Value)
		}
	}
	return plan.Step{Actions: end.actions, Subject: step.Subject}
}

// setsMore reports whether the step sets anything else on the action's device.
func setsMore(step plan.Step, a plan.Action) bool {
	return slices.ContainsFunc(step.Actions, func(other plan.Action) bool { return other.Device == a.Device && other.Capability != a.Capability })
}

// endLater schedules the end of a step that lasts a while. What was due to cut it short, such as
// the end of an earlier span, is put off until then. That leaves out the devices held for approval,
// or words alone would keep a door unlocked for longer.
func (e *errand) endLater(ctx context.Context, step plan.Step, held ...string) {
	if len(step.Actions) == 0 {
		return
	}
	if len(held) > 0 {
		step.For = max(step.For, shortestHeldSpan)
	}
	end := ending(e.view, step)
	step.Actions = slices.DeleteFunc(slices.Clone(step.Actions), func(a plan.Action) bool { return slices.Contains(held, a.Device) })
	pending, _ := e.timers.ListTimers(ctx, &timerv1.ListTimersRequest{Selector: &timerv1.Selector{Kind: timerv1.Kind_KIND_COMMAND}})
	var replaced []*timerv1.Timer
	for _, command := range pending.GetTimers() {
		if command.GetRemaining().AsDuration() > step.For {
			continue
		}
		cutting := slices.DeleteFunc(slices.Clone(command.GetActions()), func(a *housev1.Action) bool { return !cutsShort(step, a) })
		for _, a := range cutting {
			// The earlier end knows how things were before either span.
			end.Actions = slices.DeleteFunc(end.Actions, func(own plan.Action) bool { return overrides(a, own) })
			end.Actions = append(end.Actions, unwire(a))
		}
		if len(cutting) > 0 {
			replaced = append(replaced, command)
		}
	}
	if !e.schedule(ctx, end, step.For) {
		return
	}
	for _, command := range replaced {
		e.withdraw(ctx, command, step)
	}
}

// withdraw takes from a delayed command the actions that would cut a step short.
func (e *errand) withdraw(ctx context.Context, command *timerv1.Timer, step plan.Step) {
	var rest plan.Step
	request := &timerv1.DelayCommandRequest{Zone: command.GetZone(), Principal: command.GetPrincipal(), Delay: command.GetRemaining()}
	for _, a := range command.GetActions() {
		if !cutsShort(step, a) {
			request.Actions, rest.Actions = append(request.Actions, a), append(rest.Actions, unwire(a))
		}
	}
	if len(rest.Actions) > 0 {
		request.RequestId, request.Name = e.requestID(), e.write.Intent(rest)
		if _, err := e.timers.DelayCommand(ctx, request); e.failed(err) {
			return
		}
	}
	e.drop(ctx, command)
}

func cutsShort(step plan.Step, later *housev1.Action) bool {
	return slices.ContainsFunc(step.Actions, func(a plan.Action) bool {
		if a.Capability == house.PlayMedia {
			a.Capability = house.Playback
		}
		return overrides(later, a) && !proto.Equal(later.GetValue(), a.Value)
	})
}

// overrides reports whether nothing is left of an action once a later one is done.
func overrides(later *housev1.Action, a plan.Action) bool {
	return later.GetDevice() == a.Device && (later.GetCapability() == a.Capability || later.GetCapability() == house.Power && !later.GetValue().GetOn())
}

func unwire(a *housev1.Action) plan.Action {
	return plan.Action{Device: a.GetDevice(), Capability: a.GetCapability(), Value: a.GetValue(), Broad: a.GetBroad()}
}
