package routine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
)

func TestStepsFollowTheirOrderAndTheirNeeds(t *testing.T) {
	inHousehold(t, london, noon, `
Routine film
  zone: study
  steps:
  - {id: slow, wait: 2m}
  - {id: soft, atStart: true, preset: {name: Soft}}
  - {id: shelf, set: {device: light.shelf, capability: power, value: true}}
  - mood: {name: sleepy, lasts: 90s}
  - {needs: [slow, soft], announce: {text: ready, zone: lounge}}
  - {needs: [shelf], announce: {text: shelf}}
  - announce: {text: after the shelf}`, func(_ *testing.T, h *household) {
		h.byHand("light.shelf", "available", house.On(false))
		h.start("film")
		h.pass(time.Minute)
		h.wantSent("light.desk brightness 35", "light.desk color_temperature 2500")
		h.wantSaid("study: (sleepy for 1m30s)")
		h.wantRun("film", "RUNNING running done failed done pending skipped skipped")
		h.pass(time.Minute)
		h.wantSaid("lounge: ready")
		h.wantRun("film", "FAILED done done failed done done skipped skipped: Shelf is unreachable")
	})
}

func TestAWaitThatGivesUpStopsWhatFollows(t *testing.T) {
	inHousehold(t, london, noon, `
Routine air
  steps: [{waitFor: {device: binary-sensor.window, is: open, timeout: 1h30m}}, {announce: {text: airing}}]`, func(_ *testing.T, h *household) {
		h.start("air")
		h.until("14:00")
		h.wantRun("air", "FAILED failed skipped: that did not happen within 1 hour and 30 minutes")
		h.start("air")
		h.window(true)
		h.wantSaid(": airing")
	})
}

const rings = `
Routine rings
  steps:
  - set: {device: button.bell, capability: press}
  - wait: 30m
  - set: {device: switch.pump, capability: power, value: true}`

func TestARunOutlivesACrashAndAnEditWithItsOwnSteps(t *testing.T) {
	inHousehold(t, london, noon, rings, func(_ *testing.T, h *household) {
		h.start("rings")
		h.configure("Routine rings\n  steps: [{announce: {text: new}}]")
		h.crash("12:10")
		h.configure("")
		h.until("12:29")
		h.wantSent("button.bell press")
		h.until("12:30")
		h.wantSent("switch.pump power on")
		h.wantSaid()
	})
}

func TestAStepThatWasOutAtACrashIsNotSentAgain(t *testing.T) {
	for name, c := range map[string]struct{ until, want string }{
		"the gate remembers it":       {"12:05", "DONE done done done"},
		"the gate may have forgotten": {"2027-01-06 12:00", "FAILED failed done done: Nova stopped in the middle of it"},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, london, noon, rings, func(_ *testing.T, h *household) {
				h.intercept(func(string) { time.Sleep(time.Second) })
				h.start("rings")
				h.crash(c.until)
				h.pass(time.Hour)
				h.wantSent("button.bell press", "switch.pump power on")
				h.wantRun("rings", c.want)
			})
		})
	}
}

func TestACrashAtAnyPointOfARunRepeatsNoStep(t *testing.T) {
	// A press takes a second, so these fall inside each step, and between each two.
	for after := time.Duration(0); after <= 4*time.Second; after += 500 * time.Millisecond {
		inHousehold(t, london, "2027-01-04 11:59", `
Routine rings
  triggers: [{time: {at: "12:00"}}]
  steps:
  - set: {device: button.bell, capability: press}
  - wait: 1s
  - set: {device: button.bell, capability: press}
  - wait: 1s
  - set: {device: lock.door, capability: locked, value: true}`, func(t *testing.T, h *household) {
			h.intercept(func(string) { time.Sleep(time.Second) })
			h.pass(time.Minute + after)
			h.crash("12:01")
			h.pass(time.Minute)
			if got, want := h.take(&h.sent), []string{"button.bell press", "button.bell press", "lock.door locked on"}; !slices.Equal(got, want) {
				t.Errorf("with a crash after %s, sent %q, want %q", after, got, want)
			}
		})
	}
}

func TestCancellingLetsAStepThatIsOutReportAndBeginsNoOther(t *testing.T) {
	inHousehold(t, london, noon, rings, func(t *testing.T, h *household) {
		h.intercept(func(string) { time.Sleep(time.Second) })
		h.start("rings")
		if got := must(h.CancelRuns(t.Context(), &routinev1.CancelRunsRequest{Name: "Rings"})).GetCancelled(); len(got) != 1 {
			t.Errorf("cancelled %v, want the one run", got)
		}
		h.pass(time.Minute)
		h.crash("13:00")
		h.wantSent("button.bell press")
		h.wantRun("rings", "CANCELLED done skipped skipped: someone stopped it")
	})
}

func TestOnlyTheLastRunsAreKept(t *testing.T) {
	inHousehold(t, london, noon, "Routine hi\n  steps: [{announce: {text: hi}}]", func(t *testing.T, h *household) {
		for range 25 {
			h.start("hi")
		}
		h.crash("12:01")
		if got := len(must(h.ListRuns(t.Context(), &routinev1.ListRunsRequest{PageSize: 200})).GetRuns()); got != 20 {
			t.Errorf("%d runs are kept, want 20", got)
		}
	})
}

func TestAVerdictSaysBeforehandWhatCannotWork(t *testing.T) {
	const hi = "\n  steps: [{announce: {text: hi}}]"
	inHousehold(t, london, noon, "", func(t *testing.T, h *household) {
		for spec, want := range map[string]string{
			"steps: [{set: {device: lock.door, capability: locked, value: locked}}]":   "Accepted",
			"steps: [{set: {device: lock.door, capability: locked, value: false}}]":    "NeedsTap",
			"steps: [{set: {kind: lock, capability: locked, value: unlocked}}]":        "NeedsTap",
			"steps: [{id: a, needs: [b], wait: 1s}, {id: b, needs: [a], wait: 1s}]":    "BadOrder",
			"steps: [{id: a, needs: [a], wait: 1s}]":                                   "BadOrder",
			"steps: [{set: {device: light.attic, capability: power, value: true}}]":    "DeviceMissing",
			"steps: [{set: {device: light.desk, capability: brightness, value: 150}}]": "BadStep",
			"steps: [{set: {device: light.desk, capability: volume, value: 5}}]":       "BadStep",
			"steps: [{set: {kind: fan, capability: power, value: true}}]":              "BadStep",
			"steps: [{preset: {name: Disco}}]":                                         "BadStep",
			"steps: [{announce: {text: hi, zone: attic}}]":                             "ZoneMissing",
			"displayName: Empty":                                                        "NoSteps",
			"triggers: [{arrives: {person: alex}}]" + hi:                                "PersonMissing",
			"triggers: [{state: {device: binary-sensor.window}}]" + hi:                  "BadState",
			"triggers: [{state: {device: binary-sensor.window, is: ajar}}]" + hi:        "BadState",
			"conditions: [{state: {device: binary-sensor.window, above: 3}}]" + hi:      "BadState",
			"triggers: [{phrase: Hi}]" + hi + "\nRoutine a\n  triggers: [{phrase: hi}]": "PhraseShared",
		} {
			h.configure("Routine it\n  " + spec)
			var verdict *resourcesv1.Verdict
			for _, each := range h.link.State.Compiled.Now().Verdicts {
				if each.GetName() == "it" {
					verdict = proto.CloneOf(each)
				}
			}
			if h.Judge(verdict); verdict.GetReason() != want {
				t.Errorf("%s: got %v, want %s", spec, verdict, want)
			}
		}
	})
}

func TestMistakesAreRefusedWithARemedy(t *testing.T) {
	for spec, want := range map[string]string{
		"steps: [{needs: [nobody], wait: 1s}]":                   "no step has",
		"steps: [{id: a, wait: 1s}, {id: a, wait: 1s}]":          "same id",
		"steps: [{wait: 1s, announce: {text: hi}}]":              "exactly one of",
		"steps: [{wait: 10 minutes}]":                            "such as 45s",
		"steps: [{wait: 0s}]":                                    "above zero",
		"steps: [{mood: {name: happy, lasts: 25h}}]":             "24h at most",
		"triggers: [{}]":                                         "exactly one of",
		`triggers: [{time: {at: "25:00"}}]`:                      "24-hour clock",
		"conditions: [{state: {device: a, above: 5, below: 2}}]": "smaller number",
	} {
		_, problems := load(t.TempDir(), "Routine it\n  "+spec)
		if len(problems) == 0 || !strings.Contains(manifest.Describe(problems[0]), want) {
			t.Errorf("%s: got %v, want a problem that says %q", spec, problems, want)
		}
	}
}

func TestARoutineIsPutInPlainWords(t *testing.T) {
	inHousehold(t, london, noon, `
Routine all
  triggers:
  - time: {at: "6:45", days: [friday, monday]}
  - sun: {event: sunrise, offsetMinutes: -90, days: [saturday, sunday]}
  - sun: {event: sunset}
  - state: {device: sensor.warmth, above: 26.5, heldFor: 1m}
  - leaves: {last: true}
  conditions: [{state: {device: light.desk, capability: brightness, below: 20}}, {state: {device: lock.door, is: true}}]
  steps:
  - set: {kind: light, capability: color_temperature, value: 2700}
  - set: {device: button.bell, capability: press}`, func(t *testing.T, h *household) {
		got := h.list().GetRoutines()[0]
		wantAll(t, got.GetTriggers(), "At 06:45 on Mondays and Fridays", "1 hour and 30 minutes before sunrise at weekends", "At sunset",
			"When Thermometer is above 26.5 °C for 1 minute", "When someone is the last to leave")
		wantAll(t, got.GetConditions(), "while the brightness of Desk is below 20%", "while Door is locked")
		wantAll(t, got.GetSteps(), "Set the warmth of every light in the house to 2700 K", "Press Bell")
	})
}

func TestWhatARunSwitchedOnIsSwitchedOffAfterHomeAssistantsLongAbsence(t *testing.T) {
	inHousehold(t, london, noon, `
Routine water
  steps:
  - set: {device: switch.pump, capability: power, value: true}
  - wait: 30m
  - set: {device: light.desk, capability: power, value: false}
  - set: {device: switch.pump, capability: power, value: false}`, func(_ *testing.T, h *household) {
		h.start("water")
		h.wantSent("switch.pump power on")
		h.link.State.Lost(errors.New("it is being updated"))
		h.until("14:00")
		h.connect()
		h.wantSent("switch.pump power off")
		h.wantRun("water", "FAILED done done failed done: Home Assistant is not connected")
	})
}
