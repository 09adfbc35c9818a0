package room_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/workloads/turn/room"
)

const (
	television = "The weather turns colder from the north tonight. Drivers should expect ice on higher roads. Next we visit a village that bakes its own bread. "
	longReply  = "Tomorrow begins with fog along the coast, clearing by noon, with light winds, a high of twelve and showers arriving after dark."
)

func quiet(d time.Duration) (frames [][]byte) {
	return slices.Repeat([][]byte{frameOf(noiseLevel, "")}, int(d/(20*time.Millisecond)))
}

func TestEachKindOfSentenceEndsAfterItsOwnSilence(t *testing.T) {
	for text, want := range map[string]time.Duration{"what time is it": 250 * time.Millisecond, "turn off the lights": 600 * time.Millisecond, "set the bedroom light to": 3500 * time.Millisecond} {
		inRooms(t, func(t *testing.T, r *rig) {
			ended := r.satellite("kitchen").says("Nova, " + text)
			if waited := r.wantActs("kitchen: " + text)[0].at.Sub(ended); waited < want || waited > want+100*time.Millisecond {
				t.Errorf("%q ended after %v on the simulated clock, want %v", text, waited, want)
			}
		})
	}
}

func TestAPauseDoesNotCutASentence(t *testing.T) {
	for _, test := range []struct {
		first  string
		pause  time.Duration
		second string
		want   string
	}{
		{"Nova, set the bedroom light to", 1200 * time.Millisecond, "forty percent", "set the bedroom light to forty percent"},
		{"Nova, turn off the lights", 450 * time.Millisecond, "in the study", "turn off the lights in the study"},
		{"Nova, turn off the lights~", 1100 * time.Millisecond, "in the study", "turn off the lights in the study"},
		{"Hey Nova.", 3 * time.Second, "What time is it?", "what time is it"},
		{"Nova", 140 * time.Millisecond, "what time is it", "what time is it"},
		{"Turn off the fan,", 200 * time.Millisecond, "Nova.", "turn off the fan"},
	} {
		inRooms(t, func(t *testing.T, r *rig) {
			kitchen := r.satellite("kitchen")
			kitchen.says(test.first)
			time.Sleep(test.pause)
			kitchen.says(test.second)
			r.wantActs("kitchen: " + test.want)
			if turns := kitchen.state().turns; len(turns) != 1 {
				t.Errorf("%q made %d turns, want 1", test.want, len(turns))
			}
		})
	}
}

func TestLateWordsRestartATurnOnlyBeforeItActs(t *testing.T) {
	for think, want := range map[time.Duration][]string{
		2 * time.Second: {"kitchen: turn off the lights in the study"},
		0:               {"kitchen: turn off the lights", "kitchen: in the study"},
	} {
		inRooms(t, func(_ *testing.T, r *rig) {
			r.think = think
			kitchen := r.satellite("kitchen")
			kitchen.says("Nova, turn off the lights")
			time.Sleep(900 * time.Millisecond)
			kitchen.says("in the study")
			r.wantActs(want...)
		})
	}
}

func TestARequestThatTheRecogniserLeftOutIsReadAgain(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.stopsAt = "Nova."
		r.satellite("kitchen").hears(slices.Concat(voice("Hey Nova.", loud), quiet(60*time.Millisecond), voice("Turn on the lounge lamp", loud)))
		r.wantActs("kitchen: turn on the lounge lamp")
	})
}

func TestOnlyTheClearestRoomListensAfterALoneWakeWord(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		for name, level := range map[string]float64{"hall": faint, "kitchen": loud} {
			r.satellite(name).hears(slices.Concat(voice("Hey Nova.", level), quiet(time.Second), voice("What time is it?", level)))
		}
		r.wantActs("kitchen: what time is it")
		r.wantNotes("media", "down in kitchen", "up in kitchen")
	})
}

func TestAShortSoundWhileNovaThinksDoesNotRepeatTheRequest(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.think = 3 * time.Second
		kitchen := r.satellite("kitchen")
		kitchen.says("Nova, turn off the fan")
		time.Sleep(time.Second)
		kitchen.hears(voice("hm", loud)[:8])
		r.wantActs("kitchen: turn off the fan")
	})
}

func TestADoubtfulWakeWordCountsOnlyWithAWholeRequest(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.doubtful = true
		kitchen := r.satellite("kitchen")
		for _, text := range []string{"They know me. Come and eat.", "Do not turn off the fan.", "I asked him again, turn off the fan.", "They know me. What time is it?"} {
			kitchen.says(text)
			time.Sleep(20 * time.Second)
		}
		r.wantActs("kitchen: what time is it")
	})
}

func TestTalkThatIsNotForNovaLeavesNoTurn(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		kitchen := r.satellite("kitchen")
		for _, text := range []string{"Turn off the fan.", "I told Nova to turn off the fan.", "Noah, come and eat.", "We went to Nova Scotia.", strings.Repeat(television, 5)} {
			kitchen.says(text)
			time.Sleep(3 * time.Second)
		}
		r.wantActs()
		if state := kitchen.state(); state.sounds+len(state.turns) > 0 {
			t.Errorf("the satellite got %d sounds and %d turns, want none", state.sounds, len(state.turns))
		}
	})
}

func TestARequestIsFoundInTalkThatNeverPauses(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		lounge := r.satellite("lounge")
		ended := time.Now().Add(lounge.hears(voice(television+television+"Nova, turn on the lounge lamp.", loud)))
		lounge.says(television + television)
		if waited := r.wantActs("lounge: turn on the lounge lamp")[0].at.Sub(ended); waited > 3*time.Second {
			t.Errorf("acted %v after the request on the simulated clock", waited)
		}
	})
}

func TestAVoiceAboveATelevisionIsReadByItselfAndEndsWhenItFalls(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		// The recogniser never gets past the television's words.
		r.stopsAt = "bakes"
		lounge := r.satellite("lounge")
		ended := time.Now().Add(lounge.hears(slices.Concat(voice(television+television, faint), voice("Nova, turn on the lounge lamp.", loud))))
		lounge.hears(voice(television, faint))
		if waited := r.wantActs("lounge: turn on the lounge lamp")[0].at.Sub(ended); waited > 1400*time.Millisecond {
			t.Errorf("acted %v after the request on the simulated clock", waited)
		}
	})
}

func TestARequestInACrowdedRoomIsNotCutBeforeItsPlace(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		lounge := r.satellite("lounge")
		lounge.says("Have you seen my keys anywhere?")
		time.Sleep(time.Second)
		lounge.says("Hey Nova turn off the lights in/in thee/ theee/the stu/ dee/study")
		r.wantActs("lounge: turn off the lights in the study")
	})
}

func TestTheClearestCopyAloneIsRecognisedAndAnswered(t *testing.T) {
	for _, lead := range []time.Duration{-150 * time.Millisecond, 80 * time.Millisecond} {
		inRooms(t, func(t *testing.T, r *rig) {
			kitchen, lounge := r.satellite("kitchen"), r.satellite("lounge")
			kitchen.hears(slices.Concat(quiet(400*time.Millisecond-lead), voice("Nova, turn/burn on the lounge/large lamp/lamb", faint)))
			lounge.hears(slices.Concat(quiet(400*time.Millisecond), voice("Nova, turn on the lounge lamp", loud)))
			r.wantActs("lounge: turn on the lounge lamp")
			if loser := kitchen.state(); loser.sounds+len(loser.turns) > 0 || lounge.state().sounds != 1 || r.decodes != 1 {
				t.Errorf("the loser got %+v and the winner %+v after %d decodes, want one of each in all", loser, lounge.state(), r.decodes)
			}
		})
	}
}

func TestTheClearestRoomAnswersAlthoughOnlyAnotherMadeOutTheWakeWord(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		hall, bedroom := r.satellite("hall"), r.satellite("bedroom")
		hall.hears(voice("Nova, what time is it", faint))
		bedroom.hears(voice("Nova,/Oboe what time is it", loud))
		if r.wantActs("bedroom: what time is it"); hall.state().sounds != 0 || bedroom.state().sounds != 1 {
			t.Errorf("the hall got %+v and the bedroom %+v", hall.state(), bedroom.state())
		}
	})
}

func TestTalkElsewhereThatMatchesForAMomentDoesNotDrawTheAnswer(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.satellite("hall").hears(voice("Nova, set the bedroom light to forty percent", faint))
		r.satellite("bedroom").hears(voice("Nova,/Oboe set/sets the/a", loud))
		r.wantActs("hall: set the bedroom light to forty percent")
	})
}

func TestACopyThatHoldsMoreThanTheRequestIsStillACopy(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.satellite("bedroom").hears(voice("Nova, turn off the fan", loud))
		r.satellite("hall").hears(voice("Ice/Nova, higher/turn village/off bread/the north/fan drivers/and weather/thanks colder/again", faint))
		r.wantActs("bedroom: turn off the fan")
	})
}

func TestTwoPeopleInTwoRoomsAreBothServed(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.satellite("hall").hears(voice("Nova, what time is it", faint))
		r.satellite("bedroom").hears(slices.Concat(quiet(300*time.Millisecond), voice("Nova, set the bedroom light to forty percent", loud)))
		r.wantActs("hall: what time is it", "bedroom: set the bedroom light to forty percent")
	})
}

func TestNovaDoesNotAnswerItsOwnQuestionHeardLate(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		r.reply = "Turn off the fan?"
		kitchen := r.satellite("kitchen")
		kitchen.says("Nova, what time is it")
		time.Sleep(3 * time.Second)
		kitchen.says(r.reply)
		time.Sleep(time.Second)
		kitchen.says("Yes.")
		r.wantActs("kitchen: what time is it", "kitchen: yes")
	})
}

func TestAnAnnouncementThatNamesNovaOpensNoTurn(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		const text = "Reminder. Hey Nova, turn off the fan."
		kitchen, lounge := r.satellite("kitchen"), r.satellite("lounge")
		kitchen.hears(slices.Concat(quiet(720*time.Millisecond), voice(text, loud)))
		lounge.hears(slices.Concat(quiet(760*time.Millisecond), voice(text, faint)))
		if !r.hub.Announce(t.Context(), &announcementv1.Announcement{Zone: "kitchen", Text: text}) || lounge.state().sounds > 0 {
			t.Error("want it announced, and in the kitchen alone")
		}
		r.wantActs()
	})
}

func TestAFollowUpNeedsNoWakeWordAndChatterDoesNotExtendIt(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		kitchen, hall := r.satellite("kitchen"), r.satellite("hall")
		kitchen.says("Nova, what time is it")
		time.Sleep(6 * time.Second)
		hall.says("Lights on.")
		for range 3 {
			time.Sleep(4 * time.Second)
			hall.says("Have you seen my keys?")
		}
		time.Sleep(3 * time.Second)
		hall.says("Turn off the fan.")
		r.wantActs("kitchen: what time is it", "hall: lights on")
	})
}

func TestAFaintScrapOfACallNextDoorIsNoFollowUp(t *testing.T) {
	for level, want := range map[float64][]string{
		faint: {"kitchen: what time is it", "bedroom: set the bedroom light to forty percent"},
		loud:  {"kitchen: what time is it", "hall: turn off the fan", "bedroom: set the bedroom light to forty percent"},
	} {
		inRooms(t, func(_ *testing.T, r *rig) {
			kitchen, hall, bedroom := r.satellite("kitchen"), r.satellite("hall"), r.satellite("bedroom")
			kitchen.says("Nova, what time is it")
			time.Sleep(6 * time.Second)
			bedroom.hears(slices.Concat(voice("Nova.", loud/2), quiet(600*time.Millisecond), voice("Set the bedroom light to forty percent", loud/2)))
			hall.hears(slices.Concat(quiet(300*time.Millisecond), voice("Turn off the fan.", level)))
			r.wantActs(want...)
		})
	}
}

func TestOnlyABargeInStopsAReply(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		r.reply = longReply
		lounge := r.satellite("lounge")
		lounge.says("Nova, what time is it")
		time.Sleep(500 * time.Millisecond)
		lounge.says("Mm-hm.")
		time.Sleep(500 * time.Millisecond)
		lounge.says("Drivers should expect ice on higher roads.")
		if !lounge.state().stopped.IsZero() {
			t.Error("a backchannel or cross-talk stopped the reply")
		}
		ended := lounge.says("Stop.")
		lounge.says(television)
		if took := lounge.state().stopped.Sub(ended); took < 0 || took > 500*time.Millisecond {
			t.Errorf("the reply stopped %v after the word on the simulated clock", took)
		}
		lounge.says("Turn off the fan.")
		r.wantActs("lounge: what time is it")
	})
}

func TestATimerRingsUntilItIsStopped(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		done := make(chan bool, 1)
		go func() {
			done <- r.hub.Announce(t.Context(), &announcementv1.Announcement{Zone: "kitchen", Text: "Your pasta timer is done.", Rings: true})
		}()
		// It waits for a loudspeaker.
		time.Sleep(time.Minute)
		kitchen := r.satellite("kitchen")
		time.Sleep(20 * time.Second)
		kitchen.says("Stop.")
		time.Sleep(time.Second)
		rung := kitchen.state().sounds
		r.wantActs()
		if len(done) == 0 || !<-done || rung < 4 || kitchen.state().sounds != rung {
			t.Errorf("it rang %d times before the stop and %d in all", rung, kitchen.state().sounds)
		}
	})
}

func TestATimerThatEndsDuringAQuestionAboutItStillRings(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		kitchen, done := r.satellite("kitchen"), make(chan bool, 1)
		time.AfterFunc(time.Second, func() {
			done <- r.hub.Announce(t.Context(), &announcementv1.Announcement{Zone: "kitchen", Text: "Your timer is done.", Rings: true})
		})
		kitchen.says("Nova, how long is left")
		r.wantActs("kitchen: how long is left")
		if len(done) > 0 || kitchen.state().sounds < 4 {
			t.Fatalf("the ring ended unheard, after %d sounds", kitchen.state().sounds)
		}
		kitchen.says("Stop.")
		if r.wantActs("kitchen: how long is left"); len(done) == 0 {
			t.Error("it rings on")
		}
	})
}

func TestNovaStopEndsARingInAnotherRoom(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		r.satellite("kitchen")
		done := make(chan bool, 1)
		go func() {
			done <- r.hub.Announce(t.Context(), &announcementv1.Announcement{Zone: "kitchen", Text: "Your timer is done.", Rings: true})
		}()
		time.Sleep(10 * time.Second)
		r.satellite("bedroom").says("Nova, stop.")
		if r.wantActs(); len(done) == 0 {
			t.Error("it rings on")
		}
	})
}

func TestTheTalkButtonNeedsNoWakeWordAndHoldsThroughPauses(t *testing.T) {
	inRooms(t, func(_ *testing.T, r *rig) {
		hall := r.satellite("hall")
		hall.press(satellitev1.TalkState_TALK_STATE_HELD)
		hall.says("Turn off the lights")
		time.Sleep(5 * time.Second)
		hall.says("in the study")
		time.Sleep(100 * time.Millisecond)
		hall.press(satellitev1.TalkState_TALK_STATE_RELEASED)
		r.wantActs("hall: turn off the lights in the study")
	})
}

func TestEveryPressEndsInATurnThatSaysWhatWentWrong(t *testing.T) {
	for name, test := range map[string]struct {
		then func(*rig, *satellite)
		want turnv1.Ending
	}{
		"words imagined in noise": {func(_ *rig, s *satellite) {
			s.hears(append(quiet(5*time.Second), frameOf(noiseLevel, "turn off the fan")))
		}, turnv1.Ending_ENDING_SILENT},
		"thanks imagined in noise": {func(_ *rig, s *satellite) {
			s.hears(append(quiet(5*time.Second), frameOf(noiseLevel, "Thanks for watching")))
		}, turnv1.Ending_ENDING_SILENT},
		"no frames at all": {func(*rig, *satellite) {}, turnv1.Ending_ENDING_SILENT},
		"too long":         {func(_ *rig, s *satellite) { s.says(strings.Repeat(television, 5)) }, turnv1.Ending_ENDING_FAILED},
		"a cancel":         {func(_ *rig, s *satellite) { s.says("Turn off"); s.cancel() }, turnv1.Ending_ENDING_CANCELLED},
		"a crashed engine": {func(r *rig, s *satellite) { s.says("Turn off"); close(r.crash) }, turnv1.Ending_ENDING_FAILED},
	} {
		inRooms(t, func(t *testing.T, r *rig) {
			hall := r.satellite("hall")
			hall.press(satellitev1.TalkState_TALK_STATE_PRESSED)
			test.then(r, hall)
			r.wantActs()
			if turns := hall.state().turns; len(turns) != 1 || turns[0].GetTrace().GetEnding() != test.want {
				t.Errorf("%s: got %v, want one turn with %v", name, turns, test.want)
			}
			if test.want == turnv1.Ending_ENDING_SILENT && hall.state().sounds > 0 {
				t.Errorf("%s: Nova spoke", name)
			}
		})
	}
}

func TestASatelliteThatNeverReportsPlaybackGoesIdle(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		hall := r.satellite("hall")
		hall.mute = true
		hall.says("Nova, what time is it")
		time.Sleep(10 * time.Second)
		if presence := hall.state().presence; presence != satellitev1.PresenceState_PRESENCE_STATE_IDLE {
			t.Errorf("it is %v, want idle", presence)
		}
		hall.says("Nova, turn off the fan")
		r.wantActs("hall: what time is it", "hall: turn off the fan")
	})
}

func TestASatelliteIsKnownByItsManifestAndOnlyOnce(t *testing.T) {
	inRooms(t, func(t *testing.T, r *rig) {
		first := r.satellite("hall")
		r.satellite("hall")
		if replaced, unknown := <-first.ended, <-r.satellite("cellar").ended; !errors.Is(replaced, room.ErrReplaced) || !errors.Is(unknown, room.ErrRemoved) {
			t.Errorf("got %v for the older stream and %v for a stranger", replaced, unknown)
		}
		if health := r.hub.Health(); len(health) != 1 {
			t.Errorf("got %v, want one satellite", health)
		}
	})
}

func TestNoScheduleActsTwiceOrLeavesATurnOpen(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			inRooms(t, func(t *testing.T, r *rig) {
				random := rand.New(rand.NewPCG(seed, 0))
				jitter := func(most time.Duration) time.Duration { return time.Duration(random.Int64N(int64(most))) }
				r.think = jitter(time.Second)
				names := []string{"kitchen", "lounge", "hall"}
				satellites := []*satellite{r.satellite(names[0]), r.satellite(names[1]), r.satellite(names[2])}
				for round := range 4 {
					for _, s := range satellites {
						s.hears(slices.Concat(quiet(jitter(160*time.Millisecond)), voice("Nova, turn on the lounge lamp", faint+random.Float64()*loud)))
					}
					time.Sleep(jitter(3500 * time.Millisecond))
					const undisturbed = 2
					victim, fate := random.IntN(len(names)), random.IntN(3)
					switch fate {
					case 0:
						satellites[victim].cancel()
					case 1:
						satellites[victim].disconnect()
						satellites[victim] = r.satellite(names[victim])
					}
					time.Sleep(25 * time.Second)
					r.mu.Lock()
					if len(r.acted) > 1 || fate == undisturbed && len(r.acted) == 0 || r.running > 0 {
						t.Errorf("round %d: acted %v with %d turns open", round, r.acted, r.running)
					}
					r.acted = nil
					r.mu.Unlock()
				}
			})
		})
	}
}
