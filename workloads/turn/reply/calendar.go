package reply

import (
	"cmp"
	"slices"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// maxTitle keeps an invitation's sender from holding the floor.
const maxTitle = 80

func (w Writer) title(event *calendarv1.Event) string {
	title := []rune(quoted(event.GetTitle()))
	return cmp.Or(string(title[:min(len(title), maxTitle)]), w.Lang.Say("events.untitled"))
}

// eventTime says when an event is, without a day that the span has already named.
func (w Writer) eventTime(span plan.Span, event *calendarv1.Event) string {
	start, end := event.GetStart().AsTime(), event.GetEnd().AsTime()
	switch {
	case event.GetAllDay() && span.Period == plan.Day:
		return w.Lang.Say("events.all_day")
	case event.GetAllDay() && w.daysAhead(start) < 0:
		return w.day(w.Now)
	case event.GetAllDay():
		return w.day(start)
	case start.Before(w.Now) && end.After(w.Now), start.Before(span.From):
		return w.Lang.Say("events.until", w.within(span, end))
	}
	return w.Lang.Say("events.at", w.within(span, start))
}

// Events answers from the calendars, adds the reminders that belong with it, and says what may be missing.
func (w Writer) Events(report *plan.Report, found *calendarv1.ListEventsResponse, reminders []*reminderv1.Reminder) []string {
	span, events := report.Span, found.GetEvents()
	if report.Topic == plan.NextEvent {
		events = slices.DeleteFunc(events, func(event *calendarv1.Event) bool { return event.GetStart().AsTime().Before(w.Now) })
	}
	var sentences []string
	switch {
	case report.Topic == plan.Event && len(reminders) > 0:
		return []string{w.Say("events.reminder", w.reminderItems(plan.Span{}, reminders)[0])}
	case len(found.GetCalendars()) == 0 && found.GetWithheld() == 0:
		sentences = append(sentences, w.Say("events.unset"))
	case len(events) == 0:
		sentences = append(sentences, w.noEvents(report))
	case report.Topic == plan.Events:
		items := make([]string, len(events))
		for i, event := range events {
			items[i] = w.Lang.Say("events.item", w.title(event), w.eventTime(span, event))
		}
		sentences = append(sentences, w.Say("events.list", w.eventsSpan(span), w.list(items, "and", maxNames)))
	default:
		key := map[plan.Topic]string{plan.NextEvent: "events.next", plan.Event: "events.found"}[report.Topic]
		sentences = append(sentences, w.Say(key, w.title(events[0]), w.eventTime(plan.Span{}, events[0])))
	}
	if len(reminders) > 0 {
		sentences = append(sentences, w.Reminders(&plan.Report{Span: span}, reminders)...)
	}
	return append(sentences, w.doubts(found)...)
}

func (w Writer) eventsSpan(span plan.Span) string {
	if span.IsZero() {
		return w.Lang.Say("events.ahead")
	}
	return w.span(span)
}

func (w Writer) noEvents(report *plan.Report) string {
	switch span := report.Span; {
	case report.Topic == plan.Event && !span.IsZero():
		return w.Say("events.no_match.in", report.Subject, w.span(span))
	case report.Topic == plan.Event:
		return w.Say("events.no_match", report.Subject)
	case report.Topic == plan.NextEvent && span.IsZero():
		return w.Say("events.none.next")
	case span.Period == plan.Day && span.From.Before(w.Now) && span.Until.After(w.Now):
		return w.Say("events.none.left", w.span(span))
	default:
		return w.Say("events.none", w.eventsSpan(span))
	}
}

func (w Writer) doubts(found *calendarv1.ListEventsResponse) (sentences []string) {
	for _, calendar := range found.GetCalendars() {
		switch {
		case calendar.GetReadAt() == nil:
			sentences = append(sentences, w.Say("events.unread", calendar.GetName()))
		case calendar.GetStale():
			sentences = append(sentences, w.Say("events.stale", calendar.GetName(), w.roughly(w.Now.Sub(calendar.GetReadAt().AsTime()))))
		}
	}
	if found.GetWithheld() > 0 {
		sentences = append(sentences, w.Say("events.withheld"))
	}
	return sentences
}
