package engine

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/foreign"
)

// reader takes a second to say a text, whose audio is its letters.
type reader struct {
	foreign.Server
	asked []string
	fail  error
}

func (r *reader) Synthesize(_ context.Context, request *enginev1.SynthesizeRequest, play func([]byte, int) error) error {
	r.asked = append(r.asked, request.GetText())
	if time.Sleep(time.Second); r.fail != nil {
		return r.fail
	}
	return play([]byte(request.GetText()), audio.Rate)
}

func speechOf(t *testing.T, server *reader) *Speech {
	engine := &householdv1.Engine{Role: Synthesis, Active: true, Addresses: []string{"voice"}}
	pool, answering := &Pool{Settings: &latest.Value[*householdv1.Settings]{}}, &probe{}
	pool.Settings.Set(&householdv1.Settings{Engines: []*householdv1.Engine{engine}})
	answering.state.Set(probeState{connection: &connection{client: foreign.Client{Server: server}, alive: t.Context()}})
	pool.probes = map[target]*probe{pool.targetOf(engine, "voice"): answering}
	return NewSpeech(pool)
}

func say(ctx context.Context, speech *Speech, text string) (said string, err error) {
	err = speech.Synthesize(ctx, text, func(pcm []byte, _ int) error {
		said += string(pcm)
		return nil
	})
	return said, err
}

func TestAPreparedSentenceIsMadeOnceAndOnlyItIsReused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &reader{}
		speech := speechOf(t, server)
		speech.Prepare(t.Context(), "Done.")
		for _, text := range []string{"Done.", "It did not answer.", "Done."} {
			if said, err := say(t.Context(), speech, text); said != text || err != nil {
				t.Errorf("got %q and %v, want %q", said, err, text)
			}
		}
		if want := []string{"Done.", "It did not answer."}; !slices.Equal(server.asked, want) {
			t.Errorf("the engine was asked for %q, want %q", server.asked, want)
		}
	})
}

func TestAFailedSentenceIsTriedAfresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &reader{fail: errors.New("no voice")}
		speech := speechOf(t, server)
		if _, err := say(t.Context(), speech, "Done."); !errors.Is(err, server.fail) {
			t.Errorf("got %v, want the engine's error", err)
		}
		server.fail = nil
		if said, err := say(t.Context(), speech, "Done."); said != "Done." || err != nil {
			t.Errorf("got %q and %v the second time", said, err)
		}
	})
}
