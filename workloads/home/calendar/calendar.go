// Package calendar keeps the household's calendars read, and answers from the last good reading of each.
package calendar

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	defaultDays = 8
	// staleAfter marks what was stored before a long stop, until the first reading ends.
	staleAfter = 3 * pollEvery
)

// Callers lists who may call the service.
var Callers = rpc.Callers{calendarv1.CalendarService_ListEvents_FullMethodName: {pki.Turn, pki.Dashboard, pki.CLI}}

// Service implements CalendarService.
type Service struct {
	calendarv1.UnimplementedCalendarServiceServer

	db      *sql.DB
	readers Readers
	// slots bounds the files that outside holds in memory.
	slots chan struct{}

	// Only Run writes these, so it may read them without the mutex.
	mu     sync.Mutex
	plan   Plan
	known  map[string]*followed
	listed []*followed
}

// New loads the last readings. None is shown before a plan says whose it is.
func New(ctx context.Context, db *sql.DB, readers Readers) (*Service, error) {
	known, err := load(ctx, db)
	if err != nil {
		return nil, err
	}
	return &Service{db: db, readers: readers, known: known, slots: make(chan struct{}, maxAtOnce)}, nil
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { calendarv1.RegisterCalendarServiceServer(server, s) }

// Health says why a calendar is not ready. With no reason, the message tells what was left out, if anything was.
func (s *Service) Health(id string) (reason, message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch f := s.known[id]; {
	case f == nil || f.trouble.reason == "" && f.last.at.IsZero():
		return "Reading", "it is being read for the first time"
	case f.trouble.reason == "" && f.private() && f.last.omissions != "":
		// Every adult reads verdicts, and omissions quote titles.
		return "", "some of it cannot be read, and is left out"
	case f.trouble.reason == "":
		return "", f.last.omissions
	case f.last.at.IsZero():
		return f.trouble.reason, f.trouble.clause
	default:
		return f.trouble.reason, f.trouble.clause + "; its events are those of " + f.last.at.In(s.plan.Location).Format("2 January, 15:04")
	}
}

func (f *followed) private() bool { return f.spec.Person != "" && !f.spec.Shared }

// ListEvents implements CalendarService.
func (s *Service) ListEvents(ctx context.Context, request *calendarv1.ListEventsRequest) (*calendarv1.ListEventsResponse, error) {
	asker := rpc.Visitor(ctx).GetPerson()
	if rpc.Caller(ctx).Role == pki.Turn {
		asker = request.GetAsker()
	}
	return s.list(request, asker)
}

func (s *Service) list(request *calendarv1.ListEventsRequest, asker string) (*calendarv1.ListEventsResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.plan.Location == nil {
		return nil, status.Error(codes.Unavailable, "home is waiting for the household's manifests")
	}
	now := time.Now().In(s.plan.Location)
	start, end, err := spanOf(request, now)
	if err != nil {
		return nil, err
	}
	response := &calendarv1.ListEventsResponse{}
	for day := start; day.Before(end); day = midnight(day, 1) {
		response.Days = append(response.Days, day.Format(time.DateOnly))
	}
	for _, f := range s.listed {
		if f.private() && f.spec.Person != asker {
			response.Withheld++
			continue
		}
		response.Calendars = append(response.Calendars, s.describe(f, now))
		for _, event := range f.last.events {
			if from := event.GetStart().AsTime(); from.Before(end) && (event.GetEnd().AsTime().After(start) || !from.Before(start)) {
				response.Events = append(response.Events, event)
			}
		}
	}
	slices.SortStableFunc(response.Events, func(a, b *calendarv1.Event) int {
		return cmp.Or(a.GetStart().AsTime().Compare(b.GetStart().AsTime()), rank(a)-rank(b), cmp.Compare(a.GetTitle(), b.GetTitle()))
	})
	if page.Asked(request) {
		response.Events, response.NextPageToken, err = pageOf(request, response.GetEvents())
	}
	return response, err
}

// pageOf tells events apart by all that they say, since they have no ids, and counts those that say the same.
func pageOf(request page.Request, events []*calendarv1.Event) ([]*calendarv1.Event, string, error) {
	keys, alike := map[*calendarv1.Event]page.Key{}, map[page.Key]int{}
	for _, event := range events {
		key := page.Oldest(event.GetStart().AsTime(), fmt.Sprintf("%d%s\x00%s %d ", rank(event), event.GetTitle(), event.GetCalendar(), event.GetEnd().GetSeconds()))
		alike[key]++
		keys[event] = page.Key{Number: key.Number, Name: fmt.Sprint(key.Name, alike[key])}
	}
	return page.Of(request, page.Whole, events, func(event *calendarv1.Event) page.Key { return keys[event] })
}

func rank(event *calendarv1.Event) int {
	if event.GetAllDay() {
		return 0
	}
	return 1
}

func (s *Service) describe(f *followed, now time.Time) *calendarv1.Calendar {
	described := &calendarv1.Calendar{
		Id: f.id, Name: f.spec.DisplayName, Color: f.spec.Color, Person: f.spec.Person, PersonName: s.plan.PersonName(f.spec.Person),
		Problem: f.trouble.clause,
	}
	if !f.last.at.IsZero() {
		described.ReadAt = timestamppb.New(f.last.at)
		if described.Problem == "" && now.Sub(f.last.at) > staleAfter {
			described.Problem = "it is still being read"
		}
	}
	described.Stale = described.Problem != ""
	return described
}

// spanOf cuts a span down to the days that are held, and refuses one that has none of them.
func spanOf(request *calendarv1.ListEventsRequest, now time.Time) (start, end time.Time, err error) {
	if start = midnight(now, 0); request.GetStart() != nil {
		start = request.GetStart().AsTime().In(now.Location())
	}
	if end = request.GetEnd().AsTime(); request.GetEnd() == nil {
		end = midnight(start, int(min(cmp.Or(request.GetDays(), defaultDays), 366)))
	}
	first, last := midnight(now, -1), midnight(now, daysAhead+1)
	switch {
	case !end.After(start):
		err = status.Error(codes.InvalidArgument, "that span ends before it starts")
	case !end.After(first):
		err = status.Error(codes.OutOfRange, "calendars go back only to yesterday")
	case !start.Before(last):
		err = status.Errorf(codes.OutOfRange, "calendars reach only %d days ahead", daysAhead)
	}
	return slices.MaxFunc([]time.Time{start, first}, time.Time.Compare), slices.MinFunc([]time.Time{end, last}, time.Time.Compare), err
}
