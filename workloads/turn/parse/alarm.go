package parse

import (
	"slices"
	"time"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func (r *reader) alarm(w *timerWords, words []language.Word) outcome {
	alarm := &plan.Alarm{Op: w.op(), Zone: w.zone, Length: w.own + w.amount, Name: r.said(w.name)}
	if w.all && len(w.weekdays) > 0 {
		w.all, w.repeats = false, true
	}
	switch alarm.Op {
	case plan.OpStart, plan.OpChange:
		if !w.hasClock {
			out := r.askFor(plan.MissingTime, words[len(words)-1].End)
			out.grade = stuck
			return out
		}
	case plan.OpCancel:
		if w.all || w.plural {
			alarm.Op = plan.OpCancelAll
		}
	case plan.OpStatus, plan.OpSnooze:
	default:
		return outcome{}
	}
	if w.name != nil && (alarm.Op != plan.OpStart || len(w.name) > 2) && len(r.find([]term{{Mark: language.Mark{Role: language.Name}, words: w.name}})) > 0 {
		// "The house alarm" and "the smoke alarm" are devices.
		return outcome{}
	}
	if w.hasClock {
		alarm.At, alarm.EitherHalf = r.firstRinging(w), w.half == "" && w.clock.eitherHalf()
	}
	if w.from != nil {
		alarm.From = r.firstRinging(&timerWords{clock: *w.from, days: -1})
	}
	switch {
	case w.repeats || len(w.weekdays) > 1 && alarm.Op == plan.OpStart:
		alarm.Days = w.weekdays
	case alarm.Op == plan.OpStart:
	case w.days >= 0:
		alarm.On = []time.Weekday{r.Now.AddDate(0, 0, w.days).Weekday()}
	default:
		alarm.On = w.weekdays
	}
	picked := w.all || w.plural || w.hasClock || w.name != nil || w.repeats
	alarm.ForGood = alarm.On == nil && (picked && !w.silences || w.repeats)
	if _, asks := r.lang.Devices.Take(language.Be, words); !picked && alarm.On == nil && (asks > 0 || w.silences) {
		for _, m := range r.find([]term{{Mark: language.Mark{Role: language.Noun, Value: anchorAlarm}}}) {
			if house.Capability(m.device, house.Alarm) != nil {
				alarm.Panels = append(alarm.Panels, plan.Reading{Device: m.device.GetId(), Capability: house.Alarm})
			}
		}
	}
	return done(plan.Step{Alarm: alarm})
}

// reclocked reads "no, 7:30" as the time of the alarm that was just set.
func (r *reader) reclocked(words []language.Word) outcome {
	lead := r.correctionLength(words)
	c, n := r.clock(words[lead:])
	if lead == 0 || n == 0 || lead+n < len(words) {
		return outcome{}
	}
	at := r.firstRinging(&timerWords{clock: c, days: -1})
	return done(plan.Step{Alarm: &plan.Alarm{Op: plan.OpChange, ID: r.Memory.Alarm, At: at, EitherHalf: c.eitherHalf()}})
}

func (r *reader) firstRinging(w *timerWords) time.Time {
	// Nobody asks to be woken at seven and means the evening.
	const earliestWaking = 4
	c, from := w.clock, r.Now
	if c.half == "" && w.half != "any" {
		c.half = w.half
	}
	if c.half == "" && c.hour >= earliestWaking && c.hour < 12 && w.days != 0 && !w.reminds {
		c.half = "am"
	}
	// Nor does anybody want a reminder in the small hours of another day.
	const earliestErrand = 7
	if c.half == "" && w.reminds && (w.days > 0 || len(w.weekdays) > 0) {
		c.half = map[bool]string{true: "pm", false: "am"}[c.hour%12 < earliestErrand]
	}
	if w.days > 0 {
		from = dayStart(r.Now, w.days)
	}
	at := c.next(from)
	for len(w.weekdays) > 0 && !slices.Contains(w.weekdays, at.Weekday()) {
		at = c.next(at)
	}
	return at
}
