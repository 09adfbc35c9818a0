package dialogue

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// searchedDays is as far ahead as home keeps the calendars.
const searchedDays = 60

// reportEvents answers from the calendars, and from the reminders where people would expect them too.
func (e *errand) reportEvents(ctx context.Context, report *plan.Report) ([]string, error) {
	request := &calendarv1.ListEventsRequest{Asker: e.utterance.asker(ctx)}
	switch {
	case !report.Span.IsZero():
		request.Start, request.End = timestamppb.New(report.Span.From), timestamppb.New(report.Span.Until)
	case report.Topic != plan.Events:
		request.Days = searchedDays
	}
	response, err := e.calendars.ListEvents(ctx, request)
	if err != nil {
		return nil, err
	}
	e.next.foreign = true
	if slices.ContainsFunc(response.GetCalendars(), func(c *calendarv1.Calendar) bool { return c.GetPerson() != "" && c.GetPerson() == request.GetAsker() }) {
		e.next.onlyFor = request.GetAsker()
	}
	// What is over no longer counts, unless the whole span is.
	if now := e.utterance.Now; report.Span.IsZero() || report.Span.Until.After(now) {
		response.Events = slices.DeleteFunc(response.GetEvents(), func(event *calendarv1.Event) bool { return event.GetEnd().AsTime().Before(now) })
	}
	if report.Span.Part != "" {
		// A night runs into the next day, whose all-day events are not tonight's.
		response.Events = slices.DeleteFunc(response.GetEvents(), func(event *calendarv1.Event) bool {
			return event.GetAllDay() && event.GetStart().AsTime().After(report.Span.From)
		})
	}
	var reminders []*reminderv1.Reminder
	switch {
	case report.Topic == plan.Event:
		response.Events = slices.DeleteFunc(response.GetEvents(), func(event *calendarv1.Event) bool { return !e.lang.Mentions(event.GetTitle(), report.Subject) })
		if len(response.GetEvents()) > 0 {
			break
		}
		if reminders, err = e.remindersIn(ctx, report.Span, &reminderv1.Selector{}); err != nil {
			return nil, err
		}
		if reminders = slices.DeleteFunc(reminders, func(r *reminderv1.Reminder) bool { return !e.lang.Mentions(r.GetText(), report.Subject) }); len(reminders) == 0 {
			return nil, unknown(strings.Join(e.write.Events(report, response, nil), " "))
		}
	case report.Topic == plan.Events && !report.Span.IsZero():
		if reminders, err = e.remindersIn(ctx, report.Span, &reminderv1.Selector{}); err != nil {
			return nil, err
		}
	}
	return e.write.Events(report, response, reminders), nil
}
