package announcement

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	"nova.home.arpa/nova/workloads/home/store"
)

func open(t *testing.T, dir string) (*Service, *sql.DB) {
	t.Helper()
	db, err := store.Open(t.Context(), filepath.Join(dir, "nova.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	service, err := New(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	return service, db
}

type subscriber struct {
	grpc.ServerStream
	ctx       context.Context
	got       []*announcementv1.Announcement
	withdrawn []string
}

func (s *subscriber) Context() context.Context { return s.ctx }

func (s *subscriber) Send(response *announcementv1.WatchResponse) error {
	if id := response.GetWithdrawn(); id != "" {
		s.withdrawn = append(s.withdrawn, id)
	} else {
		s.got = append(s.got, response.GetAnnouncement())
	}
	return nil
}

// watch subscribes for as long as the steps take, and returns what arrived.
func watch(t *testing.T, service *Service, steps ...func()) []*announcementv1.Announcement {
	ctx, cancel := context.WithCancel(t.Context())
	stream := &subscriber{ctx: ctx}
	done := make(chan error)
	go func() { done <- service.Watch(&announcementv1.WatchRequest{}, stream) }()
	synctest.Wait()
	for _, step := range steps {
		step()
		synctest.Wait()
	}
	cancel()
	if err := <-done; status.Code(err) != codes.Canceled {
		t.Errorf("watch ended with %v, want Canceled", err)
	}
	return stream.got
}

func post(t *testing.T, service *Service, id string, due time.Time) {
	t.Helper()
	if err := service.Post(t.Context(), &announcementv1.Announcement{Id: id, Zone: "kitchen", Text: "Your tea timer is done.", Rings: true}, due); err != nil {
		t.Fatal(err)
	}
}

func announce(t *testing.T, service *Service, requestID, zone, text string) codes.Code {
	_, err := service.Announce(t.Context(), &announcementv1.AnnounceRequest{RequestId: requestID, Zone: zone, Text: text})
	return status.Code(err)
}

func TestAnnouncementComesAgainUntilAcknowledged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		service, db := open(t, dir)
		got := watch(t, service, func() { post(t, service, "a", time.Now()) }, func() { post(t, service, "b", time.Now()) })
		if len(got) != 2 || got[0].GetId() != "a" || got[1].GetText() != "Your tea timer is done." {
			t.Fatalf("got %v, want a and b once each, on time", got)
		}
		if _, err := service.Acknowledge(t.Context(), &announcementv1.AcknowledgeRequest{Id: "a"}); err != nil {
			t.Fatal(err)
		}

		db.Close()
		service, _ = open(t, dir)
		post(t, service, "a", time.Now())
		if got := watch(t, service); len(got) != 1 || got[0].GetId() != "b" {
			t.Errorf("after a restart got %v, want only b", got)
		}
	})
}

func TestLateAnnouncementSaysSo(t *testing.T) {
	for _, c := range []struct {
		late  time.Duration
		tail  string
		rings bool
	}{
		{59 * time.Second, "", true},
		{time.Minute, " That was a minute ago.", true},
		{12 * time.Minute, " That was 12 minutes ago.", true},
		{3 * time.Hour, " That was 3 hours ago.", false},
		{70 * time.Hour, " That was 3 days ago.", false},
	} {
		synctest.Test(t, func(t *testing.T) {
			service, _ := open(t, t.TempDir())
			post(t, service, "a", time.Now().Add(30*time.Second-c.late))
			time.Sleep(30 * time.Second)
			got := watch(t, service)[0]
			if got.GetText() != "Your tea timer is done."+c.tail || got.GetRings() != c.rings || got.GetLate().AsDuration() != c.late {
				t.Errorf("got %v, want %+v", got, c)
			}
		})
	}
}

func TestMessageGoesOnceToEachRoomAndGoesStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, _ := open(t, t.TempDir())
		for _, zone := range []string{"study", "attic", "study"} {
			announce(t, service, "one", zone, " Dinner is ready ")
		}
		time.Sleep(5 * time.Minute)
		if got := watch(t, service); len(got) != 2 || got[1].GetZone() != "attic" || got[1].GetRings() || got[1].GetText() != "Dinner is ready. That was 5 minutes ago." {
			t.Errorf("got %v, want one late message for each of two rooms", got)
		}
		time.Sleep(messageLifetime)
		if got := watch(t, service); len(got) > 0 {
			t.Errorf("got %v, want nothing", got)
		}
	})
}

func TestQueueIsBoundedAndMessagesLeaveRoomForTimers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, _ := open(t, t.TempDir())
		for _, text := range []string{" ", strings.Repeat("é", maxCharacters+1)} {
			if code := announce(t, service, "", "", text); code != codes.InvalidArgument {
				t.Errorf("%d bytes got %v, want InvalidArgument", len(text), code)
			}
		}
		for range maxWaitingMessages {
			announce(t, service, "", "", "Hello")
		}
		if code := announce(t, service, "", "", "Hello"); code != codes.ResourceExhausted {
			t.Errorf("one message too many got %v, want ResourceExhausted", code)
		}
		for i := range maxWaiting {
			post(t, service, fmt.Sprint(i), time.Now())
		}
		if got := watch(t, service); len(got) != maxWaiting || got[0].GetId() != "0" {
			t.Errorf("got %d from %v on, want the newest %d", len(got), got[0], maxWaiting)
		}
	})
}

func TestAStreamHearsThatAnAnnouncementHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, _ := open(t, t.TempDir())
		post(t, service, "a", time.Now())
		post(t, service, "b", time.Now())
		stream := &subscriber{ctx: t.Context()}
		go func() { _ = service.Watch(&announcementv1.WatchRequest{WithWithdrawals: true}, stream) }()
		synctest.Wait()
		if _, err := service.Acknowledge(t.Context(), &announcementv1.AcknowledgeRequest{Id: "a"}); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		if len(stream.got) != 2 || fmt.Sprint(stream.withdrawn) != "[a]" {
			t.Errorf("got %v and the withdrawal of %v, want both once, and a withdrawn", stream.got, stream.withdrawn)
		}
	})
}

func TestWhatWasDueBeforeARestoreIsNotAnnounced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, _ := open(t, t.TempDir())
		post(t, service, "waiting", time.Now())
		time.Sleep(time.Hour)
		if err := service.Forgo(t.Context(), time.Now()); err != nil {
			t.Fatal(err)
		}
		post(t, service, "missed", time.Now().Add(-time.Minute))
		post(t, service, "new", time.Now())
		if got := watch(t, service); len(got) != 1 || got[0].GetId() != "new" {
			t.Errorf("got %v, want only the new one", got)
		}
	})
}
