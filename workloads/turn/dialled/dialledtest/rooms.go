// Package dialledtest gives the tests of a protocol a real hub, with simulated speech and turns.
package dialledtest

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/room"
)

const (
	// VoiceRate is the rate of replies, each of which is a tone.
	VoiceRate = 22050
	// ReplyLength is how long that tone lasts.
	ReplyLength = 300 * time.Millisecond
	// Question is a request that is answered with a question.
	Question = "ask me"
	// A spoken text has each byte in the low bits of samplesPerByte samples.
	samplesPerByte = 40
	speechSamples  = audio.Rate * 6 / 10
)

// Rooms is a hub whose turns only say that they are done.
type Rooms struct {
	*room.Hub

	mu    sync.Mutex
	acted []string
}

// New declares the satellites.
func New(satellites ...*householdv1.Satellite) *Rooms {
	r := &Rooms{}
	r.Hub = &room.Hub{Speech: Speech{}, Reader: reader{}, RunTurn: r.run, House: &latest.Value[*house.House]{}, Settings: &latest.Value[*householdv1.Settings]{}}
	r.Declare(satellites...)
	return r
}

// Declare replaces the satellites.
func (r *Rooms) Declare(satellites ...*householdv1.Satellite) {
	r.Settings.Set(&householdv1.Settings{Profile: &householdv1.Profile{WakeWords: []string{"Nova"}}, Satellites: satellites})
}

// Acted lists the turns so far, as "zone: text".
func (r *Rooms) Acted() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.acted)
}

func (r *Rooms) run(ctx context.Context, request machine.Request) *turnv1.Turn {
	if request.Abort != turnv1.Ending_ENDING_UNSPECIFIED {
		return &turnv1.Turn{Reply: request.Notice, Trace: &turnv1.Trace{Ending: request.Abort}}
	}
	r.mu.Lock()
	r.acted = append(r.acted, request.Zone+": "+request.Text)
	r.mu.Unlock()
	turn := &turnv1.Turn{Heard: request.Text, Reply: "Done.", Trace: &turnv1.Trace{Ending: turnv1.Ending_ENDING_ANSWERED}}
	if request.Text == Question {
		turn.Reply, turn.Trace.Ending = "Which one?", turnv1.Ending_ENDING_ASKED
	}
	_ = request.Speak(ctx, turn.GetReply()) // It fails only when stopped.
	return turn
}

type reader struct{}

func (reader) Vocabulary() []string { return nil }

func (reader) Read(string, string) dialogue.Sense {
	return dialogue.Sense{Completeness: dialogue.Closed, Understood: true}
}

func (reader) Speculate(context.Context, string, string) *dialogue.Guess { return nil }

func (reader) PrepareReply(context.Context, string, string) {}

// Say makes 600 ms of a sound, rising and falling up to a peak, in which Speech recognises a text.
func Say(text string, peak float64) []byte {
	samples := make([]int16, speechSamples)
	for i := range samples {
		samples[i] = int16(peak*(0.6+0.4*math.Sin(float64(i)/500))) | 0x180
		if samples[i] &^= 0x7F; i/samplesPerByte < len(text) {
			samples[i] |= int16(text[i/samplesPerByte])
		}
	}
	return audio.PCM(samples)
}

// Speech recognises what Say made, and speaks in a tone.
type Speech struct{}

// Synthesize implements room.Speech.
func (Speech) Synthesize(_ context.Context, _ string, play func([]byte, int) error) error {
	samples := make([]int16, VoiceRate*ReplyLength/time.Second)
	for i := range samples {
		samples[i] = int16(8000 * math.Sin(2*math.Pi*440*float64(i)/VoiceRate))
	}
	return play(audio.PCM(samples), VoiceRate)
}

// Recognize implements room.Speech.
func (Speech) Recognize(ctx context.Context) (enginev1.EngineService_RecognizeClient, error) {
	return &recognition{ctx: ctx, responses: make(chan *enginev1.RecognizeResponse, 1<<12)}, nil
}

type recognition struct {
	grpc.ClientStream
	ctx       context.Context
	responses chan *enginev1.RecognizeResponse
	samples   []int16
	discarded int
}

func speaking(sample int16) bool { return sample >= 0x100 }

func (r *recognition) Send(request *enginev1.RecognizeRequest) error {
	const perMilli = audio.Rate / 1000
	switch start := len(r.samples); {
	case request.GetPcm() != nil:
		r.samples = append(r.samples, audio.Samples(request.GetPcm())...)
		activity := &enginev1.Activity{StartMs: uint64(start / perMilli), EndMs: uint64(len(r.samples) / perMilli)}
		if slices.ContainsFunc(r.samples[start:], speaking) {
			activity.Probability = 1
		}
		r.responses <- &enginev1.RecognizeResponse{Kind: &enginev1.RecognizeResponse_Activity{Activity: activity}}
	case request.GetDiscard() != nil:
		r.discarded = min(start, int(request.GetDiscard().GetBeforeMs())*perMilli)
	case request.GetFinalize() != nil:
		var text strings.Builder
		speech := slices.DeleteFunc(slices.Clone(r.samples[r.discarded:]), func(sample int16) bool { return !speaking(sample) })
		for i := 0; i < len(speech) && speech[i]&0x7F != 0; i += samplesPerByte {
			text.WriteByte(byte(speech[i] & 0x7F))
		}
		transcript := &enginev1.Transcript{Text: text.String(), FinalizeId: request.GetFinalize().GetId()}
		r.responses <- &enginev1.RecognizeResponse{Kind: &enginev1.RecognizeResponse_Transcript{Transcript: transcript}}
	}
	return nil
}

func (r *recognition) Recv() (*enginev1.RecognizeResponse, error) {
	select {
	case response := <-r.responses:
		return response, nil
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	}
}

// patience is long, for a loaded machine. No test waits it out unless it fails.
const patience = time.Minute

// Await fails the test unless something comes to be true.
func Await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Next fails the test unless something comes.
func Next[T any](t *testing.T, from <-chan T) (next T) {
	t.Helper()
	select {
	case next = <-from:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for a %T", next)
	}
	return next
}

// Background runs something until the test ends, and waits for it then.
func Background(t *testing.T, run func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { run(t.Context()) })
	t.Cleanup(running.Wait)
}
