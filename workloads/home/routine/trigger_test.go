package routine_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/pki"
)

const noon = "2027-01-04 12:00"

func (h *household) window(open bool) {
	h.byHand("binary-sensor.window", house.Reading, house.On(open))
}

func TestAHeldStateFiresOnceAndIsCountedAcrossARestart(t *testing.T) {
	inHousehold(t, london, noon, `
Routine draught
  triggers: [{state: {device: binary-sensor.window, is: open, heldFor: 10m}}]
  steps: [{announce: {text: draught}}]`, func(t *testing.T, h *household) {
		h.window(true)
		h.until("12:09")
		h.window(false)
		h.window(true)
		h.until("12:12")
		h.crash("12:15")
		h.until("13:00")
		h.crash("13:01")
		h.until("14:00")
		wantAll(t, h.timesOf("draught", "15:04"), "12:19")
	})
}

func TestAStateFiresOnlyAsItComesAbout(t *testing.T) {
	inHousehold(t, london, noon, `
Routine mild
  triggers: [{state: {device: sensor.warmth, above: 18, below: 24}}]
  steps: [{announce: {text: mild}}]`, func(_ *testing.T, h *household) {
		h.byHand("sensor.warmth", house.Reading, house.Number(21))
		h.byHand("sensor.warmth", "available", house.On(false))
		h.byHand("sensor.warmth", "available", house.On(true))
		h.byHand("sensor.warmth", house.Reading, house.Number(24))
		h.wantSaid()
		h.byHand("sensor.warmth", house.Reading, house.Number(23))
		h.wantSaid(": mild")
	})
}

func TestATriggerDuringARunIsIgnoredOrRestartsIt(t *testing.T) {
	const rest = `
  triggers: [{state: {device: binary-sensor.window, is: true}}]
  steps: [{wait: 5m}, {announce: {text: `
	inHousehold(t, london, noon, "Routine first"+rest+"first}}]\nRoutine last\n  whileRunning: restart"+rest+"last}}]", func(t *testing.T, h *household) {
		h.window(true)
		h.until("12:03")
		h.window(false)
		h.window(true)
		h.until("13:00")
		wantAll(t, append(h.timesOf("first", "15:04"), h.timesOf("last", "15:04")...), "12:05", "12:08")
	})
}

func TestRoutinesThatUndoOneAnotherStop(t *testing.T) {
	inHousehold(t, london, noon, `
Routine down
  triggers: [{state: {device: light.desk, is: on}}]
  steps: [{wait: 5s}, {set: {kind: light, zone: study, capability: power, value: off}}]
Routine up
  triggers: [{state: {device: light.desk, is: off}}]
  steps: [{wait: 5s}, {set: {device: light.desk, capability: power, value: on}}]`, func(_ *testing.T, h *household) {
		h.byHand("light.desk", house.Power, house.On(true))
		h.until("13:00")
		h.wantSent("light.desk power off", "light.desk power on")
		h.wantRun("down", "SKIPPED: it would have set itself off again")
	})
}

func TestRoutinesThatStartOneAnotherStop(t *testing.T) {
	inHousehold(t, london, noon, `
Routine ping
  steps: [{set: {device: routine.pong, capability: activate}}]
Routine pong
  steps: [{wait: 1s}, {set: {device: routine.ping, capability: activate}}]`, func(_ *testing.T, h *household) {
		h.start("ping")
		h.until("13:00")
		h.wantRun("ping", "DONE done")
		h.wantRun("pong", "FAILED done failed: Ping was left alone, as it would have set itself off again")
	})
}

func TestADutyCycleIsNoRunaway(t *testing.T) {
	inHousehold(t, london, noon, `
Routine pump-on
  triggers: [{state: {device: switch.pump, is: off, heldFor: 50m}}]
  steps: [{set: {device: switch.pump, capability: power, value: on}}]
Routine pump-off
  triggers: [{state: {device: switch.pump, is: on, heldFor: 10m}}]
  steps: [{set: {device: switch.pump, capability: power, value: off}}]`, func(t *testing.T, h *household) {
		h.until("18:01")
		if sent := h.take(&h.sent); len(sent) != 12 {
			t.Errorf("six hours sent %q, want six cycles", sent)
		}
	})
}

func TestALoopThroughHomeAssistantIsCaughtByItsPace(t *testing.T) {
	inHousehold(t, london, noon, `
Routine ring
  triggers: [{state: {device: binary-sensor.window, is: open}}]
  steps: [{set: {device: button.bell, capability: press}}]`, func(t *testing.T, h *household) {
		for range 100 {
			h.window(true)
			h.window(false)
			h.pass(time.Second)
		}
		if sent, problem := h.take(&h.sent), h.list().GetRoutines()[0].GetProblem(); len(sent) != 30 || !strings.Contains(problem, "30 times in a minute") {
			t.Errorf("it rang %d times and reports %q, want 30 and the reason", len(sent), problem)
		}
		h.until("12:15")
		h.window(true)
		h.wantSent("button.bell press")
	})
}

func TestAPhraseBeginsARunAndItsFailureIsToldWhereItWasSaid(t *testing.T) {
	inHousehold(t, london, noon, `
Routine bed
  displayName: Bedtime
  zone: lounge
  triggers: [{phrase: good night}]
  steps:
  - wait: 1m
  - set: {kind: light, capability: power, value: true}
  - set: {device: lock.door, capability: locked, value: true}
  - set: {device: lock.door, capability: locked, value: false}`, func(t *testing.T, h *household) {
		wantAll(t, h.link.State.House.Now().Device("routine.bed").GetAliases(), "good night")
		h.byHand("light.shelf", "available", house.On(false))
		if got := h.speak("routine.bed", house.Activate, nil); got.GetVerdict() != housev1.Verdict_VERDICT_VERIFIED {
			t.Errorf("activating gave %v, want verified", got)
		}
		if got := h.speak("routine.bed", house.Activate, nil); got.GetReason() != "it is already running" {
			t.Errorf("activating again gave %v, want a refusal", got)
		}
		h.until("12:02")
		h.wantSent("light.sofa power on", "lock.door locked on")
		h.wantSaid("study: In Bedtime, I couldn't turn on every light in Lounge: Shelf is unreachable.",
			"study: In Bedtime, I couldn't unlock Door: Door needs an adult's tap, which a routine cannot give.")
		h.speak("routine.bed", house.Activate, nil)
		h.speak("routine.bed", house.Stop, nil)
		h.wantRun("bed", "CANCELLED skipped skipped skipped skipped: someone stopped it")
	})
}

func TestSpeechReachesNoFurtherThroughARoutineWithoutAPhrase(t *testing.T) {
	inHousehold(t, london, noon, `
Routine water
  steps: [{set: {device: switch.pump, capability: power, value: true}}]`, func(t *testing.T, h *household) {
		if got := h.speak("routine.water", house.Activate, nil); got.GetVerdict() != housev1.Verdict_VERDICT_REFUSED {
			t.Errorf("naming it as a device gave %v, want a refusal", got)
		}
		must(h.RunRoutine(h.from(pki.Turn), &routinev1.RunRoutineRequest{Name: "Water", Zone: "study"}))
		h.wantSent()
		h.wantSaid("study: In Water, I couldn't turn on Pump: Pump was left alone, as it is not exposed to voice.")
		h.start("water")
		h.wantSent("switch.pump power on")
	})
}

func TestAShortcutRunsOnlyWhatOffersOneAndOnlyOnce(t *testing.T) {
	inHousehold(t, london, noon, `
Routine tea
  displayName: Tea's up
  triggers: [{shortcut: {}}]
  steps: [{announce: {text: tea}}]
Routine private
  steps: [{announce: {text: private}}]`, func(t *testing.T, h *household) {
		for _, c := range []struct {
			name string
			want codes.Code
		}{{" TEA’S UP! ", codes.OK}, {"tea", codes.OK}, {"private", codes.FailedPrecondition}, {"coffee", codes.NotFound}, {"", codes.InvalidArgument}} {
			_, err := h.RunRoutine(h.as("sam", accessv1.Role_ROLE_CHILD), &routinev1.RunRoutineRequest{RequestId: "one", Name: c.name, Shortcut: true})
			if synctest.Wait(); status.Code(err) != c.want {
				t.Errorf("running %q gave %v, want %v", c.name, err, c.want)
			}
		}
		h.wantSaid(": tea")
		for role, want := range map[accessv1.Role]string{accessv1.Role_ROLE_GUEST: "From a phone", accessv1.Role_ROLE_ADULT: "From a phone (sam)"} {
			wantAll(t, []string{must(h.ListRuns(h.as("robin", role), &routinev1.ListRunsRequest{})).GetRuns()[0].GetCause()}, want)
		}
	})
}

func TestTheFirstHomeAndTheLastOutAreKnownAcrossARestart(t *testing.T) {
	inHousehold(t, london, noon, `
Person sam
  role: adult
Person robin
  role: child
Routine welcome
  triggers: [{arrives: {first: true}}]
  steps: [{announce: {text: welcome}}]
Routine robin-left
  triggers: [{leaves: {person: robin}}]
  steps: [{announce: {text: robin left}}]
Routine empty
  triggers: [{leaves: {last: true}}]
  steps: [{announce: {text: empty}}]`, func(t *testing.T, h *household) {
		const arrived, left = routinev1.Movement_MOVEMENT_ARRIVED, routinev1.Movement_MOVEMENT_LEFT
		report := func(person string, movement routinev1.Movement, want ...string) {
			t.Helper()
			must(h.ReportPresence(h.as(person, accessv1.Role_ROLE_CHILD), &routinev1.ReportPresenceRequest{Movement: movement}))
			h.wantSaid(want...)
		}
		report("sam", arrived, ": welcome")
		report("sam", arrived)
		report("robin", arrived)
		h.crash("13:00")
		report("robin", left, ": robin left")
		report("sam", left, ": empty")
		_, err := h.ReportPresence(h.as("robin", accessv1.Role_ROLE_CHILD), &routinev1.ReportPresenceRequest{Person: "sam", Movement: arrived})
		if status.Code(err) != codes.PermissionDenied {
			t.Errorf("a child reporting for another gave %v, want a refusal", err)
		}
	})
}

func TestARoutineIsNoWayRoundOneWay(t *testing.T) {
	inHousehold(t, london, noon, `
Device switch.pump
  oneWayByVoice: true
Routine water
  triggers: [{phrase: water the beds}]
  steps: [{set: {device: switch.pump, capability: power, value: true}}]
Routine garden
  triggers: [{phrase: see to the garden}]
  steps: [{set: {device: routine.water, capability: activate}}]`, func(_ *testing.T, h *household) {
		const why = "study: In Water, I couldn't turn on Pump: Pump was left alone, as by voice it can only be switched off."
		h.speak("routine.garden", house.Activate, nil)
		h.wantSaid(why)
		must(h.RunRoutine(h.from(pki.Turn), &routinev1.RunRoutineRequest{Name: "Water", Zone: "study"}))
		h.wantSaid(why)
		h.wantSent()
		h.start("water")
		h.wantSent("switch.pump power on")
	})
}

func TestARestoreRepeatsNothingThatTheHouseMayHaveDone(t *testing.T) {
	inHousehold(t, london, noon, `
Routine slow
  triggers: [{time: {at: "12:01"}}]
  steps: [{wait: 5m}, {announce: {text: slow}}]
Routine clock
  triggers: [{time: {at: "12:05"}}, {time: {at: "12:30"}}]
  steps: [{announce: {text: clock}}]
Routine window
  triggers: [{state: {device: binary-sensor.window, is: open}}]
  steps: [{announce: {text: window}}]`, func(t *testing.T, h *household) {
		h.until("12:02")
		h.stop()
		h.window(true)
		h.until("12:10")
		h.restored = time.Now()
		h.boot(true)
		h.until("12:20")
		h.wantSaid()
		// A later restart catches up as ever.
		h.crash("12:31")
		h.until("13:00")
		wantAll(t, h.timesOf("clock", "15:04"), "12:31")
	})
}
