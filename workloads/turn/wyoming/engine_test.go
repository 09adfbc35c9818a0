package wyoming

import (
	"strings"
	"testing"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/dialled/dialledtest"
)

func TestAServerIsAnEngineOnlyForWhatItOffers(t *testing.T) {
	s := serve(t, "127.0.0.1")
	s.Settings.Set(&householdv1.Settings{
		WyomingServer: s.Settings.Now().GetWyomingServer(), Profile: &householdv1.Profile{AssistantName: "Juniper"},
		Engines: []*householdv1.Engine{{Role: "synthesis", Active: true}},
	})
	description, err := Engine{Address: s.address.String(), Speaks: true}.Describe(t.Context())
	if voices := description.GetVoices(); err != nil || len(voices) != 1 || voices[0].GetName() != "Juniper" || voices[0].GetLanguage() != "en" {
		t.Errorf("got %v, %v", description, err)
	}
	for want, engine := range map[string]Engine{"no speech-to-text": {}, `does not list "amy"`: {Speaks: true, Model: "amy"}} {
		engine.Address = s.address.String()
		if _, err := engine.Describe(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to say %q", err, want)
		}
	}
}

func TestAnEngineRecognisesSpeaksAndPassesOnErrors(t *testing.T) {
	engine := Engine{Address: serve(t, "127.0.0.1").address.String()}
	if got, err := engine.Transcribe(t.Context(), dialledtest.Say("lights on", 8000), nil); got != "lights on" {
		t.Errorf("got %q, %v", got, err)
	}
	var length time.Duration
	play := func(pcm []byte, rate int) error {
		length += audio.Duration(pcm, rate)
		return nil
	}
	must(t, engine.Synthesize(t.Context(), &enginev1.SynthesizeRequest{Text: "Hello."}, play))
	if length.Round(time.Millisecond) != dialledtest.ReplyLength {
		t.Errorf("got %v of speech", length)
	}
	if err := engine.Synthesize(t.Context(), &enginev1.SynthesizeRequest{}, play); err == nil || !strings.Contains(err.Error(), "there is no text") {
		t.Errorf("got %v", err)
	}
}
