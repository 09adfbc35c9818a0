package workload_test

import (
	"testing"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/controllers/workload"
)

func voiceDemand(runtime v1.Runtime, precision string, declared int32) placement.Engine {
	engine, _ := roster.Of(&v1.TTSEngine{Spec: v1.TTSEngineSpec{EngineSource: v1.EngineSource{Hosted: &v1.HostedEngine{
		Runtime: runtime, Precision: precision, Accelerator: &v1.AcceleratorRequest{MemoryMiB: declared},
	}}}})
	engine.Active = true
	return workload.Demand(engine)
}

func TestDotsCannotShareAnEightGiBCardWithTheLanguageModel(t *testing.T) {
	const why = ": dots.tts needs about 5.5 GiB and cannot share an 8 GiB card with the language model"
	model := hostedEngines(t, "one-gtx-1070")["language"]
	model.Active = true
	// Declaring too little does not get it on.
	dots, language := voiceDemand(v1.RuntimeDotsTTS, "", 1000), workload.Demand(model)
	place := func(cards []placement.Card, running placement.Engine, next placement.Engine) placement.Decision {
		running.Card = "a"
		return placement.Place(placement.Snapshot{
			Cards: cards, Engines: []placement.Engine{running, next},
			Tenants: []placement.Tenant{{Engine: running.Name, Card: "a", Holds: running.Needs}},
		})[next.Name]
	}
	if got := place(gtx1070s("a"), language, dots); got.Card != "" || got.Why != "needs 5,632 MiB; a on attic has 2,905 free"+why {
		t.Errorf("dots.tts after the language model: got %+v", got)
	}
	if got := place(gtx1070s("a"), dots, language); got.Card != "" || got.Why != "needs 4,200 MiB; a on attic has 1,473 free"+why {
		t.Errorf("the language model after dots.tts: got %+v", got)
	}
	if got := place(gtx1070s("a", "b"), language, dots); got.Card != "b" {
		t.Errorf("with a second card: got %+v", got)
	}
	large := gtx1070s("a")
	large[0].Memory = 12288
	if got := place(large, language, dots); got.Card != "a" {
		t.Errorf("on a 12 GiB card: got %+v", got)
	}
}

func TestVoicesGetAPrecisionThatTheCardHas(t *testing.T) {
	for _, c := range []struct {
		runtime   v1.Runtime
		precision string
		card      placement.Capability
		want      string
	}{
		{v1.RuntimeQwen3TTS, "", 61, "speech-qwen3-tts float32"},
		{v1.RuntimeQwen3TTS, "", 86, "speech-qwen3-tts bfloat16"},
		{v1.RuntimeDotsTTS, "", 61, "speech-dots-tts float16"},
		{v1.RuntimeDotsTTS, "", 86, "speech-dots-tts bfloat16"},
		{v1.RuntimeDotsTTS, "bfloat16", 61, " needs 6,000 MiB; a on attic has compute capability 6.1, below the 8.0 needed"},
		{v1.RuntimeQwen3TTS, "float16", 86, " has no build that runs on a GPU"},
		{v1.RuntimeKokoro, "", 86, " has no build that runs on a GPU"},
	} {
		demand, cards := voiceDemand(c.runtime, c.precision, 6000), gtx1070s("a")
		cards[0].Capability = c.card
		decision := placement.Place(placement.Snapshot{Cards: cards, Engines: []placement.Engine{demand}})[demand.Name]
		if got := decision.Build.Image + " " + decision.Build.Precision + decision.Why; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
