package room_test

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// replyDelay is from the end of a closed sentence until its reply reaches a microphone.
const replyDelay = 320 * time.Millisecond

func TestAGarbledEchoIsNoFollowUp(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.reply = "Tomorrow begins with fog"
		kitchen := r.satellite("kitchen")
		kitchen.says("Nova, what time is it")
		kitchen.hears(slices.Concat(quiet(replyDelay), voice("Tomorrow/turn begins/off with/the fog/fan", faint)))
		r.wantActs("kitchen: what time is it")
	})
}

func TestAnEchoOnceKnownIsNotRecognisedAgain(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		r.reply = longReply
		kitchen, hall := r.satellite("kitchen"), r.satellite("hall")
		var acts []string
		for range 2 {
			r.decodes = 0
			kitchen.says("Nova, what time is it")
			for _, s := range []*satellite{kitchen, hall} {
				s.hears(slices.Concat(quiet(replyDelay), voice(longReply, faint)))
			}
			acts = append(acts, "kitchen: what time is it")
			r.wantActs(acts...)
		}
		if r.decodes != 1 {
			t.Errorf("the second exchange took %d decodes, want only the request's", r.decodes)
		}
	})
}

func TestStopIsHeardOverAnEchoAndIsNoRequest(t *testing.T) {
	for _, text := range []string{"Stop.", "Nova, stop."} {
		inRooms(t, func(t *testing.T, r *rig) {
			r.reply = longReply
			kitchen := r.satellite("kitchen")
			kitchen.says("Nova, what time is it")
			time.Sleep(kitchen.hears(slices.Concat(quiet(replyDelay), voice(strings.Join(strings.Fields(longReply)[:9], " "), faint))))
			ended := kitchen.says(text)
			kitchen.hears(voice("with light", faint))
			r.wantActs("kitchen: what time is it")
			if stopped := kitchen.state().stopped; stopped.IsZero() || stopped.Sub(ended) > 300*time.Millisecond {
				t.Errorf("%q stopped the reply after %v on the simulated clock", text, stopped.Sub(ended))
			}
		})
	}
}

func TestARequestInNovasOwnWordsIsNotTakenForAStop(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.reply = "The pasta timer has five minutes left. " + longReply
		kitchen := r.satellite("kitchen")
		kitchen.says("Nova, how long is left")
		time.Sleep(2 * time.Second)
		kitchen.says("Nova, cancel the pasta timer")
		r.wantActs("kitchen: how long is left", "kitchen: cancel the pasta timer")
	})
}

func TestAFollowUpIsTakenWhereTheReplyCannotBeHeard(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		kitchen, bedroom := r.satellite("kitchen"), r.satellite("bedroom")
		bedroom.says("Nova, what time is it")
		time.Sleep(2 * time.Second)
		r.reply = longReply
		kitchen.says("Nova, how long is left")
		time.Sleep(2 * time.Second)
		bedroom.hears(slices.Concat(quiet(400*time.Millisecond), voice("Turn off the fan", loud)))
		r.wantActs("bedroom: what time is it", "kitchen: how long is left", "bedroom: turn off the fan")
	})
}
