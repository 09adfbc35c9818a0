package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/latest"
)

// The cache holds at most cachedSentences × maxCachedBytes of audio: 10 MiB.
const (
	cachedSentences = 64
	maxCachedBytes  = 160 << 10
	// A longer text is neither shared nor kept.
	maxSharedText = 120
	// synthesisTimeout frees an engine that hangs. The longest announcement is well within it.
	synthesisTimeout = 2 * time.Minute
)

// rendition is a sentence's audio, which may be played while it is still being made.
type rendition struct {
	pieces []*enginev1.SynthesizeResponse
	// end is io.EOF once it is whole.
	end error
}

// Synthesize passes a sentence's audio to play, piece by piece. Recent sentences come from memory.
func (s *Speech) Synthesize(ctx context.Context, text string, play func(pcm []byte, rate int) error) error {
	progress, err := s.render(ctx, text)
	if err != nil {
		return err
	}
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
	if len(text) <= maxSharedText {
		_, _ = s.render(ctx, text) // Saying it will report a failure.
	}
}

// render returns the sentence as it is made, and starts on it if nobody has.
func (s *Speech) render(ctx context.Context, text string) (*latest.Value[rendition], error) {
	connected, err := s.pool.active(Synthesis)
	if err != nil {
		return nil, err
	}
	request := s.request(connected.description, text)
	request.Reference = s.reference(ctx, connected.description)
	key := fmt.Sprint(connected.description.GetModel(), request.GetVoice(), request.GetReference().GetDigest(), request.GetSettings(), text)
	if progress, known := s.cache.Get(key); known {
		return progress, nil
	}
	progress := &latest.Value[rendition]{}
	progress.Set(rendition{})
	if len(text) <= maxSharedText {
		// Another room may be playing it too, so stopping one does not stop the work.
		ctx = context.WithoutCancel(ctx)
		s.cache.Add(key, progress)
	}
	finished := s.speaking.claim()
	go func() {
		defer finished()
		ctx, cancel := context.WithTimeout(ctx, synthesisTimeout)
		defer cancel()
		bounded, release := connected.bound(ctx)
		defer release()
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
		if made.end = err; !errors.Is(err, io.EOF) || size > maxCachedBytes {
			s.cache.Remove(key)
		}
		progress.Set(made)
	}()
	return progress, nil
}

// request leaves out what the engine does not offer: a stand-by with other voices must still speak.
func (s *Speech) request(offered *enginev1.DescribeResponse, text string) *enginev1.SynthesizeRequest {
	profile := s.pool.Settings.Now().GetProfile()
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
