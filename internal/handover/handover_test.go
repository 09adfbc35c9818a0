package handover

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// A model's name says how it behaves: "broken" never loads, "mute" makes no sound, "stuck" loads for
// ever, "large" finds no card, and any other works.
func onCard(model string) v1.EngineSource {
	return v1.EngineSource{Hosted: &v1.HostedEngine{Runtime: v1.RuntimeQwen3TTS, Model: model, Accelerator: &v1.AcceleratorRequest{MemoryMiB: 2000}}}
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

type process struct {
	hosted      *v1.HostedEngine
	up, leaving bool
}

// house runs the machine against processes and a turn that each move only when told to.
type house struct {
	t         failer
	now       time.Time
	status    v1.VoiceStatus
	declared  map[string]v1.EngineSource
	chosen    string
	processes map[string]*process
	turn      *resourcesv1.VoiceProgress
	// replying is a reply in progress on the resident engine, and queued a training on its card.
	replying, queued bool
	phases           []v1.VoicePhase
}

func newHouse(t failer) *house {
	h := &house{t: t, now: time.Unix(1e9, 0), declared: map[string]v1.EngineSource{"voice": SmallVoice()}, chosen: "voice", processes: map[string]*process{}}
	h.settle()
	h.phases = nil
	return h
}

func (h *house) choose(name string, source v1.EngineSource) {
	h.declared[name], h.chosen = source, name
}

func (h *house) world() World {
	world := World{Declared: h.declared, Chosen: h.chosen, Defaults: true, Turn: h.turn}
	if h.status.Resident == nil || h.processes[h.status.Resident.Name] == nil {
		return world
	}
	p := h.processes[h.status.Resident.Name]
	world.Resident = Instance{Present: true, Up: p.up && !p.leaving, Problem: "it is " + p.hosted.Model}
	world.Resident.Outlook = map[string]Outlook{"broken": Broken, "large": Troubled}[p.hosted.Model]
	if h.queued {
		world.Resident.Outlook = Queued
	}
	return world
}

// step goes through JSON, as if whoever runs the machine had restarted.
func (h *house) step() {
	h.t.Helper()
	stored, _ := json.Marshal(Step(h.status, h.world(), h.now))
	before := h.status.Phase
	h.status = v1.VoiceStatus{}
	if err := json.Unmarshal(stored, &h.status); err != nil {
		h.t.Fatalf("%v", err)
	}
	if h.status.Phase != before {
		h.phases = append(h.phases, h.status.Phase)
	}
	running := Running(h.status, h.declared, nil)
	for name, p := range h.processes {
		p.leaving = p.leaving || running[name] == nil
	}
	for name, hosted := range running {
		if p := h.processes[name]; p == nil {
			h.processes[name] = &process{hosted: hosted}
		} else if p.hosted.Model != hosted.Model {
			h.t.Fatalf("%s is to load %s while it still holds %s", name, hosted.Model, p.hosted.Model)
		}
	}
	if others := slices.DeleteFunc(h.names(), func(name string) bool { return name == v1.StandByVoice }); len(others) > 1 {
		h.t.Fatalf("%v hold memory at once", others)
	}
}

func (h *house) names() []string { return slices.Sorted(maps.Keys(h.processes)) }

func (h *house) start() {
	for _, p := range h.processes {
		p.up = p.up || !h.queued && !slices.Contains([]string{"broken", "stuck", "large"}, p.hosted.Model)
	}
}

func (h *house) reap() {
	maps.DeleteFunc(h.processes, func(_ string, p *process) bool { return p.leaving })
}

func (h *house) report() {
	h.turn = &resourcesv1.VoiceProgress{}
	resident := Loaded(h.status)
	if resident == nil {
		return
	}
	p := h.processes[resident.Name]
	h.turn.Load, h.turn.Warm = Load(h.status), p != nil && p.up && p.hosted.Model != "mute"
	h.turn.Drained, h.turn.Switched = h.status.Phase == v1.VoiceDraining && !h.replying, h.turn.GetWarm()
	if p != nil && p.up && !h.turn.GetWarm() {
		h.turn.Failure = "it gave only silence"
	}
}

// settle lets everything happen that takes no time.
func (h *house) settle() {
	h.t.Helper()
	for range 24 {
		h.step()
		h.start()
		h.reap()
		h.report()
	}
}

func (h *house) wait(d time.Duration) {
	h.t.Helper()
	h.now = h.now.Add(d)
	h.settle()
}

// want checks the phases since the last call, and what runs now.
func (h *house) want(phases, running string) {
	h.t.Helper()
	var got []string
	for _, phase := range h.phases {
		got = append(got, string(phase))
	}
	if h.phases = nil; strings.Join(got, " ") != phases || strings.Join(h.names(), " ") != running {
		h.t.Fatalf("went through %v and runs %v, want %q and %q", got, h.names(), phases, running)
	}
}

func TestAChangeGoesThroughEachPhaseAndTheDefaultRunsAlone(t *testing.T) {
	h := newHouse(t)
	h.want("", "voice")
	h.choose("qwen", onCard("good"))
	h.step()
	h.want("Draining", "stand-by voice")
	h.settle()
	if h.status.LastGood.Name != "qwen" {
		t.Errorf("the last good engine is %s", h.status.LastGood.Name)
	}
	h.chosen = "voice"
	h.settle()
	if h.phases = nil; h.status.Phase != v1.VoiceReady {
		t.Errorf("ended in %s", h.status.Phase)
	}
	h.want("", "voice")
}

func TestAFailureIsRolledBackOnceAndRetriedWithANewSpec(t *testing.T) {
	for model, c := range map[string]struct {
		takes  time.Duration
		reason string
	}{
		"broken": {0, "it is broken"},
		"mute":   {0, "it gave only silence"},
		"large":  {troubleTime, "it is large"},
		"stuck":  {loadTime, "it did not load within 60 minutes: it is stuck"},
	} {
		for _, name := range []string{"qwen", "dots"} {
			t.Run(name+" "+model, func(t *testing.T) {
				h := newHouse(t)
				h.choose("qwen", onCard("good"))
				h.settle()
				h.choose(name, onCard(model))
				if h.settle(); c.takes > 0 {
					if h.wait(c.takes - time.Second); h.status.RolledBack != nil {
						t.Fatal("it was given up early")
					}
				}
				h.wait(time.Second)
				if back := h.status.RolledBack; back == nil || back.From.Name != name || back.Reason != c.reason || h.processes["qwen"].hosted.Model != "good" {
					t.Fatalf("got %+v", h.status)
				}
				h.phases = nil
				h.wait(24 * time.Hour)
				h.want("", "qwen stand-by")

				h.choose(name, onCard("better"))
				h.settle()
				if h.status.RolledBack != nil || h.status.Phase != v1.VoiceReady || h.processes[name].hosted.Model != "better" {
					t.Errorf("got %+v after a new spec", h.status)
				}
			})
		}
	}
}

func TestADrainWaitsForAReplyButNotForEver(t *testing.T) {
	h := newHouse(t)
	h.replying = true
	h.choose("qwen", onCard("good"))
	h.settle()
	h.wait(drainTime - time.Second)
	h.want("Draining", "stand-by voice")
	h.now = h.now.Add(time.Second)
	for range 3 {
		h.step()
	}
	h.want("Unloading", "stand-by voice")
	h.reap()
	for range 3 {
		h.step()
		h.start()
	}
	h.want("Loading Warming", "qwen stand-by")
	h.settle()
	h.want("Switching Ready", "qwen stand-by")
}

func TestAChangeTakenBackInTimeReloadsNothing(t *testing.T) {
	h := newHouse(t)
	first := h.processes["voice"]
	h.choose("qwen", onCard("good"))
	h.step()
	h.chosen = "voice"
	h.settle()
	if h.want("Draining Switching Ready", "voice"); h.processes["voice"] != first {
		t.Error("the engine was restarted")
	}
}

func TestWaitingForATrainingOrForTurnIsNotTheEnginesFault(t *testing.T) {
	h := newHouse(t)
	h.queued = true
	h.choose("qwen", onCard("good"))
	h.settle()
	h.wait(10 * loadTime)
	h.want("Draining Unloading Loading", "qwen stand-by")
	h.queued, h.turn = false, nil
	h.start()
	for range 4 {
		h.step()
		h.now = h.now.Add(warmTime)
	}
	h.want("Warming", "qwen stand-by")
	// Turn is back, and has heard nothing from this load.
	h.turn = &resourcesv1.VoiceProgress{Load: "an earlier one", Warm: true}
	for range 2 {
		h.step()
		h.now = h.now.Add(warmTime)
	}
	if back := h.status.RolledBack; back == nil || back.Reason != "it made no sound within 10 minutes" {
		t.Errorf("got %+v", h.status)
	}
}

func TestOnlyTheDefaultIsGoneBackToOnceDeleted(t *testing.T) {
	h := newHouse(t)
	delete(h.declared, "voice")
	h.choose("dots", onCard("broken"))
	h.settle()
	h.phases = nil
	h.want("", "voice")

	h.choose("qwen", onCard("good"))
	h.settle()
	delete(h.declared, "qwen")
	h.chosen, h.phases = "dots", nil
	h.settle()
	h.want("Draining Unloading Loading Failed", "dots stand-by")
	if got, want := Explained(h.status, v1.StandByVoice, "").Message, "the stand-by voice answers: dots failed (it is broken)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	h.processes["dots"].up = true
	h.report()
	h.settle()
	h.want("Switching Ready", "dots stand-by")
}

func TestAServersOldAddressIsNeverGoneBackTo(t *testing.T) {
	server := func(address string) v1.EngineSource {
		return v1.EngineSource{External: &v1.ExternalEngine{Protocol: v1.ProtocolWyoming, Address: address}}
	}
	old := &v1.VoiceEngine{Name: "mouth", Spec: server("attic:1")}
	status := v1.VoiceStatus{Phase: v1.VoiceWarming, Resident: &v1.VoiceEngine{Name: "mouth", Spec: server("cellar:1")}, LastGood: old}
	status = Step(status, World{
		Declared: map[string]v1.EngineSource{"mouth": server("cellar:1")}, Chosen: "mouth",
		Turn: &resourcesv1.VoiceProgress{Load: Load(status), Failure: "no voice"},
	}, time.Now())
	if status.Phase != v1.VoiceFailed || status.LastGood != nil {
		t.Errorf("got %+v", status)
	}
}

func TestAnAuditionTakesNoCard(t *testing.T) {
	h := newHouse(t)
	either := onCard("large")
	either.Hosted.CPUFallback = &v1.CPUFallback{Model: "small"}
	h.declared["dots"], h.declared["qwen"] = onCard("good"), either
	running := Running(h.status, h.declared, []string{"dots", "missing", "qwen"})
	if qwen := running["qwen"]; len(running) != 2 || qwen.Accelerator != nil || qwen.Model != "small" {
		t.Errorf("got %+v", running)
	}
}

// Each step checks that two engines never hold memory at once, and restarts from JSON.
func TestAnyHistoryComesToRestOnTheChosenOrTheLastGoodEngine(t *testing.T) {
	models := []string{"good", "better", "broken", "mute", "stuck", "large"}
	rapid.Check(t, func(t *rapid.T) {
		h := newHouse(t)
		name := rapid.SampledFrom([]string{"voice", "qwen", "dots"})
		step := func(*rapid.T) {
			before := h.status
			h.step()
			if h.status.Phase != v1.VoiceReady && h.status.Phase != v1.VoiceSwitching && before.Phase == v1.VoiceReady && !h.status.StandBy {
				t.Fatalf("a change began with no stand-by: %+v", h.status)
			}
			if good := h.status.LastGood; good != nil && slices.Contains(models[2:], good.Spec.Hosted.Model) {
				t.Fatalf("%+v counts as good", good.Spec.Hosted)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"step": step, "step again": step, "step once more": step,
			"declare": func(t *rapid.T) {
				h.declared[name.Draw(t, "name")] = onCard(rapid.SampledFrom(models).Draw(t, "model"))
			},
			"delete":  func(t *rapid.T) { delete(h.declared, name.Draw(t, "name")) },
			"choose":  func(t *rapid.T) { h.chosen = name.Draw(t, "name") },
			"start":   func(*rapid.T) { h.start() },
			"reap":    func(*rapid.T) { h.reap() },
			"report":  func(*rapid.T) { h.report() },
			"silence": func(*rapid.T) { h.turn = nil },
			"reply":   func(*rapid.T) { h.replying = !h.replying },
			"wait": func(t *rapid.T) {
				h.now = h.now.Add(time.Duration(rapid.IntRange(1, 90).Draw(t, "minutes")) * time.Minute)
			},
		})
		h.replying = false
		for range 3 {
			h.wait(loadTime)
		}
		rested, _ := json.Marshal(h.status)
		h.wait(24 * time.Hour)
		if later, _ := json.Marshal(h.status); string(later) != string(rested) {
			t.Fatalf("at rest %s became %s", rested, later)
		}
		status, chosen := h.status, h.world().engine(h.chosen)
		switch works := chosen != nil && !slices.Contains(models[2:], chosen.Spec.Hosted.Model); {
		case status.RolledBack != nil:
			// One that works is given up only if it was kept from starting for its whole deadline.
			if status.Phase != v1.VoiceReady || !Same(status.Resident, status.LastGood) || works && !strings.Contains(status.RolledBack.Reason, " within ") {
				t.Fatalf("rolled back to %s", rested)
			}
		case works != (status.Phase == v1.VoiceReady) || !Same(status.Resident, chosen) || !works && chosen != nil && status.LastGood != nil:
			t.Fatalf("came to rest at %s", rested)
		}
		if alone := status.Phase == v1.VoiceReady && small(status.Resident); status.StandBy == alone {
			t.Fatalf("the stand-by is wrong in %s", rested)
		}
	})
}
