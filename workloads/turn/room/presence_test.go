package room_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/workloads/turn/room"
)

// watcher keeps each change in one aspect of the only source, as home would be told of it.
type watcher struct {
	t    *testing.T
	mu   sync.Mutex
	seen []string
}

func (r *rig) watch(aspect func(*presencev1.Source) string) *watcher {
	w, last := &watcher{t: r.t}, ""
	go func() {
		for sources := range r.hub.Presence(r.t.Context()) {
			now := "absent"
			if len(sources) > 0 {
				now = aspect(sources[0])
			}
			w.mu.Lock()
			if now != last {
				w.seen, last = append(w.seen, now), now
			}
			w.mu.Unlock()
		}
	}()
	synctest.Wait()
	return w
}

func states(s *presencev1.Source) string { return strings.TrimPrefix(s.GetState().String(), "STATE_") }

func microphones(s *presencev1.Source) string {
	return strings.TrimPrefix(s.GetMicrophone().String(), "MICROPHONE_")
}

// after waits, and checks the changes since it was last called.
func (w *watcher) after(wait time.Duration, want ...string) {
	w.t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.seen, want) {
		w.t.Fatalf("got %q, want %q", w.seen, want)
	}
	w.seen = nil
}

func (s *satellite) reports(capture satellitev1.Capture, problem string) {
	s.up <- &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Devices{Devices: &satellitev1.Devices{Capture: capture, Problem: problem}}}
	synctest.Wait()
}

func TestAQuestionNeedsYouUntilItsAnswerIsNoLongerExpected(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.reply, r.think = "Which one?", time.Second
		kitchen := r.satellite("kitchen")
		w := r.watch(states)
		kitchen.says("Nova, turn off the fan")
		time.Sleep(5 * time.Second)
		synctest.Wait()
		// Idle may show for an instant as the reply ends.
		w.seen = slices.DeleteFunc(w.seen, func(state string) bool { return state == "IDLE" })
		w.after(0, "LISTENING", "THINKING", "SPEAKING", "NEEDS_YOU")
		w.after(10*time.Second, "IDLE")
		kitchen.disconnect()
		w.after(0, "absent")
	})
}

func TestARingNeedsYouThroughItsPauses(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		kitchen := r.satellite("kitchen")
		w := r.watch(func(s *presencev1.Source) string { return s.GetReason() })
		go r.hub.Announce(t.Context(), &announcementv1.Announcement{Zone: "kitchen", Text: "Your timer is done.", Rings: true})
		w.after(time.Minute, "a timer or an alarm is ringing")
		kitchen.cancel()
		w.after(time.Second, "")
	})
}

func TestASatellitesMicrophoneIsAsItSaysUnlessItsSoundSaysOtherwise(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		kitchen := r.satellite("kitchen")
		w := r.watch(func(s *presencev1.Source) string { return states(s) + " " + microphones(s) })
		w.after(0, "IDLE UNCONFIRMED")
		kitchen.reports(satellitev1.Capture_CAPTURE_OPEN, "")
		w.after(time.Minute, "IDLE LIVE")
		kitchen.reports(satellitev1.Capture_CAPTURE_CLOSED, "plug it in")
		w.after(0, "ERROR CLOSED")
		kitchen.reports(satellitev1.Capture_CAPTURE_MUTED, "")
		w.after(0, "MUTED CLOSED")
		kitchen.says("nice weather today")
		w.after(0, "IDLE LIVE")
		w.after(5*time.Second, "MUTED CLOSED")
	})
}

func TestASatelliteIsInErrorWhileNovaCannotHear(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.satellite("kitchen").reports(satellitev1.Capture_CAPTURE_OPEN, "")
		w := r.watch(func(s *presencev1.Source) string { return states(s) + " " + microphones(s) })
		r.hub.SetDeaf(true)
		w.after(0, "IDLE LIVE", "ERROR LIVE")
		r.hub.SetDeaf(false)
		w.after(0, "IDLE LIVE")
	})
}

func TestAPageCannotSetTheLiveMarkOrAStateByItsWord(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		page := r.connect(room.Peer{Name: "page", Zone: "hall", Principal: "sam"})
		w := r.watch(func(s *presencev1.Source) string { return states(s) + " " + microphones(s) })
		page.reports(satellitev1.Capture_CAPTURE_MUTED, "all is lost")
		w.after(0, "absent")
		page.reports(satellitev1.Capture_CAPTURE_OPEN, "")
		w.after(time.Minute, "IDLE UNCONFIRMED")
		page.says("nice weather")
		page.reports(satellitev1.Capture_CAPTURE_CLOSED, "")
		w.after(0, "IDLE LIVE")
		w.after(5*time.Second, "absent")
	})
}

func TestAStalledReaderOfPresenceDelaysNoCommand(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		go func() {
			for range r.hub.Presence(t.Context()) {
				<-t.Context().Done()
			}
		}()
		said := r.satellite("kitchen").says("Nova, turn off the fan")
		if wait := r.wantActs("kitchen: turn off the fan")[0].at.Sub(said); wait > 400*time.Millisecond {
			t.Errorf("it acted %v after the words", wait)
		}
	})
}
