package timer

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"google.golang.org/protobuf/types/known/durationpb"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/store"
)

type said struct {
	*announcementv1.Announcement
	at, due time.Time
}

// household runs the service on a real database file, and outlives its restarts.
type household struct {
	*Service
	t     *testing.T
	path  string
	house latest.Value[*house.House]
	stop  func()
	// restored is given to the next boot.
	restored time.Time

	lock      sync.Mutex
	location  *time.Location
	said      []said
	postError error
	executed  []*housev1.ExecuteRequest
	gate      func() (*housev1.ExecuteResponse, error)
}

func inHousehold(t *testing.T, test func(*testing.T, *household)) {
	synctest.Test(t, func(t *testing.T) {
		h := &household{t: t, path: filepath.Join(t.TempDir(), "nova.db"), location: time.UTC}
		h.gateGives(&housev1.Outcome{Verdict: housev1.Verdict_VERDICT_VERIFIED})
		h.setLink(true)
		h.boot()
		defer func() { h.stop() }()
		test(t, h)
	})
}

func (h *household) boot() {
	ctx, cancel := context.WithCancel(h.t.Context())
	db := must(store.Open(ctx, h.path))
	service := must(New(ctx, db, Deps{Announcer: h, Execute: h.execute, House: &h.house, Restored: h.restored, Location: func() *time.Location {
		h.lock.Lock()
		defer h.lock.Unlock()
		return h.location
	}}))
	done := make(chan error)
	go func() { done <- service.Run(ctx) }()
	h.Service, h.stop = service, func() {
		cancel()
		if err := <-done; err != nil {
			h.t.Error(err)
		}
		db.Close()
	}
}

func (h *household) downFor(d time.Duration) {
	h.stop()
	time.Sleep(d)
	h.boot()
	synctest.Wait()
}

func (h *household) locked(change func()) {
	h.lock.Lock()
	defer h.lock.Unlock()
	change()
}

func (h *household) setLink(up bool) {
	zones := []*housev1.Zone{{Id: "upstairs"}, {Id: "bedroom", Parent: "upstairs"}, {Id: "kitchen"}}
	h.house.Set(house.New(zones, nil, &housev1.Link{Up: up}))
}

func (h *household) gateGives(outcomes ...*housev1.Outcome) {
	h.locked(func() {
		h.gate = func() (*housev1.ExecuteResponse, error) { return &housev1.ExecuteResponse{Outcomes: outcomes}, nil }
	})
}

func (h *household) execute(_ context.Context, request *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error) {
	h.lock.Lock()
	h.executed = append(h.executed, request)
	gate := h.gate
	h.lock.Unlock()
	return gate()
}

func (h *household) Post(_ context.Context, notice *announcementv1.Announcement, due time.Time) error {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.postError == nil {
		h.said = append(h.said, said{notice, time.Now(), due})
	}
	return h.postError
}

// after lets time pass, and returns all that has been announced.
func (h *household) after(d time.Duration) (all []said) {
	time.Sleep(d)
	synctest.Wait()
	h.locked(func() { all = slices.Clone(h.said) })
	return all
}

func (h *household) requests() (all []*housev1.ExecuteRequest) {
	h.locked(func() { all = slices.Clone(h.executed) })
	return all
}

func (h *household) countdown(name, zone string, length time.Duration) *timerv1.Timer {
	return must(h.StartTimer(h.t.Context(), &timerv1.StartTimerRequest{Name: name, Zone: zone, Duration: durationpb.New(length)})).GetTimer()
}

func (h *household) change(operation timerv1.Operation, amount time.Duration) {
	must(h.ChangeTimers(h.t.Context(), &timerv1.ChangeTimersRequest{Operation: operation, Amount: durationpb.New(amount)}))
}

func (h *household) list() []*timerv1.Timer {
	return must(h.ListTimers(h.t.Context(), &timerv1.ListTimersRequest{})).GetTimers()
}

func only[T any](t *testing.T, all []T) T {
	t.Helper()
	if len(all) != 1 {
		t.Fatalf("got %v, want exactly one", all)
	}
	return all[0]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
