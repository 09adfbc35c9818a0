package dialogue

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const usualSnooze = 9 * time.Minute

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
			e.tell(e.write.Started(started, t.Which.Zone, t.Reminder))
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
	e.change(ctx, step, *t, selector)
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
		ask := &plan.Ask{For: plan.MissingTimer, Before: step.Words}
		for _, candidate := range response.GetCandidates() {
			choice := t
			choice.Which = plan.Which{ID: candidate.GetId()}
			ask.Timers = append(ask.Timers, choice)
		}
		e.asks(ask, e.write.WhichTimer(response.GetCandidates()))
	case len(response.GetChanged()) == 0:
		e.tell(e.write.NoTimer(selector))
	default:
		e.undo.lasting = true
		e.tell(e.write.Changed(t.Op, response.GetChanged()))
	}
}

func (e *errand) alarm(ctx context.Context, step plan.Step) {
	a := step.Alarm
	e.next.Memory = parse.Memory{}
	var at *timerv1.TimeOfDay
	if !a.At.IsZero() {
		at = &timerv1.TimeOfDay{Hour: uint32(a.At.Hour()), Minute: uint32(a.At.Minute())}
	}
	switch a.Op {
	case plan.OpSnooze:
		if started := e.start(ctx, e.lang.Say("alarm.snooze"), "", cmp.Or(a.Length, usualSnooze)); started != nil {
			e.tell(e.write.Say("alarm.snoozed", e.write.Duration(started.GetDuration().AsDuration())))
		}
	case plan.OpStart:
		request := &timerv1.SetAlarmRequest{
			RequestId: e.requestID(), Name: a.Name, Zone: cmp.Or(a.Zone, e.utterance.Zone), Time: at,
			NotBefore: timestamppb.New(a.At.Add(-time.Minute)),
		}
		for _, day := range a.Days {
			request.Weekdays = append(request.Weekdays, cmp.Or(timerv1.Weekday(day), timerv1.Weekday_WEEKDAY_SUNDAY))
		}
		if response, err := e.timers.SetAlarm(ctx, request); !e.failed(err) {
			e.undo.timers = append(e.undo.timers, response.GetTimer().GetId())
			e.tell(e.write.Started(response.GetTimer(), a.Zone, false))
		}
	default:
		e.change(ctx, step, plan.Timer{Op: a.Op}, &timerv1.Selector{Kind: timerv1.Kind_KIND_ALARM, Name: a.Name, Zone: a.Zone, Time: at})
	}
}

// drop cancels a timer that another has replaced, and reports whether home answered.
func (e *errand) drop(ctx context.Context, t *timerv1.Timer) bool {
	_, err := e.timers.ChangeTimers(ctx, &timerv1.ChangeTimersRequest{
		RequestId: e.requestID(), Operation: timerv1.Operation_OPERATION_CANCEL, Selector: &timerv1.Selector{Id: t.GetId(), Kind: t.GetKind()},
	})
	return !e.failed(err)
}
