package reminder

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	complete = reminderv1.Operation_OPERATION_COMPLETE
	snooze   = reminderv1.Operation_OPERATION_SNOOZE
	remove   = reminderv1.Operation_OPERATION_DELETE
	reopen   = reminderv1.Operation_OPERATION_REOPEN
	shown    = "Jan 2 15:04 MST"
)

var newYork = must(time.LoadLocation("America/New_York"))

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// household runs the service on a real database file, and outlives its restarts.
type household struct {
	*Service
	t        *testing.T
	path     string
	house    latest.Value[*house.House]
	location atomic.Pointer[time.Location]
	stop     func()

	lock sync.Mutex
	// posted holds the ids that the queue has seen, and whether each still waits.
	posted map[string]bool
	said   []string
	// afterPost makes Post fail once it has queued.
	afterPost error
}

// inHousehold begins in New York at noon on Wednesday 10 March 2027, four days before the clocks go forward.
func inHousehold(t *testing.T, test func(*household)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2027, 3, 10, 12, 0, 0, 0, newYork)))
		h := &household{t: t, path: filepath.Join(t.TempDir(), "nova.db"), posted: map[string]bool{}}
		h.location.Store(newYork)
		zones := []*housev1.Zone{{Id: "upstairs", Name: "Upstairs"}, {Id: "bedroom", Name: "Bedroom", Parent: "upstairs"}, {Id: "kitchen", Name: "Kitchen"}}
		h.house.Set(house.New(zones, nil, &housev1.Link{Up: true}))
		h.boot()
		defer func() { h.stop() }()
		test(h)
	})
}

func (h *household) boot() {
	ctx, cancel := context.WithCancel(h.t.Context())
	db := must(store.Open(ctx, h.path))
	service := must(New(ctx, db, Deps{
		Announcer: h, House: &h.house, Location: h.location.Load, Settings: func() v1.ReminderSettings { return v1.ReminderSettings{} },
	}))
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

func (h *household) Post(_ context.Context, notice *announcementv1.Announcement, due time.Time) error {
	h.lock.Lock()
	defer h.lock.Unlock()
	if _, seen := h.posted[notice.GetId()]; !seen {
		said := fmt.Sprintf("%s %s %s", time.Now().In(h.location.Load()).Format(shown), notice.GetZone(), notice.GetText())
		if late := time.Since(due); late >= time.Minute {
			said += " " + late.String() + " late"
		}
		h.posted[notice.GetId()], h.said = true, append(h.said, strings.Join(strings.Fields(said), " "))
	}
	return h.afterPost
}

func (h *household) Acknowledge(_ context.Context, request *announcementv1.AcknowledgeRequest) (*announcementv1.AcknowledgeResponse, error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.posted[request.GetId()] = false
	return &announcementv1.AcknowledgeResponse{}, nil
}

func (h *household) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (h *household) until(reading string) {
	h.wait(time.Until(must(time.ParseInLocation("2006-01-02T15:04", reading, h.location.Load()))))
}

func (h *household) add(text, zone, start, rule string) string {
	return must(h.CreateReminder(h.t.Context(), &reminderv1.CreateReminderRequest{Text: text, Zone: zone, Start: start, Rule: rule})).GetReminder().GetId()
}

func (h *household) change(operation reminderv1.Operation, id string) {
	h.t.Helper()
	response := must(h.ChangeReminders(h.t.Context(), &reminderv1.ChangeRemindersRequest{Operation: operation, Selector: &reminderv1.Selector{Id: id}}))
	if len(response.GetChanged()) != 1 {
		h.t.Fatalf("%v gave %v, want one change", operation, response)
	}
}

// heard returns what was said since it was last called.
func (h *household) heard() (said []string) {
	synctest.Wait()
	h.lock.Lock()
	defer h.lock.Unlock()
	said, h.said = h.said, nil
	return said
}

func (h *household) want(got []string, want ...string) {
	h.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		h.t.Errorf("(-want +got):\n%s", diff)
	}
}

func (h *household) describe(r *reminderv1.Reminder) string {
	at := r.GetAt().AsTime().In(h.location.Load()).Format(shown)
	return strings.Join(strings.Fields(fmt.Sprint(r.GetText(), " ", r.GetState().String()[len("STATE_"):], " ", at, " ", r.GetZone(), " ", r.GetRepeats())), " ")
}

func (h *household) list(selector *reminderv1.Selector) (all []string) {
	for _, r := range must(h.ListReminders(h.t.Context(), &reminderv1.ListRemindersRequest{Selector: selector, WithDone: true})).GetReminders() {
		all = append(all, h.describe(r))
	}
	return all
}
