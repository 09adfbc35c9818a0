package events_test

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/workloads/home/events"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type rig struct {
	*events.Log
	t         *testing.T
	db        *sql.DB
	journal   *journal.Journal
	retention time.Duration
	restored  time.Time
	stop      func()
}

func inBubble(t *testing.T, retention time.Duration, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, db: must(store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))), retention: retention}
		defer r.db.Close()
		r.journal = must(journal.Open(t.Context(), r.db))
		r.open()
		r.run()
		defer func() { r.stop() }()
		test(t, r)
	})
}

func (r *rig) open() {
	view := &latest.Value[*house.House]{}
	view.Set(house.New(nil, []*housev1.Device{{Id: "fan", Capabilities: []*housev1.Capability{{Name: "mode", Choices: []string{"quiet"}}}}}, &housev1.Link{Up: true}))
	r.Log = must(events.Open(r.t.Context(), r.db, events.Deps{Journal: r.journal, House: view, Restored: r.restored, Retention: func() time.Duration { return r.retention }}))
}

func (r *rig) run() {
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = r.Run(ctx) })
	r.stop = func() { cancel(); running.Wait() }
	time.Sleep(time.Second)
}

func (r *rig) act(id, principal string, outcomes ...*housev1.Outcome) {
	entry := journal.Entry{
		Request: &housev1.ExecuteRequest{RequestId: id, Principal: principal}, Grounds: []byte("{}"),
		Response: &housev1.ExecuteResponse{AuthorizedAt: timestamppb.Now(), Outcomes: outcomes},
	}
	for _, entry.Settled = range []bool{false, true} {
		if err := r.journal.Write(r.t.Context(), entry); err != nil {
			r.t.Fatal(err)
		}
	}
}

func (r *rig) alert(id string) {
	r.Publish(&eventv1.Event{Type: eventv1.AlertRaised, Data: &eventv1.Data{Of: &eventv1.Data_Alert{Alert: &eventv1.Alert{Id: id}}}})
}

func (r *rig) list(request *eventv1.ListLogRequest) (*eventv1.ListLogResponse, error) {
	time.Sleep(time.Second)
	return (&events.Service{Log: r.Log}).ListLog(r.t.Context(), request)
}

func told(all []*eventv1.Event) string {
	var words []string
	for _, event := range all {
		words = append(words, event.GetType()+":"+event.GetData().GetAction().GetRequestId()+event.GetData().GetAlert().GetId())
	}
	return strings.Join(words, " ")
}

func (r *rig) want(after uint64, want string) {
	r.t.Helper()
	if got := told(must(r.list(&eventv1.ListLogRequest{After: after})).GetEvents()); got != want {
		r.t.Errorf("got %s, want %s", got, want)
	}
}

func TestEventsKeepTheirOrderAndNoActionIsLostWhileTheLogIsDown(t *testing.T) {
	inBubble(t, 0, func(_ *testing.T, r *rig) {
		start := r.Newest()
		r.alert("a")
		time.Sleep(time.Millisecond)
		r.act("one", "sam")
		r.act("ducked", house.DuckingPrincipal)
		time.Sleep(time.Millisecond)
		r.alert("b")
		r.stop()
		r.act("two", "sam")
		time.Sleep(time.Millisecond)
		r.open()
		r.run()
		r.want(start, "alert.raised:a action.finished:one alert.raised:b action.finished:two nova.started:")
	})
}

func TestPublishingNeverWaitsAndAnOverflowIsTold(t *testing.T) {
	inBubble(t, 0, func(t *testing.T, r *rig) {
		busy := must(r.db.Conn(t.Context()))
		for i := range 5000 {
			r.alert(fmt.Sprint(i))
		}
		busy.Close()
		lost := must(r.list(&eventv1.ListLogRequest{Types: []string{eventv1.DeviceChanged}})).GetEvents()
		if told(lost) != "events.lost:" || lost[0].GetId() != r.Newest() {
			t.Errorf("got %v, want one events.lost, at the end", lost)
		}
		var synchronous int
		if err := r.db.QueryRowContext(t.Context(), `PRAGMA synchronous`).Scan(&synchronous); err != nil || synchronous != 2 {
			t.Errorf("the journal's commits are left at synchronous = %d (%v), want 2", synchronous, err)
		}
	})
}

func TestOnlyADevicesOwnChoicesAreKeptAsText(t *testing.T) {
	inBubble(t, 0, func(t *testing.T, r *rig) {
		r.act("one", "sam",
			&housev1.Outcome{Device: "fan", Capability: "mode", Wanted: house.Text("quiet")},
			&housev1.Outcome{Device: "fan", Capability: "mode", Wanted: house.Text("my words")},
			&housev1.Outcome{Device: "list", Capability: "add", Wanted: house.Text("my words"), After: house.Text("my words")})
		if got := must(r.list(&eventv1.ListLogRequest{})).String(); !strings.Contains(got, "quiet") || strings.Contains(got, "my words") {
			t.Errorf("got %s, want the choice and no other text", got)
		}
	})
}

func TestAGapIsRefusedToAClientAndMarkedForASink(t *testing.T) {
	for retention, window := range map[time.Duration]time.Duration{0: events.Window, 90 * 24 * time.Hour: events.Window, 24 * time.Hour: 24 * time.Hour} {
		inBubble(t, retention, func(t *testing.T, r *rig) {
			start := must(r.Position(t.Context(), "sink"))
			r.alert("old")
			time.Sleep(window - 2*time.Hour)
			r.want(start, "alert.raised:old")
			caughtUp := r.Newest()
			r.alert("new")
			time.Sleep(4 * time.Hour)

			r.want(caughtUp, "alert.raised:new")
			r.want(0, "alert.raised:new")
			for after, words := range map[uint64]string{start: "too old", r.Newest() + 1: "no event", 1 << 63: "no event"} {
				if _, err := r.list(&eventv1.ListLogRequest{After: after}); err == nil || problem.Of(err) != problem.EventsExpired || !strings.Contains(err.Error(), words) {
					t.Errorf("after %d gave %v, want EVENTS_EXPIRED with %q", after, err, words)
				}
			}
			gap := must(r.Next(t.Context(), must(r.Position(t.Context(), "sink"))))
			if got := told(slices.Concat(gap, must(r.Next(t.Context(), gap[0].GetId())))); got != "events.lost: alert.raised:new" {
				t.Errorf("the sink got %s, want the gap and then what is kept", got)
			}
		})
	}
}

func TestARestoreSendsNoOldEventAndARestartLosesNone(t *testing.T) {
	inBubble(t, 0, func(t *testing.T, r *rig) {
		must(r.Position(t.Context(), "sink"))
		restart := func(restored bool) string {
			r.stop()
			if time.Sleep(time.Hour); restored {
				r.restored = time.Now()
			}
			r.open()
			r.run()
			return told(must(r.Next(t.Context(), must(r.Position(t.Context(), "sink")))))
		}
		r.alert("old")
		if got := restart(true); got != "events.lost: nova.started:" {
			t.Errorf("after a restore the sink got %s, want the gap and no old alert", got)
		}
		r.alert("new")
		if got := restart(false); got != "events.lost: nova.started: alert.raised:new nova.started:" {
			t.Errorf("after a later restart the sink got %s, want all that waited", got)
		}
	})
}

func TestPagesFollowOneAnotherWhileEventsCome(t *testing.T) {
	inBubble(t, 0, func(t *testing.T, r *rig) {
		for _, id := range []string{"a", "b", "c"} {
			r.alert(id)
			r.act(id, "sam")
		}
		request := &eventv1.ListLogRequest{Types: []string{"alert.*"}, PageSize: 2}
		first := must(r.list(request))
		r.alert("d")
		request.PageToken = first.GetNextPageToken()
		last := must(r.list(request))
		if got := told(slices.Concat(first.GetEvents(), last.GetEvents())); got != "alert.raised:a alert.raised:b alert.raised:c alert.raised:d" || last.GetNextPageToken() != "" {
			t.Errorf("got %s and the token %q, want the four alerts and no more", got, last.GetNextPageToken())
		}
		if _, err := r.list(&eventv1.ListLogRequest{Types: []string{"alerts"}}); problem.Of(err) != problem.InvalidArgument {
			t.Errorf("a misspelt type gave %v", err)
		}
	})
}

func TestAPurgeTakesTheNameAndRepeatsNoEvent(t *testing.T) {
	inBubble(t, 0, func(t *testing.T, r *rig) {
		r.act("forgotten", "sam")
		time.Sleep(events.Window + 2*time.Hour)
		r.act("own", "sam with token Phone")
		r.act("approved", "voice of kit", &housev1.Outcome{ApprovedBy: "sam at panel hall"})
		must(r.journal.PurgeRequests(t.Context(), "sam", nil))
		r.Publish(&eventv1.Event{Type: eventv1.ApprovalApproved, Data: &eventv1.Data{Of: &eventv1.Data_Approval{Approval: &eventv1.Approval{Principal: "sam"}}}})
		r.act("late", "sam")
		must(r.Purge(t.Context(), "sam", nil))
		must(r.journal.PurgeRequests(t.Context(), "sam", nil))
		listed := must(r.list(&eventv1.ListLogRequest{}))
		if got := listed.String(); strings.Contains(got, "sam") || !strings.Contains(got, "voice of kit") || strings.Contains(got, "forgotten") || len(listed.GetEvents()) != 4 {
			t.Errorf("got %s, want four events, with kit and without sam", got)
		}
	})
}
