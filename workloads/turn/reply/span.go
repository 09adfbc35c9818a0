package reply

import (
	"strconv"
	"time"

	"nova.home.arpa/nova/workloads/turn/plan"
)

// daysAhead counts the midnights between now and a time.
func (w Writer) daysAhead(at time.Time) int {
	date := func(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }
	return int(date(at.In(w.Now.Location())).Sub(date(w.Now)) / (24 * time.Hour))
}

// day says "today", "on Friday", or the date of one that is a week or more away.
func (w Writer) day(at time.Time) string {
	at = at.In(w.Now.Location())
	ahead, format := w.daysAhead(at), "format.day"
	switch key := "span.day." + strconv.Itoa(ahead); {
	case w.Lang.Has(key):
		return w.Lang.Say(key)
	case at.Year() != w.Now.Year() && (ahead > 300 || ahead < -300):
		format = "format.date"
	case ahead > 6 || ahead < -6:
		format = "format.month_day"
	}
	return w.Lang.Say("span.on", at.Format(w.Lang.Say(format)))
}

// moment says a time and its day: "4 PM tomorrow".
func (w Writer) moment(at time.Time) string { return w.Lang.Say("span.moment", w.clock(at), w.day(at)) }

// soon says a time, and its day only if that is not today.
func (w Writer) soon(at time.Time) string {
	if w.daysAhead(at) == 0 {
		return w.clock(at)
	}
	return w.moment(at)
}

// span says a stretch of time as it can follow a verb: "tomorrow morning", "next week".
func (w Writer) span(s plan.Span) string {
	shift := strconv.Itoa(s.Shift)
	switch {
	case s.Period == plan.Days:
		return w.Lang.Say("span.days", shift)
	case s.Period != plan.Day:
		return w.Lang.Say("span." + string(s.Period) + "." + shift)
	case s.Part == "":
		return w.day(s.From)
	case s.Shift == 0:
		return w.Lang.Say("span." + s.Part + ".0")
	}
	return w.Lang.Say("span."+s.Part, w.day(s.From))
}

// within says a time that lies in a span, without the day that the span has already named.
func (w Writer) within(s plan.Span, at time.Time) string {
	if s.Period == plan.Day && w.daysAhead(at) == s.Shift {
		return w.clock(at)
	}
	return w.moment(at)
}
