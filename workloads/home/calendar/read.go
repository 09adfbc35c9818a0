package calendar

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

const (
	daysAhead = 60
	// readTimeout is longer than outside's own, whose words are better.
	readTimeout       = 90 * time.Second
	maxEvents         = 5000
	maxCharacters     = 200
	maxProblemLetters = 600
)

// Readers are the ways to a calendar.
type Readers struct {
	// Ask sends Home Assistant a command that only reads.
	Ask func(ctx context.Context, command string, fields map[string]any, result any) error
	// Feeds is nil where outside does not run.
	Feeds outsidev1.FeedServiceClient
}

// reading is a calendar's events at one time.
type reading struct {
	at        time.Time
	events    []*calendarv1.Event
	omissions string
}

// trouble is why a calendar could not be read.
type trouble struct{ reason, clause string }

const (
	reasonRefused       = "LoginRefused"
	reasonThrottled     = "Throttled"
	reasonSecretMissing = "SecretMissing"
	reasonOutsideAway   = "OutsideAway"
	reasonHomeAssistant = "HomeAssistantAway"
	reasonUnreadable    = "Unreadable"
)

var outsideAway = trouble{reasonOutsideAway, "Nova's outside service is not answering"}

func (r Readers) read(ctx context.Context, id string, spec v1.CalendarSpec, location *time.Location) (reading, trouble) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	now := time.Now().In(location)
	// A day more than is promised, for the minutes between midnight and the next reading.
	start, end := midnight(now, -1), midnight(now, daysAhead+2)
	var found *outsidev1.ReadCalendarResponse
	var failed trouble
	if spec.UsesOutside() {
		found, failed = r.readFeed(ctx, spec, start, end)
	} else {
		found, failed = r.readEntity(ctx, spec.Entity, start, end)
	}
	failed.clause = line(failed.clause, maxProblemLetters)
	occurrences, omissions := found.GetOccurrences(), found.GetOmissions()
	if len(occurrences) > maxEvents {
		slices.SortStableFunc(occurrences, func(a, b *outsidev1.Occurrence) int { return a.GetStart().AsTime().Compare(b.GetStart().AsTime()) })
		occurrences, omissions = occurrences[:maxEvents], append(omissions, fmt.Sprintf("only the first %d events are kept", maxEvents))
	}
	result := reading{at: now, omissions: line(strings.Join(omissions, "; "), maxProblemLetters)}
	for _, o := range occurrences {
		if o.GetStart().IsValid() && o.GetEnd().IsValid() {
			result.events = append(result.events, eventOf(id, o, location))
		}
	}
	return result, failed
}

func (r Readers) readFeed(ctx context.Context, spec v1.CalendarSpec, start, end time.Time) (*outsidev1.ReadCalendarResponse, trouble) {
	if r.Feeds == nil {
		return nil, outsideAway
	}
	request := &outsidev1.ReadCalendarRequest{Start: timestamppb.New(start), End: timestamppb.New(end), TimeZone: start.Location().String()}
	switch account := spec.CalDAV; {
	case account != nil:
		request.Source = &outsidev1.ReadCalendarRequest_Caldav{Caldav: &outsidev1.CalDav{
			Url: account.URL, Username: account.Username, PasswordSecret: account.PasswordSecretRef.Path(), Calendars: account.Calendars,
		}}
	case spec.ICS.URLSecretRef != nil:
		request.Source = &outsidev1.ReadCalendarRequest_Ics{Ics: &outsidev1.Ics{Address: &outsidev1.Ics_UrlSecret{UrlSecret: spec.ICS.URLSecretRef.Path()}}}
	default:
		request.Source = &outsidev1.ReadCalendarRequest_Ics{Ics: &outsidev1.Ics{Address: &outsidev1.Ics_Url{Url: spec.ICS.URL}}}
	}
	found, err := r.Feeds.ReadCalendar(ctx, request)
	switch clause := status.Convert(err).Message(); status.Code(err) {
	case codes.OK:
		return found, trouble{}
	case codes.Unavailable, codes.DeadlineExceeded:
		return nil, outsideAway
	case codes.Unauthenticated:
		return nil, trouble{reasonRefused, clause}
	case codes.ResourceExhausted:
		return nil, trouble{reasonThrottled, clause}
	case codes.FailedPrecondition:
		return nil, trouble{reasonSecretMissing, clause}
	default:
		return nil, trouble{reasonUnreadable, clause}
	}
}

func (r Readers) readEntity(ctx context.Context, entity string, start, end time.Time) (*outsidev1.ReadCalendarResponse, trouble) {
	var answer struct {
		Response map[string]struct {
			Events []struct{ Start, End, Summary, Location, Status string }
		}
	}
	err := r.Ask(ctx, "call_service", map[string]any{
		"domain": "calendar", "service": "get_events", "target": map[string]any{"entity_id": entity}, "return_response": true,
		"service_data": map[string]any{"start_date_time": start.Format(time.RFC3339), "end_date_time": end.Format(time.RFC3339)},
	}, &answer)
	listed, answered := answer.Response[entity]
	if err != nil {
		return nil, trouble{reasonHomeAssistant, "Home Assistant did not give its events: " + err.Error()}
	} else if !answered {
		return nil, trouble{reasonHomeAssistant, "Home Assistant cannot reach it"}
	}
	found := &outsidev1.ReadCalendarResponse{}
	for _, event := range listed.Events {
		from, allDay, fromErr := parseTime(event.Start, start.Location())
		to, _, toErr := parseTime(event.End, start.Location())
		if fromErr != nil || toErr != nil {
			found.Omissions = append(found.Omissions, fmt.Sprintf("%.60q is left out, as its times cannot be read", event.Summary))
		} else if event.Status != "cancelled" {
			found.Occurrences = append(found.Occurrences, &outsidev1.Occurrence{
				Title: event.Summary, Location: event.Location, Start: timestamppb.New(from), End: timestamppb.New(to), AllDay: allDay,
			})
		}
	}
	return found, trouble{}
}

func parseTime(text string, location *time.Location) (at time.Time, isDate bool, err error) {
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return midnight(time.Date(date.Year(), date.Month(), date.Day(), 12, 0, 0, 0, location), 0), true, nil
	}
	at, err = time.Parse(time.RFC3339, text)
	return at, false, err
}

func eventOf(calendar string, o *outsidev1.Occurrence, location *time.Location) *calendarv1.Event {
	start, end := o.GetStart().AsTime().In(location), o.GetEnd().AsTime().In(location)
	// One that ends at midnight does not touch the next day.
	last := end.Add(-time.Nanosecond)
	if !end.After(start) {
		end, last = start, start
		if o.GetAllDay() {
			end = midnight(start, 1)
		}
	}
	return &calendarv1.Event{
		Calendar: calendar, Title: line(o.GetTitle(), maxCharacters), Location: line(o.GetLocation(), maxCharacters), AllDay: o.GetAllDay(),
		Start: timestamppb.New(start), End: timestamppb.New(end), FirstDay: start.Format(time.DateOnly), LastDay: last.Format(time.DateOnly),
	}
}

// midnight is the first instant of the day that is some days after that of t.
func midnight(t time.Time, days int) time.Time {
	start := time.Date(t.Year(), t.Month(), t.Day()+days, 0, 0, 0, 0, t.Location())
	if start.Hour() > 12 {
		// The clocks skip midnight in Santiago and Havana, and Go then gives the evening before.
		_, start = start.ZoneBounds()
	}
	return start
}

// line makes a stranger's text one short line, with nothing in it that steers a terminal or reverses what follows.
func line(text string, limit int) string {
	letters := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " "))
	if len(letters) > limit {
		letters = append(letters[:limit-1], '…')
	}
	return string(letters)
}
