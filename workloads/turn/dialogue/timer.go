package dialogue

import (
	"cmp"
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

var operations = map[plan.Op]timerv1.Operation{
	plan.OpCancel: timerv1.Operation_OPERATION_CANCEL, plan.OpCancelAll: timerv1.Operation_OPERATION_CANCEL,
	plan.OpPause: timerv1.Operation_OPERATION_PAUSE, plan.OpResume: timerv1.Operation_OPERATION_RESUME,
	plan.OpAdd: timerv1.Operation_OPERATION_ADD, plan.OpSubtract: timerv1.Operation_OPERATION_SUBTRACT,
}

func (e *errand) timer(ctx context.Context, step plan.Step) {
	t := step.Timer
	e.next.Memory = parse.Memory{Timer: &t.Which}
	if t.Op == plan.OpStart {
		if started := e.start(ctx, t.Name, t.Which.Zone, t.Length); started != nil {
			e.next.Timer, e.next.Words = &plan.Which{ID: started.GetId()}, step.Words
			e.tell(e.write.Started(started, t.Which.Zone))
		}
		return
	}
	selector := &timerv1.Selector{Id: t.Which.ID, Kind: timerv1.Kind_KIND_COUNTDOWN, Name: t.Which.Name, Zone: t.Which.Zone}
	if t.Which.ID != "" {
		selector.Kind = timerv1.Kind_KIND_UNSPECIFIED
	} else if t.Delayed {
		selector.Kind = timerv1.Kind_KIND_COMMAND
	}
	if t.Which.Length > 0 {
		selector.Duration = durationpb.New(t.Which.Length)
	}
	if t.Op == plan.OpChange {
		e.restart(ctx, step, selector)
		return
	}
	e.change(ctx, step, *t, selector)
}

// restart replaces a countdown with one of the same name and room.
func (e *errand) restart(ctx context.Context, step plan.Step, selector *timerv1.Selector) {
	response, err := e.timers.ListTimers(ctx, &timerv1.ListTimersRequest{Selector: selector})
	if e.failed(err) {
		return
	}
	switch found := e.nearest(response.GetTimers()); {
	case len(found) == 0:
		e.tell(e.write.NoTimer(selector))
	case len(found) > 1:
		e.asksWhichTimer(step, *step.Timer, found)
	case found[0].GetKind() != timerv1.Kind_KIND_COUNTDOWN:
		e.tell(e.write.Say("timer.fixed"))
	default:
		old := found[0]
		started := e.start(ctx, old.GetName(), old.GetZone(), cmp.Or(step.Timer.Length, old.GetDuration().AsDuration()))
		if started != nil && e.replaced(ctx, old, started) {
			e.next.Timer, e.next.Words = &plan.Which{ID: started.GetId()}, step.Words
			e.tell(e.write.Started(started, ""))
		}
	}
}

// nearest keeps the timers of the speaker's room, if it has any.
func (e *errand) nearest(timers []*timerv1.Timer) []*timerv1.Timer {
	here := slices.DeleteFunc(slices.Clone(timers), func(t *timerv1.Timer) bool { return t.GetZone() != e.utterance.Zone })
	if len(here) == 0 || e.utterance.Zone == "" {
		return timers
	}
	return here
}

// replaced drops a timer for its successor, which "undo" must then leave: there would be neither.
func (e *errand) replaced(ctx context.Context, old, successor *timerv1.Timer) bool {
	e.undo.lasting = true
	e.undo.timers = slices.DeleteFunc(e.undo.timers, func(id string) bool { return id == successor.GetId() })
	return old.GetId() == successor.GetId() || e.drop(ctx, old)
}

func (e *errand) asksWhichTimer(step plan.Step, t plan.Timer, candidates []*timerv1.Timer) {
	ask := &plan.Ask{For: plan.MissingTimer, Before: step.Words}
	for _, candidate := range candidates {
		t.Which = plan.Which{ID: candidate.GetId()}
		ask.Timers = append(ask.Timers, t)
	}
	e.asks(ask, e.write.WhichTimer(candidates))
}

func (e *errand) start(ctx context.Context, name, zone string, length time.Duration) *timerv1.Timer {
	response, err := e.timers.StartTimer(ctx, &timerv1.StartTimerRequest{
		RequestId: e.requestID(), Name: name, Zone: cmp.Or(zone, e.utterance.Zone), Duration: durationpb.New(length),
	})
	if e.failed(err) {
		return nil
	}
	e.undo.timers = append(e.undo.timers, response.GetTimer().GetId())
	return response.GetTimer()
}

// change tells of the timers that a selector picks, or applies an operation to them.
func (e *errand) change(ctx context.Context, step plan.Step, t plan.Timer, selector *timerv1.Selector) {
	if t.Op == plan.OpStatus {
		response, err := e.timers.ListTimers(ctx, &timerv1.ListTimersRequest{Selector: selector})
		if e.failed(err) {
			return
		}
		if e.tell(e.write.Timers(response.GetTimers())...); len(response.GetTimers()) == 0 {
			e.tell(e.write.NoTimer(selector))
		}
		return
	}
	request := &timerv1.ChangeTimersRequest{
		RequestId: e.requestID(), Operation: operations[t.Op], Selector: selector, All: t.All || t.Op == plan.OpCancelAll, SpeakerZone: e.utterance.Zone,
	}
	if t.Length > 0 {
		request.Amount = durationpb.New(t.Length)
	}
	switch response, err := e.timers.ChangeTimers(ctx, request); {
	case e.failed(err):
	case len(response.GetCandidates()) > 0:
		e.asksWhichTimer(step, t, response.GetCandidates())
	case len(response.GetChanged()) == 0:
		e.tell(e.write.NoTimer(selector))
	default:
		e.undo.lasting = true
		e.tell(e.write.Changed(t.Op, response.GetChanged()))
	}
}

// drop cancels a timer that another has replaced, and reports whether home answered.
func (e *errand) drop(ctx context.Context, t *timerv1.Timer) bool {
	_, err := e.timers.ChangeTimers(ctx, &timerv1.ChangeTimersRequest{
		RequestId: e.requestID(), Operation: timerv1.Operation_OPERATION_CANCEL, Selector: &timerv1.Selector{Id: t.GetId(), Kind: t.GetKind()},
	})
	return !e.failed(err)
}
