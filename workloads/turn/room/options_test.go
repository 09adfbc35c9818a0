package room_test

import (
	"slices"
	"testing"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
)

func TestAWakelessZoneTakesOnlyOrdinaryCommandsSaidByThemselves(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.configure(func(s *householdv1.Settings) { s.Wakeless = map[string]string{"kitchen": "act", "bedroom": "shadow"} })
		kitchen, hall, bedroom := r.satellite("kitchen"), r.satellite("hall"), r.satellite("bedroom")
		for _, said := range []struct {
			at   *satellite
			text string
		}{
			{kitchen, "what time is it"}, {kitchen, "he told her to turn off the fan"}, {hall, "turn off the fan"},
			{bedroom, "turn on the lounge lamp"}, {kitchen, "turn off the fan"},
		} {
			said.at.says(said.text)
			time.Sleep(time.Minute)
		}
		kitchen.says("and then she said to me")
		time.Sleep(time.Second)
		kitchen.says("turn on the lounge lamp")
		r.wantActs("kitchen: turn off the fan")
		r.wantNotes("shadowed", "bedroom: turn on the lounge lamp")
	})
}

func TestAWakelessZoneLeavesWhatIsSaidNextDoor(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.configure(func(s *householdv1.Settings) { s.Wakeless = map[string]string{"kitchen": "act"} })
		r.satellite("kitchen").hears(voice("turn off the fan", faint))
		r.satellite("hall").hears(voice("turn off the fan", loud))
		r.wantActs()
	})
}

func TestInShadowModeNothingShowsInTheRoomUnlessTheButtonIsPressed(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		r.configure(func(s *householdv1.Settings) { s.Profile.Shadow = true })
		kitchen := r.satellite("kitchen")
		kitchen.says("Nova, turn off the fan")
		r.wantNotes("shadowed", "kitchen: turn off the fan")
		r.wantNotes("media")
		if state := kitchen.state(); state.sounds > 0 || len(state.turns) > 0 {
			t.Errorf("the satellite was sent %+v", state)
		}
		kitchen.press(satellitev1.TalkState_TALK_STATE_PRESSED)
		kitchen.says("what time is it")
		r.wantActs("kitchen: what time is it")
	})
}

func TestMediaIsDownFromTheWakeWordUntilTheReplyEnds(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		lounge := r.satellite("lounge")
		lounge.says("nobody is talking to it")
		r.wantNotes("media")
		lounge.says("Nova")
		time.Sleep(time.Second)
		lounge.says("what time is it")
		time.Sleep(500 * time.Millisecond)
		r.mu.Lock()
		if last := r.notes[len(r.notes)-1]; lounge.state().sounds != 1 || last == "media up in lounge" {
			t.Errorf("during the reply: %q", r.notes)
		}
		r.mu.Unlock()
		r.wantNotes("media", "down in lounge", "up in lounge")
	})
}

func TestOnlyWordsForNovaThatOutlastTwoReadingsAreSpeculatedOn(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		kitchen := r.satellite("kitchen")
		for _, parts := range [][]string{{"why do the leaves", "go brown"}, {"Nova, why do", "cats purr"}, {"Nova, how far is", "the moon"}} {
			kitchen.says(parts[0])
			time.Sleep(300 * time.Millisecond)
			kitchen.says(parts[1])
			time.Sleep(time.Minute)
		}
		r.wantNotes("speculated", "how far is")
	})
}

func TestTheReplyIsPreparedWhileAnOpenSentenceWaits(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		r.satellite("kitchen").says("Nova, turn off the lights")
		time.Sleep(400 * time.Millisecond)
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.acted) > 0 || !slices.Contains(r.notes, "prepared turn off the lights") {
			t.Errorf("acted on %v, and noted %q", r.acted, r.notes)
		}
	})
}
