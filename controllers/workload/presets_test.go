package workload_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"testing"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/runtimes"
)

const samples = "../../config/samples"

func hostedEngines(t *testing.T, preset string) map[string]roster.Engine {
	t.Helper()
	set, problems := manifest.Load(filepath.Join(samples, preset), filepath.Join(samples, "satellite.yaml"))
	for _, problem := range problems {
		t.Fatal(manifest.Describe(problem))
	}
	engines := map[string]roster.Engine{}
	for _, entry := range set.Entries {
		object := map[string]v1.Object{v1.KindTTSEngine: &v1.TTSEngine{}, v1.KindInferenceEngine: &v1.InferenceEngine{}}[entry.Kind]
		if object == nil {
			continue
		}
		if err := json.Unmarshal(entry.Object.GetJson(), object); err != nil {
			t.Fatal(err)
		}
		engines[entry.Name], _ = roster.Of(object)
	}
	return engines
}

func gtx1070s(uuids ...string) (cards []placement.Card) {
	for _, uuid := range uuids {
		// Some drivers report less than the nominal 8,192 MiB.
		cards = append(cards, placement.Card{UUID: uuid, Name: uuid, Node: "attic", Capability: 61, Memory: 8119})
	}
	return cards
}

func TestPresetsFitTheirCards(t *testing.T) {
	const whisper, llama = " speech-faster-whisper-cuda int8_float32", " llama-server-cuda "
	for _, c := range []struct {
		preset string
		cards  []placement.Card
		want   map[string]string
	}{
		{"cpu-only", nil, map[string]string{}},
		{"one-gtx-1070", gtx1070s("a"), map[string]string{"recognition": "a" + whisper, "language": "a" + llama}},
		{"two-gtx-1070", gtx1070s("a", "b"), map[string]string{"recognition": "a" + whisper, "language": "b" + llama}},
		{"two-gtx-1070", gtx1070s("b"), map[string]string{"recognition": "b" + whisper, "language": "b" + llama}},
	} {
		snapshot := placement.Snapshot{Cards: c.cards}
		for name, engine := range hostedEngines(t, c.preset) {
			if engine.Hosted.Accelerator != nil {
				demand := workload.Demand(engine)
				demand.Name = name
				snapshot.Engines = append(snapshot.Engines, demand)
			}
		}
		got := map[string]string{}
		for name, decision := range placement.Place(snapshot) {
			got[name] = decision.Why + decision.Card + " " + decision.Build.Image + " " + decision.Build.Precision
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s on %d cards: got %q, want %q", c.preset, len(c.cards), got, c.want)
		}
	}
}

func TestTheCPUPresetNamesTheDefaultModels(t *testing.T) {
	engines := hostedEngines(t, "cpu-only")
	for name, want := range map[string]string{"recognition": runtimes.DefaultRecognitionModel, "voice": runtimes.DefaultVoiceModel} {
		if got := engines[name].Hosted.Model; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAPrecisionOrCapabilityAskedForNarrowsTheCards(t *testing.T) {
	for _, c := range []struct {
		precision, oldest string
		card              placement.Capability
		want              string
	}{
		{"", "", 52, "float32"},
		{"", "", 86, "int8_float16"},
		{"float16", "", 75, "float16"},
		{"float16", "", 61, "needs 900 MiB; a on attic has compute capability 6.1, below the 7.0 needed"},
		{"", "8.0", 75, "needs 900 MiB; a on attic has compute capability 7.5, below the 8.0 needed"},
	} {
		engine, _ := roster.Of(&v1.InferenceEngine{Spec: v1.InferenceEngineSpec{EngineSource: v1.EngineSource{Hosted: &v1.HostedEngine{
			Runtime: v1.RuntimeFasterWhisper, Precision: c.precision, Accelerator: &v1.AcceleratorRequest{MemoryMiB: 900, MinComputeCapability: c.oldest},
		}}}})
		cards := gtx1070s("a")
		cards[0].Capability = c.card
		decision := placement.Place(placement.Snapshot{Cards: cards, Engines: []placement.Engine{workload.Demand(engine)}})[engine.Key()]
		if got := decision.Build.Precision + decision.Why; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
