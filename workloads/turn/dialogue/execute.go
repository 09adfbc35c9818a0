package dialogue

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/reply"
)

// undoing stands for the step of the actions that take the last turn back.
const undoing = -1

func wire(a plan.Action) *housev1.Action {
	return &housev1.Action{Target: &housev1.Action_Device{Device: a.Device}, Capability: a.Capability, Value: a.Value, Broad: a.Broad}
}

// execute sends all that is to happen now in one request, and returns each step's outcomes.
func (e *errand) execute(ctx context.Context, p plan.Plan) map[int][]*housev1.Outcome {
	u := e.utterance
	request := &housev1.ExecuteRequest{
		RequestId: u.RequestID, TurnId: u.TurnID, Principal: u.Principal, Channel: u.Channel, Zone: u.Zone,
		Assurance: housev1.Assurance_ASSURANCE_HEARD,
	}
	var stepOf []int
	touched := map[string]bool{}
	for i, step := range p.Steps {
		for _, a := range step.Actions {
			if step.After == 0 {
				request.Actions, stepOf, touched[a.Device] = append(request.Actions, wire(e.asListed(ctx, a))), append(stepOf, i), true
			}
		}
	}
	if p.Undo {
		e.takeBack(ctx, len(p.Steps) == 0)
		for _, a := range e.conversation.undo.actions {
			if !touched[a.Device] {
				request.Actions, stepOf = append(request.Actions, wire(a)), append(stepOf, undoing)
			}
		}
	}
	if len(request.Actions) == 0 {
		return nil
	}
	adapted := func(a *housev1.Action) bool { return house.IsAdapted(e.view.Device(a.GetDevice())) }
	if !e.view.Link().GetUp() && !slices.ContainsFunc(request.Actions, adapted) {
		e.fails("link.down")
		return nil
	}
	// The reply words an item as its list does.
	e.next.foreign = e.next.foreign || slices.ContainsFunc(request.Actions, func(a *housev1.Action) bool {
		return slices.Contains([]string{house.AddItem, house.RemoveItem, house.CompleteItem}, a.GetCapability())
	})
	response, err := e.gate.Execute(ctx, request)
	if e.failed(err) {
		return nil
	}
	e.Executed = response
	outcomes := map[int][]*housev1.Outcome{}
	for _, o := range response.GetOutcomes() {
		// A repeated request id brings the outcomes of the first request, whatever this one holds.
		step := stepOf[min(int(o.GetAction()), len(stepOf)-1)]
		outcomes[step] = append(outcomes[step], o)
		if sent(o) && (step != undoing || len(p.Steps) == 0) {
			e.undo.add(e.view, o.GetDevice(), o.GetCapability(), o.GetWanted())
		}
	}
	if undone := outcomes[undoing]; len(p.Steps) == 0 {
		e.tell(e.write.Outcomes(plan.Step{}, undone)...)
	} else {
		e.tell(e.write.Outcomes(plan.Step{}, slices.DeleteFunc(undone, reply.Succeeded))...)
	}
	return outcomes
}

// sent reports whether the device may have changed.
func sent(o *housev1.Outcome) bool {
	verdict := o.GetVerdict()
	return verdict == housev1.Verdict_VERDICT_VERIFIED || verdict == housev1.Verdict_VERDICT_MOVING || verdict == housev1.Verdict_VERDICT_UNVERIFIED
}

// report tells what came of a step, and arranges its end if it has one.
func (e *errand) report(ctx context.Context, step plan.Step, outcomes []*housev1.Outcome) {
	if len(outcomes) == 0 && e.Executed != nil {
		e.tell(e.write.Say("verdict.none"))
	}
	e.tell(e.write.Outcomes(step, outcomes)...)
	e.tellHeld(ctx, outcomes)
	if step.Unaimed && slices.ContainsFunc(outcomes, sent) {
		e.tell(e.write.Say("unaimed"))
	}
	if step.For == 0 {
		return
	}
	step.Actions = nil
	var held []string
	for _, o := range outcomes {
		if o.GetVerdict() == housev1.Verdict_VERDICT_NEEDS_APPROVAL {
			held = append(held, o.GetDevice())
		}
		// A door that a tap is about to unlock for five minutes must be locked again too.
		if sent(o) || reply.Succeeded(o) || o.GetVerdict() == housev1.Verdict_VERDICT_NEEDS_APPROVAL {
			step.Actions = append(step.Actions, plan.Action{Device: o.GetDevice(), Capability: o.GetCapability(), Value: o.GetWanted()})
		}
	}
	if len(step.Actions) < len(outcomes) {
		step.Subject = ""
	}
	e.endLater(ctx, step, held...)
}

func (e *errand) postpone(ctx context.Context, step plan.Step) {
	if !e.schedule(ctx, step, step.After) {
		return
	}
	if step.Unaimed {
		e.tell(e.write.Say("unaimed"))
	}
	if step.For > 0 {
		e.schedule(ctx, ending(e.view, step), step.After+step.For)
	}
}

// schedule has home do a step later, and reports whether it will.
func (e *errand) schedule(ctx context.Context, step plan.Step, delay time.Duration) bool {
	if len(step.Actions) == 0 {
		return false
	}
	if e.switchesOffZones(step) {
		return e.setOffTimers(ctx, step, delay)
	}
	request := &timerv1.DelayCommandRequest{
		RequestId: e.requestID(), Name: e.write.Intent(step), Zone: e.utterance.Zone, Principal: e.utterance.Principal,
		Delay: durationpb.New(max(delay.Round(time.Second), time.Second)),
	}
	for _, a := range step.Actions {
		// The gate would refuse it when due, with nobody there to hear why.
		if reason := house.WrongWay(e.view.Device(a.Device), a.Capability, a.Value); reason != "" {
			e.tell(e.write.Say("verdict.refused.because", request.GetName(), reason))
			return false
		}
		if house.NeedsTap(house.Capability(e.view.Device(a.Device), a.Capability), a.Value) {
			e.tell(e.write.Say("delayed.approval", request.GetName()))
			return false
		}
		request.Actions = append(request.Actions, wire(a))
	}
	response, err := e.timers.DelayCommand(ctx, request)
	if e.failed(err) {
		return false
	}
	e.undo.timers = append(e.undo.timers, response.GetTimer().GetId())
	e.tell(e.write.Delayed(step, delay))
	return true
}
