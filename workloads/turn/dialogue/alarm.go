package dialogue

import (
	"cmp"
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const usualSnooze = 9 * time.Minute

func (e *errand) alarm(ctx context.Context, step plan.Step) {
	a := step.Alarm
	e.next.Memory = parse.Memory{}
	switch a.Op {
	case plan.OpSnooze:
		if started := e.start(ctx, e.lang.Say("alarm.snooze"), "", cmp.Or(a.Length, usualSnooze)); started != nil {
			e.tell(e.write.Say("alarm.snoozed", e.write.Duration(started.GetDuration().AsDuration())))
		}
	case plan.OpStart:
		e.newAlarm(ctx, a)
	default:
		e.onAlarms(ctx, step)
	}
}

func timeOfDay(at time.Time) *timerv1.TimeOfDay {
	if at.IsZero() {
		return nil
	}
	return &timerv1.TimeOfDay{Hour: uint32(at.Hour()), Minute: uint32(at.Minute())}
}

func weekdays(days []time.Weekday) (all []timerv1.Weekday) {
	for _, day := range days {
		all = append(all, cmp.Or(timerv1.Weekday(day), timerv1.Weekday_WEEKDAY_SUNDAY))
	}
	return all
}

func (e *errand) newAlarm(ctx context.Context, a *plan.Alarm) {
	like := &timerv1.Timer{Name: a.Name, Zone: cmp.Or(a.Zone, e.utterance.Zone)}
	if set := e.setAlarm(ctx, like, timeOfDay(a.At), weekdays(a.Days), a.At.Add(-time.Minute)); set != nil {
		e.undo.timers, e.next.Alarm = append(e.undo.timers, set.GetId()), set.GetId()
		e.tell(e.write.Started(set, a.Zone))
	}
}

// setAlarm sets one with the name and room of another. It returns nil when that fails.
func (e *errand) setAlarm(ctx context.Context, like *timerv1.Timer, at *timerv1.TimeOfDay, days []timerv1.Weekday, notBefore time.Time) *timerv1.Timer {
	response, err := e.timers.SetAlarm(ctx, &timerv1.SetAlarmRequest{
		RequestId: e.requestID(), Name: like.GetName(), Zone: like.GetZone(), Time: at, Weekdays: days, NotBefore: timestamppb.New(notBefore),
	})
	if e.failed(err) {
		return nil
	}
	return response.GetTimer()
}

// onAlarms tells of, cancels or moves the alarms that the step picks.
func (e *errand) onAlarms(ctx context.Context, step plan.Step) {
	a := step.Alarm
	selector := &timerv1.Selector{Id: a.ID, Kind: timerv1.Kind_KIND_ALARM, Name: a.Name, Zone: a.Zone, Time: timeOfDay(a.At)}
	if a.Op == plan.OpChange {
		selector.Time = timeOfDay(a.From)
	}
	response, err := e.timers.ListTimers(ctx, &timerv1.ListTimersRequest{Selector: selector})
	if e.failed(err) {
		return
	}
	found := slices.DeleteFunc(slices.Clone(response.GetTimers()), func(t *timerv1.Timer) bool { return !e.onDays(a, t) })
	if a.Op == plan.OpCancel || a.Op == plan.OpChange {
		found = e.nearest(found)
	}
	if len(a.Panels) > 0 && (a.Op == plan.OpStatus || len(found) == 0) {
		e.tell(e.write.Answer(&plan.Query{Kind: plan.AskValue, Readings: a.Panels})...)
	}
	switch {
	case len(found) == 0:
		e.noAlarm(ctx, a, selector)
	case a.Op == plan.OpStatus:
		e.tell(e.write.Timers(found)...)
	case a.Op == plan.OpCancelAll && a.ForGood && a.Days == nil:
		e.change(ctx, step, plan.Timer{Op: a.Op}, selector)
	case len(found) > 1 && a.Op != plan.OpCancelAll:
		ask := &plan.Ask{For: plan.MissingTimer, Before: step.Words}
		for _, t := range found {
			choice := *a
			choice.ID = t.GetId()
			ask.Alarms = append(ask.Alarms, choice)
		}
		e.asks(ask, e.write.WhichTimer(found))
	case a.Op == plan.OpChange:
		e.move(ctx, a, found[0])
	default:
		e.cancelAlarms(ctx, step, found)
	}
}

func (e *errand) due(t *timerv1.Timer) time.Time {
	return t.GetDueAt().AsTime().In(e.utterance.Now.Location())
}

// onDays reports whether the alarm rings on the days that were named, if any were.
func (e *errand) onDays(a *plan.Alarm, t *timerv1.Timer) bool {
	days := a.On
	if days == nil && a.Op != plan.OpChange {
		days = a.Days
	}
	if len(t.GetWeekdays()) == 0 {
		return days == nil || slices.Contains(a.On, e.due(t).Weekday())
	}
	return days == nil || slices.ContainsFunc(weekdays(days), func(day timerv1.Weekday) bool { return slices.Contains(t.GetWeekdays(), day) })
}

func (e *errand) noAlarm(ctx context.Context, a *plan.Alarm, selector *timerv1.Selector) {
	plain := a.ID == "" && a.Name == "" && selector.GetTime() == nil && a.On == nil
	switch {
	case a.Op == plan.OpChange && plain:
		e.newAlarm(ctx, a)
		return
	case a.On != nil || a.Days != nil:
		e.tell(e.write.Say("alarm.none.then"))
		return
	case len(a.Panels) > 0:
		e.tell(e.write.Say("alarm.none.waking"))
	default:
		e.tell(e.write.NoTimer(selector))
	}
	if a.Op != plan.OpCancel || !plain {
		return
	}
	// "Wake me in twenty minutes" sets a countdown with no name.
	response, _ := e.timers.ListTimers(ctx, &timerv1.ListTimersRequest{Selector: &timerv1.Selector{Kind: timerv1.Kind_KIND_COUNTDOWN}})
	if found := e.nearest(response.GetTimers()); len(found) == 1 && found[0].GetName() == "" {
		offer := plan.Step{Timer: &plan.Timer{Op: plan.OpCancel, Which: plan.Which{ID: found[0].GetId()}}}
		e.asks(&plan.Ask{For: plan.MissingConsent, Offer: []plan.Step{offer}}, e.write.OfferCancel("ask.cancel", found))
	}
}

// cancelAlarms deletes a repeating alarm only when that was clearly asked for. Otherwise it skips
// the ringing that was named, or asks.
func (e *errand) cancelAlarms(ctx context.Context, step plan.Step, found []*timerv1.Timer) {
	a := step.Alarm
	var doubtful []*timerv1.Timer
	var offer []plan.Step
	for _, t := range found {
		beyond := a.Days != nil && slices.ContainsFunc(t.GetWeekdays(), func(day timerv1.Weekday) bool { return !slices.Contains(weekdays(a.Days), day) })
		switch {
		case len(t.GetWeekdays()) == 0, a.ForGood && !beyond:
			e.change(ctx, step, plan.Timer{Op: plan.OpCancel}, &timerv1.Selector{Id: t.GetId(), Kind: t.GetKind(), Name: a.Name, Zone: a.Zone})
		case e.namesNext(a, t):
			if next := e.skip(ctx, t); next != nil {
				e.tell(e.write.Skipped(t, next))
			}
		default:
			doubtful = append(doubtful, t)
			offer = append(offer, plan.Step{Alarm: &plan.Alarm{Op: plan.OpCancel, ID: t.GetId(), ForGood: true}})
		}
	}
	if offer == nil {
		return
	}
	if a.On != nil {
		e.tell(e.write.Say("alarm.only_next"))
	}
	e.asks(&plan.Ask{For: plan.MissingConsent, Offer: offer[:min(len(offer), plan.MaxSteps)]},
		e.write.OfferCancel("ask.cancel.repeating", doubtful[:min(len(offer), plan.MaxSteps)]))
}

// namesNext reports whether the one day that was named is that of the alarm's next ringing.
func (e *errand) namesNext(a *plan.Alarm, t *timerv1.Timer) bool {
	now := e.utterance.Now
	sameDayNextWeek := time.Date(now.Year(), now.Month(), now.Day()+7, 0, 0, 0, 0, now.Location())
	return len(a.On) == 1 && a.On[0] == e.due(t).Weekday() && e.due(t).Before(sameDayNextWeek)
}

// skip has a repeating alarm miss its next ringing, and returns it as it is then, or nil.
func (e *errand) skip(ctx context.Context, t *timerv1.Timer) *timerv1.Timer {
	next := e.setAlarm(ctx, t, t.GetTime(), t.GetWeekdays(), e.due(t).Add(time.Minute))
	if next == nil || !e.replaced(ctx, t, next) {
		return nil
	}
	return next
}

// move gives an alarm a new time on the same days. For one day of a repeating alarm, it skips that
// ringing and sets another.
func (e *errand) move(ctx context.Context, a *plan.Alarm, old *timerv1.Timer) {
	due, at, days := e.due(old), timeOfDay(a.At), old.GetWeekdays()
	if gap := int(at.GetHour()) - due.Hour(); a.EitherHalf && max(gap, -gap) > 6 && max(gap, -gap) < 18 {
		at.Hour = (at.GetHour() + 12) % 24
	}
	once := a.On != nil && len(days) > 0
	switch {
	case once && !e.namesNext(a, old):
		e.tell(e.write.Say("alarm.only_next"))
		return
	case once:
		days = nil
	case a.Days != nil:
		days = weekdays(a.Days)
	}
	set := e.setAlarm(ctx, old, at, days, time.Date(due.Year(), due.Month(), due.Day(), 0, 0, 0, 0, due.Location()))
	if set != nil && (once && e.skip(ctx, old) != nil || !once && e.replaced(ctx, old, set)) {
		e.next.Alarm = set.GetId()
		e.tell(e.write.Moved(set))
	}
}
