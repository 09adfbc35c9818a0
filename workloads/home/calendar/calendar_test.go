package calendar

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/icalendar"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// household runs the service on a real database file, and stands in for outside and Home Assistant.
type household struct {
	*Service
	t        *testing.T
	path     string
	location *time.Location
	plans    chan Plan
	stop     func()

	lock sync.Mutex
	// sources has events by address or entity: iCalendar lines parted by spaces, or Home Assistant's JSON.
	sources map[string][]string
	failure error
	reads   int
}

// inHousehold begins in New York at noon on Wednesday 10 March 2027, four days before the clocks go forward.
func inHousehold(t *testing.T, test func(*household)) {
	synctest.Test(t, func(t *testing.T) {
		h := &household{t: t, path: filepath.Join(t.TempDir(), "nova.db"), location: must(time.LoadLocation("America/New_York"))}
		h.sources = map[string][]string{"school": {"SUMMARY:Concert DTSTART:20270311T180000"}}
		time.Sleep(time.Until(time.Date(2027, 3, 10, 12, 0, 0, 0, h.location)))
		h.boot()
		defer func() { h.stop() }()
		test(h)
	})
}

func (h *household) boot() {
	db := must(store.Open(h.t.Context(), h.path))
	h.Service, h.plans = must(New(h.t.Context(), db, Readers{Ask: h.ask, Feeds: h})), make(chan Plan)
	var running sync.WaitGroup
	running.Go(func() {
		h.Run(h.t.Context(), func(yield func(Plan) bool) {
			for plan := range h.plans {
				yield(plan)
			}
		})
	})
	h.stop = func() {
		close(h.plans)
		running.Wait()
		db.Close()
	}
}

func (h *household) restart() {
	h.stop()
	h.boot()
}

func (h *household) follow(partial bool, calendars ...v1.Calendar) {
	h.plans <- Plan{Calendars: calendars, Partial: partial, Location: h.location, PersonName: strings.ToUpper}
	synctest.Wait()
}

func (h *household) set(source string, events ...string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.sources[source] = events
}

func (h *household) fail(err error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.failure = err
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (h *household) ReadCalendar(ctx context.Context, request *outsidev1.ReadCalendarRequest, _ ...grpc.CallOption) (*outsidev1.ReadCalendarResponse, error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.reads++; h.failure != nil {
		return nil, h.failure
	}
	agenda := icalendar.Agenda{Span: icalendar.Span{Start: request.GetStart().AsTime(), End: request.GetEnd().AsTime(), Location: must(time.LoadLocation(request.GetTimeZone()))}}
	for _, event := range h.sources[request.GetIcs().GetUrl()] {
		if err := agenda.Add(ctx, []byte(strings.ReplaceAll("BEGIN:VCALENDAR BEGIN:VEVENT "+event+" END:VEVENT END:VCALENDAR", " ", "\n"))); err != nil {
			return nil, err
		}
	}
	found, omissions := agenda.Result()
	response := &outsidev1.ReadCalendarResponse{Omissions: omissions}
	for _, o := range found {
		response.Occurrences = append(response.Occurrences, &outsidev1.Occurrence{Title: o.Title, Start: timestamppb.New(o.Start), End: timestamppb.New(o.End), AllDay: o.AllDay})
	}
	return response, nil
}

func (h *household) ask(_ context.Context, _ string, fields map[string]any, result any) error {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.failure != nil {
		return h.failure
	}
	entity := fields["target"].(map[string]any)["entity_id"].(string)
	return json.Unmarshal(fmt.Appendf(nil, `{"response": {%q: {"events": [%s]}}}`, entity, strings.Join(h.sources[entity], ",")), result)
}

func named(name string, spec v1.CalendarSpec) v1.Calendar {
	calendar := v1.Calendar{Spec: spec}
	calendar.Name, calendar.Spec.DisplayName = name, name
	return calendar
}

func published(name string) v1.Calendar {
	return named(name, v1.CalendarSpec{ICS: &v1.ICSCalendar{URL: name}})
}

func entity(id string) v1.Calendar { return named(id, v1.CalendarSpec{Entity: id}) }

// seen words the events of some days, and then each stale calendar.
func (h *household) seen(asker string, days uint32) string {
	listed := must(h.list(&calendarv1.ListEventsRequest{Days: days}, asker))
	var lines []string
	for _, event := range listed.GetEvents() {
		when := event.GetFirstDay()[5:]
		if event.GetLastDay() != event.GetFirstDay() {
			when += ".." + event.GetLastDay()[5:]
		}
		if !event.GetAllDay() {
			when += event.GetStart().AsTime().In(h.location).Format(" 15:04")
		}
		lines = append(lines, when+" "+event.GetTitle())
	}
	for _, calendar := range listed.GetCalendars() {
		if calendar.GetStale() {
			lines = append(lines, calendar.GetName()+" is stale: "+calendar.GetProblem())
		}
	}
	return strings.Join(lines, "|")
}

func (h *household) want(asker string, lines ...string) {
	h.t.Helper()
	if got, want := h.seen(asker, 0), strings.Join(lines, "|"); got != want {
		h.t.Errorf("%q sees\n     %s\nwant %s", asker, got, want)
	}
}

func (h *household) wantHealth(id, want string) {
	h.t.Helper()
	if reason, message := h.Health(id); reason+": "+message != want {
		h.t.Errorf("%s is %s: %s, want %s", id, reason, message, want)
	}
}

const concert = "03-11 18:00 Concert"

func TestCalendarsAreMergedByDayWithAllDayEventsFirst(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.set("calendar.family",
			`{"summary": "Alarm", "start": "2027-03-11T00:00:00-05:00", "end": "2027-03-11T00:00:00-05:00"}`,
			`{"summary": "Bins", "start": "2027-03-11", "end": "2027-03-12"}`,
			`{"summary": "Trip", "start": "2027-03-13", "end": "2027-03-15"}`,
			`{"summary": "Film", "start": "2027-03-13T03:00:00Z", "end": "2027-03-13T05:00:00Z"}`,
			`{"summary": "Night\nshift\u202e\u001b", "start": "2027-03-09T22:00:00-05:00", "end": "2027-03-10T06:00:00-05:00"}`,
			`{"summary": "Over", "start": "2027-03-09", "end": "2027-03-10"}`,
			`{"summary": "Far off", "start": "2027-03-18", "end": "2027-03-19"}`,
			`{"summary": "Called off", "start": "2027-03-11", "end": "2027-03-12", "status": "cancelled"}`,
			`{"summary": "Odd", "start": "soon", "end": "later"}`)
		h.follow(false, published("school"), entity("calendar.family"))
		h.want("", "03-09..03-10 22:00 Night shift", "03-11 Bins", "03-11 00:00 Alarm", concert, "03-12 22:00 Film", "03-13..03-14 Trip")
		h.wantHealth("calendar.family", `: "Odd" is left out, as its times cannot be read`)
	})
}

func TestASourceThatIsDownKeepsItsLastReadingMarkedStale(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.follow(false, published("school"))
		h.want("", concert)
		h.fail(status.Error(codes.Aborted, "it is down"))
		pass(pollEvery)
		h.want("", concert, "school is stale: it is down")

		h.restart()
		h.follow(false, published("school"))
		h.want("", concert, "school is stale: it is down")
		h.wantHealth("school", "Unreadable: it is down; its events are those of 10 March, 12:00")

		h.fail(nil)
		h.set("school", "SUMMARY:Concert DTSTART:20270312T190000")
		pass(pollEvery)
		h.want("", "03-12 19:00 Concert")
		h.wantHealth("school", ": ")
	})
}

func TestEachTroubleHasItsReasonAndItsPace(t *testing.T) {
	for code, want := range map[codes.Code]string{
		codes.Aborted: "Unreadable 3", codes.Unauthenticated: "LoginRefused 31", codes.ResourceExhausted: "Throttled 31",
		codes.FailedPrecondition: "SecretMissing 31", codes.Unavailable: "OutsideAway 31",
	} {
		inHousehold(t, func(h *household) {
			h.fail(status.Error(code, "no"))
			h.follow(false, published("school"))
			pass(10 * time.Minute)
			if reason, _ := h.Health("school"); fmt.Sprint(reason, " ", h.reads) != want {
				t.Errorf("%v gave %s and %d reads in ten minutes, want %s", code, reason, h.reads, want)
			}
		})
	}
}

func TestHomeAssistantsCalendarsOutlastAStartWithoutIt(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.set("calendar.family", `{"summary": "Bins", "start": "2027-03-11", "end": "2027-03-12"}`)
		h.follow(false, entity("calendar.family"))
		h.restart()
		h.fail(errors.New("it is away"))
		h.follow(true)
		h.want("", "03-11 Bins", "calendar.family is stale: Home Assistant did not give its events: it is away")

		h.fail(nil)
		h.follow(false, entity("calendar.family"))
		h.want("", "03-11 Bins")

		// One that was made a person's own meanwhile does not also come back as everyone's.
		h.restart()
		h.follow(true, named("sams", v1.CalendarSpec{Entity: "calendar.family", Person: "sam"}))
		h.want("")
	})
}

func TestEachPersonSeesOnlyTheirOwnAndAStrangerNeither(t *testing.T) {
	inHousehold(t, func(h *household) {
		robins, sams := published("robins"), published("sams")
		robins.Spec.Person, sams.Spec.Person = "robin", "sam"
		h.set("robins", "SUMMARY:Doctor DTSTART:20270312", "SUMMARY:Surprise DTSTART:never")
		h.set("sams", "SUMMARY:Interview DTSTART:20270313")
		h.follow(false, published("school"), robins, sams)
		h.want("robin", concert, "03-12 Doctor")
		h.want("sam", concert, "03-13 Interview")
		h.wantHealth("robins", ": some of it cannot be read, and is left out")

		// Only turn may say who asks.
		listed := must(h.ListEvents(h.t.Context(), &calendarv1.ListEventsRequest{Asker: "sam"}))
		if len(listed.GetEvents()) != 1 || len(listed.GetCalendars()) != 1 || listed.GetWithheld() != 2 {
			t.Errorf("a stranger got %v, want the school's alone and 2 withheld", listed)
		}

		sams.Spec.Shared = true
		h.follow(false, published("school"), robins, sams)
		h.want("", concert, "03-13 Interview")
	})
}

func TestANewLookKeepsTheEventsAndANewAddressOrARemovalDropsThem(t *testing.T) {
	inHousehold(t, func(h *household) {
		school := published("school")
		h.follow(false, school)
		h.fail(status.Error(codes.Aborted, "it is down"))
		school.Spec.Color = "#112233"
		h.follow(false, school)
		h.want("", concert)

		h.follow(false, named("school", v1.CalendarSpec{ICS: &v1.ICSCalendar{URL: "college"}}))
		h.want("", "school is stale: it is down")

		h.fail(nil)
		h.follow(false, school)
		h.follow(false)
		if stored := must(load(h.t.Context(), h.db)); len(stored) != 0 {
			t.Errorf("%d calendars stay on disk", len(stored))
		}
	})
}

func TestANewTimeZoneIsTakenUpAtOnce(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.set("school", "SUMMARY:Holiday DTSTART:20270312", "SUMMARY:Call DTSTART:20270312T200000Z")
		h.follow(false, published("school"))
		h.location = must(time.LoadLocation("Pacific/Auckland"))
		h.follow(false, published("school"))
		h.want("", "03-12 Holiday", "03-13 09:00 Call")
	})
}

func TestASpanBeyondWhatIsHeldIsRefused(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.follow(false, published("school"))
		inDays := func(days int) *timestamppb.Timestamp { return timestamppb.New(time.Now().AddDate(0, 0, days)) }
		for want, request := range map[string]*calendarv1.ListEventsRequest{
			"that span ends before it starts":     {Start: inDays(2), End: inDays(1)},
			"calendars go back only to yesterday": {Start: inDays(-2), Days: 1},
			"calendars reach only 60 days ahead":  {Start: inDays(61)},
		} {
			if _, err := h.list(request, ""); status.Convert(err).Message() != want {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if days := must(h.list(&calendarv1.ListEventsRequest{Days: 1 << 31}, "")).GetDays(); len(days) != 61 || days[60] != "2027-05-09" {
			t.Errorf("the longest span has the days %v, want 61, up to 9 May", days)
		}
	})
}

// Santiago's clocks change at midnight, so one of its days has none and another has its last hour twice.
func TestEveryDayOfAYearHasItsOwnEventsOnce(t *testing.T) {
	for _, zone := range []string{"America/New_York", "America/Santiago"} {
		inHousehold(t, func(h *household) {
			h.location = must(time.LoadLocation(zone))
			h.set("daily", "SUMMARY:Day DTSTART:20270301 RRULE:FREQ=DAILY", "SUMMARY:Run DTSTART:20270301T070000 RRULE:FREQ=DAILY", "SUMMARY:Bed DTSTART:20270301T233000 RRULE:FREQ=DAILY")
			for day := range 366 {
				noon := time.Date(2027, 3, 11+day, 12, 0, 0, 0, h.location)
				// It is followed only at noon, which spares the test a hundred thousand readings.
				h.follow(false)
				pass(time.Until(noon))
				h.follow(false, published("daily"))
				if got, want := h.seen("", 1), fmt.Sprintf("%s Day|%[1]s 07:00 Run|%[1]s 23:30 Bed", noon.Format("01-02")); got != want {
					t.Fatalf("%s has %s, want %s", zone, got, want)
				}
			}
		})
	}
}
