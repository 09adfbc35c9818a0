package room_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/workloads/turn/room"
	"nova.home.arpa/nova/workloads/turn/words"
)

var kitchenMuted = &householdv1.Muted{Zones: []string{"kitchen"}, Satellites: []string{"kitchen"}, Panels: []string{"fridge"}}

func (r *rig) mute(muted *householdv1.Muted) {
	r.configure(func(settings *householdv1.Settings) { settings.Muted = muted })
	synctest.Wait()
}

func TestNoSoundFromAMutedPlaceReachesTheRecogniser(t *testing.T) {
	for name, peer := range map[string]room.Peer{
		"a satellite that sends all the same": {Name: "kitchen", Zone: "kitchen", Declared: true},
		"a page that shows the zone":          {Name: "page", Zone: "kitchen", Principal: "sam"},
		"the zone's panel, showing another":   {Name: "page", Zone: "hall", Panel: "fridge", Principal: "panel fridge"},
	} {
		inRooms(t, func(t *testing.T, r *rig) {
			r.mute(kitchenMuted)
			s := r.connect(peer)
			s.says("Nova, turn off the fan")
			s.press(satellitev1.TalkState_TALK_STATE_PRESSED)
			s.says("lights on")
			r.wantActs()
			if turns := s.state().turns; r.decodes > 0 || len(turns) != 1 || turns[0].GetReply() != words.Muted {
				t.Errorf("%s: got %d decodes and %v, want none, and the press turned away", name, r.decodes, turns)
			}
			r.satellite("lounge").says("Nova, what time is it")
			r.wantActs("lounge: what time is it")
			r.mute(nil)
			s.says("Nova, turn off the fan")
			r.wantActs("lounge: what time is it", peer.Zone+": turn off the fan")
		})
	}
}

func TestAMuteForgetsASentenceThatWasUnderWay(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.satellite("kitchen").says("Nova, turn off the lights")
		r.mute(kitchenMuted)
		r.mute(nil)
		r.wantActs()
	})
}

func TestATurnThatHasBegunIsStillAnsweredAloud(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		r.think = 2 * time.Second
		kitchen := r.satellite("kitchen")
		kitchen.says("Nova, turn off the fan")
		time.Sleep(time.Second)
		r.mute(kitchenMuted)
		if r.wantActs("kitchen: turn off the fan"); kitchen.state().sounds != 1 {
			t.Errorf("it played %d sounds, want the reply", kitchen.state().sounds)
		}
	})
}

func TestASatelliteCountsAsMutedOnlyByItsWordAndItsSilence(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		kitchen := r.satellite("kitchen")
		kitchen.reports(satellitev1.Capture_CAPTURE_OPEN, "")
		w := r.watch(func(s *presencev1.Source) string {
			return states(s) + " " + microphones(s) + " " + strings.TrimPrefix(s.GetMuting().String(), "MUTING_")
		})
		kitchen.says("nice weather today")
		w.after(time.Second, "IDLE LIVE UNSPECIFIED")
		r.mute(kitchenMuted)
		w.after(0, "IDLE LIVE IGNORED")
		kitchen.reports(satellitev1.Capture_CAPTURE_MUTED, "")
		w.after(0, "MUTED CLOSED CLOSED")
		kitchen.says("nice weather today")
		w.after(0, "IDLE LIVE IGNORED")
	})
}

func TestAnAlarmSoundsInEveryRoomMutedOrNotUntilItIsStopped(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		r.mute(kitchenMuted)
		kitchen, lounge, done := r.connect(room.Peer{Name: "kitchen", Zone: "kitchen", Declared: true}), r.satellite("lounge"), make(chan bool, 1)
		go func() {
			done <- r.hub.Announce(t.Context(), &announcementv1.Announcement{Text: "Smoke detected.", Rings: true, Alarm: true})
		}()
		time.Sleep(30 * time.Second)
		if kitchen.state().sounds < 6 || lounge.state().sounds < 6 || len(done) > 0 {
			t.Fatalf("it made %d sounds in the muted room and %d in the other", kitchen.state().sounds, lounge.state().sounds)
		}
		lounge.says("Nova, turn off the fan")
		if r.wantActs("lounge: turn off the fan"); len(done) > 0 {
			t.Fatal("a request hushed it")
		}
		lounge.says("Nova, stop.")
		if r.wantActs("lounge: turn off the fan"); len(done) == 0 {
			t.Error("it sounds on")
		}
	})
}
