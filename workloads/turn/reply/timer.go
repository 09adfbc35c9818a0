package reply

import (
	"slices"
	"strconv"
	"strings"
	"time"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/workloads/turn/plan"
)

var kindKeys = map[timerv1.Kind]string{timerv1.Kind_KIND_ALARM: ".alarm", timerv1.Kind_KIND_COMMAND: ".command"}

// timer says which timer it is. Among others, an unnamed one goes by its length.
func (w Writer) timer(t *timerv1.Timer, amongOthers bool) string {
	name := w.Lang.Say("timer")
	switch {
	case t.GetKind() == timerv1.Kind_KIND_ALARM:
		name = w.Lang.Say("timer.alarm", w.alarmTime(t))
	case t.GetKind() == timerv1.Kind_KIND_COMMAND:
		name = w.Lang.Say("timer.command", t.GetName())
	case t.GetName() != "":
		name = w.Lang.Say("timer.named", t.GetName())
	case amongOthers:
		name = w.Lang.Say("timer.length", w.Duration(t.GetDuration().AsDuration()))
	}
	return w.Lang.Say("the", name)
}

func (w Writer) alarmTime(t *timerv1.Timer) string {
	due := t.GetDueAt().AsTime().In(w.Now.Location())
	at, days := w.clock(due), t.GetWeekdays()
	switch {
	case len(days) == 7:
		return w.Lang.Say("alarm.daily", at)
	case len(days) == 5 && slices.Max(days) == timerv1.Weekday_WEEKDAY_FRIDAY:
		return w.Lang.Say("alarm.weekdays", at)
	case len(days) > 0:
		names := make([]string, len(days))
		for i, day := range days {
			names[i] = time.Weekday(day % 7).String()
		}
		return w.Lang.Say("alarm.weekly", at, w.list(names, "and", len(names)))
	}
	return w.dayAndTime(due)
}

func (w Writer) dayAndTime(due time.Time) string {
	due = due.In(w.Now.Location())
	sameDay := func(ahead int) bool {
		return due.Format(time.DateOnly) == w.Now.AddDate(0, 0, ahead).Format(time.DateOnly)
	}
	at := w.clock(due)
	switch {
	case sameDay(0):
		return w.Lang.Say("alarm.today", at)
	case sameDay(1):
		return w.Lang.Say("alarm.tomorrow", at)
	}
	return w.Lang.Say("alarm.on", at, due.Format(w.Lang.Say("format.day")))
}

// Started confirms a new timer or alarm, and the zone that was named for it, if one was.
func (w Writer) Started(t *timerv1.Timer, zone string) string {
	there := func(when string) string {
		if zone == "" {
			return when
		}
		return w.Lang.Say("in", when, w.zone(zone))
	}
	name, length := w.Lang.Say("timer"), there(w.Duration(t.GetDuration().AsDuration()))
	switch {
	case t.GetKind() == timerv1.Kind_KIND_ALARM:
		return w.Say("alarm.set", there(w.alarmTime(t)))
	case t.GetName() != "":
		name = w.Lang.Say("timer.named", t.GetName())
	}
	return w.Say("timer.started", name, length)
}

// Moved confirms an alarm's new time.
func (w Writer) Moved(t *timerv1.Timer) string { return w.Say("alarm.moved", w.alarmTime(t)) }

// Skipped confirms that a repeating alarm misses one ringing.
func (w Writer) Skipped(was, is *timerv1.Timer) string {
	return w.Say("alarm.skipped", w.dayAndTime(was.GetDueAt().AsTime()), w.dayAndTime(is.GetDueAt().AsTime()))
}

// OfferCancel asks, in the words of a key, whether to cancel the timers.
func (w Writer) OfferCancel(key string, timers []*timerv1.Timer) string {
	names := make([]string, len(timers))
	for i, t := range timers {
		names[i] = w.timer(t, true)
	}
	return w.Say(key, w.list(names, "and", len(names)))
}

// NoTimer says that the selector matched nothing.
func (w Writer) NoTimer(selector *timerv1.Selector) string {
	if selector.GetName() != "" || selector.GetZone() != "" || selector.GetDuration() != nil || selector.GetTime() != nil {
		return w.Say("timer.no_match" + kindKeys[selector.GetKind()])
	}
	return w.Say("timer.none" + kindKeys[selector.GetKind()])
}

// Timers tells how timers stand.
func (w Writer) Timers(timers []*timerv1.Timer) []string {
	var sentences []string
	for _, t := range timers[:min(len(timers), plan.MaxChoices)] {
		name, left := w.timer(t, len(timers) > 1), w.Duration(t.GetRemaining().AsDuration())
		switch {
		case t.GetKind() == timerv1.Kind_KIND_ALARM:
			sentences = append(sentences, w.Say("alarm.is", w.alarmTime(t)))
		case t.GetKind() == timerv1.Kind_KIND_COMMAND:
			sentences = append(sentences, w.Say("delayed", w.Lang.Say("when.in", t.GetName(), w.roughly(t.GetRemaining().AsDuration()))))
		case t.GetPaused():
			sentences = append(sentences, w.Say("timer.paused", name, left))
		default:
			sentences = append(sentences, w.Say("timer.left", name, left))
		}
	}
	if more := len(timers) - plan.MaxChoices; more > 0 {
		sentences = append(sentences, w.Say("timer.others", strconv.Itoa(more)))
	}
	return sentences
}

// Changed confirms an operation on timers, which are as they are now.
func (w Writer) Changed(op plan.Op, timers []*timerv1.Timer) string {
	first := timers[0]
	name := w.timer(first, op != plan.OpAdd && op != plan.OpSubtract)
	if len(timers) > 1 {
		name = w.Lang.Say("count", strconv.Itoa(len(timers)), w.Lang.Say("many.timer"+kindKeys[first.GetKind()]))
	}
	switch left := first.GetRemaining().AsDuration(); {
	case op == plan.OpCancelAll:
		return w.Say("timer.cancel", name)
	case op != plan.OpAdd && op != plan.OpSubtract:
		return w.Say("timer."+string(op), name)
	case left < time.Second:
		return w.Say("timer.due", name)
	default:
		return w.Say("timer.now", name, w.Duration(left))
	}
}

// WhichTimer asks which of several is meant.
func (w Writer) WhichTimer(timers []*timerv1.Timer) string {
	names := make([]string, len(timers))
	for i, t := range timers {
		names[i] = w.timer(t, true)
		if t.GetKind() == timerv1.Kind_KIND_COUNTDOWN {
			names[i] = w.apart(names[i], t, timers)
		}
		if slices.ContainsFunc(timers, func(other *timerv1.Timer) bool { return other.GetZone() != t.GetZone() }) && t.GetZone() != "" {
			names[i] = w.Lang.Say("in", names[i], w.zone(t.GetZone()))
		}
	}
	return w.Say("ask.choices", w.list(names, "or", plan.MaxChoices))
}

// apart tells a countdown from its namesakes in a room, by its length or else by what is left of it.
func (w Writer) apart(name string, t *timerv1.Timer, timers []*timerv1.Timer) string {
	namesakes := slices.DeleteFunc(slices.Clone(timers), func(other *timerv1.Timer) bool {
		return other == t || other.GetZone() != t.GetZone() || !strings.EqualFold(other.GetName(), t.GetName())
	})
	length := t.GetDuration().AsDuration()
	switch {
	case slices.ContainsFunc(namesakes, func(other *timerv1.Timer) bool { return other.GetDuration().AsDuration() == length }):
		return w.Lang.Say("timer.with_left", name, w.Duration(t.GetRemaining().AsDuration()))
	case len(namesakes) > 0 && t.GetName() != "":
		return w.Lang.Say("timer.with_length", name, w.Duration(length))
	}
	return name
}

// Sent confirms that a message is on its way to the zones, or to the whole house.
func (w Writer) Sent(zones []string) string {
	if len(zones) == 0 {
		return w.Say("message.sent")
	}
	names := make([]string, len(zones))
	for i, id := range zones {
		// "Upstairs" takes no preposition.
		if names[i] = strings.ToLower(w.House.Zone(id).GetName()); !w.Lang.Listed("adverbs", names[i]) {
			names[i] = w.Lang.Say("in", "", w.zone(id))
		}
		names[i] = strings.TrimSpace(names[i])
	}
	return w.Say("message.sent.to", w.list(names, "and", maxNames))
}
