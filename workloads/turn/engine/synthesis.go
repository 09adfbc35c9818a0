package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/telemetry"
)

// The cache holds at most cachedSentences × maxCachedBytes of audio: 10 MiB.
const (
	cachedSentences = 64
	maxCachedBytes  = 160 << 10
	// A longer text is neither shared nor kept.
	maxSharedText = 120
	// synthesisTimeout frees an engine that hangs. The longest announcement is well within it.
	synthesisTimeout = 2 * time.Minute
	// soundPatience is how long a voice may take to begin while another could speak instead.
	soundPatience = 10 * time.Second
)

// rendition is a sentence's audio, which may be played while it is still being made.
type rendition struct {
	pieces []*enginev1.SynthesizeResponse
	// end is io.EOF once it is whole.
	end error
}

// Synthesize passes a sentence's audio to play, piece by piece. Recent sentences come from memory.
// When a voice fails before its first audio, the next one says the sentence.
func (s *Speech) Synthesize(ctx context.Context, text string, play func(pcm []byte, rate int) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r, within := ctx.Value(replyKey{}).(*reply)
	if !within {
		r = &reply{ctx: ctx}
	}
	var failed []*connection
	var failure error
	for {
		v, spare, found := s.pool.cast(r, failed)
		if !found {
			return cmp.Or(failure, s.pool.voiceless())
		}
		progress := s.render(ctx, v, text)
		err := awaitSound(ctx, progress, spare)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if s.pool.judge(v, err); err == nil {
			return perform(ctx, progress, play)
		}
		failed, failure = append(failed, v.connection), cmp.Or(failure, fmt.Errorf("synthesise speech: %w", err))
	}
}

// awaitSound returns once a sentence has begun, or has turned out to hold nothing to say.
func awaitSound(ctx context.Context, progress *latest.Value[rendition], spare bool) error {
	if spare {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, soundPatience)
		defer cancel()
	}
	for made := range progress.All(ctx) {
		if len(made.pieces) > 0 || errors.Is(made.end, io.EOF) {
			return nil
		} else if made.end != nil {
			return made.end
		}
	}
	return fmt.Errorf("no sound came within %v", soundPatience)
}

func perform(ctx context.Context, progress *latest.Value[rendition], play func(pcm []byte, rate int) error) error {
	played := 0
	for made := range progress.All(ctx) {
		for ; played < len(made.pieces); played++ {
			if err := play(made.pieces[played].GetPcm(), int(made.pieces[played].GetSampleRate())); err != nil {
				return err
			}
		}
		if errors.Is(made.end, io.EOF) {
			return nil
		} else if made.end != nil {
			return fmt.Errorf("synthesise speech: %w", made.end)
		}
	}
	return ctx.Err()
}

// Prepare starts on a sentence that is likely to be said next, and returns at once.
func (s *Speech) Prepare(ctx context.Context, text string) {
	s.pool.stage.mu.Lock()
	voices := s.pool.voices(s.pool.Settings.Now())
	s.pool.stage.mu.Unlock()
	if len(text) <= maxSharedText && len(voices) > 0 {
		s.render(ctx, voices[0], text) // Saying it will report a failure.
	}
}

// render returns the sentence as it is made, and starts on it if nobody has.
func (s *Speech) render(ctx context.Context, v voice, text string) *latest.Value[rendition] {
	connected, request := v.connection, v.request(text)
	request.Reference = s.reference(ctx, v)
	// A model's name does not tell engines apart: two servers may share one, and a folder may change.
	key := fmt.Sprintf("%q %q %q", []string{v.engine, v.address, v.load, v.description.GetModel(), request.GetVoice(), request.GetReference().GetDigest()}, request.GetSettings(), text)
	if progress, known := s.cache.Get(key); known {
		return progress
	}
	progress := &latest.Value[rendition]{}
	progress.Set(rendition{})
	if len(text) <= maxSharedText {
		// Another room may be playing it too, so stopping one does not stop the work.
		ctx = context.WithoutCancel(ctx)
		s.cache.Add(key, progress)
	}
	finished := s.speaking.Claim()
	go func() {
		defer finished()
		ctx, cancel := context.WithTimeout(ctx, synthesisTimeout)
		defer cancel()
		bounded, release := connected.bound(ctx)
		defer release()
		bounded, called := telemetry.EngineCall(bounded, telemetry.Synthesis)
		var made rendition
		size := 0
		stream, err := connected.client.Synthesize(bounded, request)
		for err == nil {
			var piece *enginev1.SynthesizeResponse
			if piece, err = stream.Recv(); err == nil && piece.GetSampleRate() > 0 {
				made.pieces, size = append(made.pieces, piece), size+len(piece.GetPcm())
				progress.Set(made)
			}
		}
		called(err)
		if made.end = err; !errors.Is(err, io.EOF) || size > maxCachedBytes {
			s.cache.Remove(key)
		}
		progress.Set(made)
	}()
	return progress
}

// request leaves out what the engine does not offer: a stand-by with other voices must still speak.
func (v voice) request(text string) *enginev1.SynthesizeRequest {
	offered, profile := v.description, v.profile
	request := &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{}}
	if slices.ContainsFunc(offered.GetVoices(), func(voice *enginev1.Voice) bool { return voice.GetName() == profile.GetVoice() }) {
		request.Voice = profile.GetVoice()
	}
	for _, setting := range offered.GetSettings() {
		if value, set := profile.GetVoiceSettings()[setting.GetName()]; set {
			request.Settings[setting.GetName()] = value
		}
	}
	return request
}
