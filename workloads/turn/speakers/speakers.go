// Package speakers finds out whose voice an utterance is, beside its recognition. Nothing waits for
// the answer unless it chooses to, and then with a bound.
package speakers

import (
	"context"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/voiceprint"
)

// workTimeout is when an engine, or home, is given up.
const workTimeout = 5 * time.Second

// Recogniser is safe for concurrent use. A nil one hears no voices.
type Recogniser struct {
	Embed    func(ctx context.Context, pcm []byte) (*enginev1.EmbedResponse, error)
	Home     speakerv1.RecognitionServiceClient
	Settings *latest.Value[*householdv1.Settings]
	Roster   latest.Value[*speakerv1.Roster]

	working sync.WaitGroup
}

// Follow keeps the roster current until ctx ends, and calls purged after each purge.
func (r *Recogniser) Follow(ctx context.Context, purged func()) {
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[speakerv1.WatchResponse], error) {
			return r.Home.Watch(ctx, &speakerv1.WatchRequest{})
		},
		func(message *speakerv1.WatchResponse) {
			if message.GetRoster().GetPurges() > r.Roster.Now().GetPurges() {
				purged()
			}
			r.Roster.Set(message.GetRoster())
		},
		func(error) {})
}

// Wait returns once no work is under way. It comes after the last turn.
func (r *Recogniser) Wait() { r.working.Wait() }

// On reports whether the household has a speaker engine.
func (r *Recogniser) On() bool {
	return r != nil && slices.ContainsFunc(r.Settings.Now().GetEngines(), func(e *householdv1.Engine) bool {
		return e.GetActive() && e.GetRole() == string(v1.RoleSpeaker)
	})
}

// Names lists what the household's people are called.
func (r *Recogniser) Names() []string {
	if r == nil {
		return nil
	}
	return r.Roster.Now().GetNames()
}

// Clip is the sound of one utterance.
type Clip struct {
	Frames [][]byte
	// Source names the microphone.
	Source string
	// Mixed says that Nova's own voice, or other talk, may be in it. It then trains nothing.
	Mixed bool
}

// Hear returns at once, and nil without a speaker engine. While no voice is enrolled, the engine is
// not asked until an introduction needs it.
func (r *Recogniser) Hear(clip Clip) *Voice {
	if !r.On() {
		return nil
	}
	v := &Voice{recogniser: r, source: clip.Source, mixed: clip.Mixed}
	switch {
	case time.Duration(len(clip.Frames))*audio.FrameDuration < voiceprint.ShortestSpeech:
		v.settle(Verdict{Reason: string(voiceprint.TooShort)})
	case !r.Roster.Now().GetEnrolled():
		v.frames = clip.Frames
		v.settle(Verdict{Reason: string(voiceprint.NoProfiles)})
	default:
		ctx, cancel := context.WithTimeout(context.Background(), workTimeout)
		v.cancel = cancel
		r.working.Go(func() {
			defer cancel()
			v.settle(r.identify(ctx, clip))
		})
	}
	return v
}

func (r *Recogniser) sample(ctx context.Context, frames [][]byte, source string) (*speakerv1.Sample, error) {
	embedding, err := r.Embed(ctx, slices.Concat(frames...))
	return &speakerv1.Sample{Embedding: embedding, Source: source}, err
}

func (r *Recogniser) identify(ctx context.Context, clip Clip) Verdict {
	sample, err := r.sample(ctx, clip.Frames, clip.Source)
	if err != nil {
		return Verdict{Reason: "the speaker engine did not answer", Failed: true}
	}
	found, err := r.Home.Identify(ctx, &speakerv1.IdentifyRequest{Sample: sample})
	if err != nil {
		return Verdict{Reason: "home did not answer", Failed: true}
	}
	return Verdict{
		Voice: rpc.Voice{Person: found.GetPerson()}, Name: found.GetName(), Reason: found.GetReason(),
		profile: found.GetProfile(), score: found.GetScore(), unlike: found.GetUnlike(), sample: sample,
	}
}
