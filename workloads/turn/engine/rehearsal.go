package engine

import (
	"context"
	"errors"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"nova.home.arpa/nova/internal/audio"
)

// roomTone is the quiet that a satellite sends on either side of speech.
const roomTone = 20 * audio.FrameBytes

// Rehearse has the voice that would take a reply say a sentence to nobody, and returns the sound as
// a microphone would. It is never from memory, and gives way to turns.
func (s *Speech) Rehearse(ctx context.Context, text string) ([]byte, error) {
	s.pool.stage.mu.Lock()
	voices := s.pool.voices(s.pool.Settings.Now())
	s.pool.stage.mu.Unlock()
	if len(voices) == 0 {
		return nil, s.pool.voiceless()
	}
	request := voices[0].request(text)
	request.Reference = s.reference(ctx, voices[0])
	pcm, rate, err := s.sayAside(ctx, voices[0].connection, request)
	if err != nil {
		return nil, err
	}
	if !sounds(pcm) {
		return nil, errors.New("the voice gave only silence")
	}
	return slices.Concat(make([]byte, roomTone), audio.Resample(pcm, rate, audio.Rate), make([]byte, roomTone)), nil
}

// Transcribe has the recogniser write down a whole sound, and gives way to turns.
func (s *Speech) Transcribe(ctx context.Context, pcm []byte) (text string, err error) {
	connected, err := s.pool.active(Recognition)
	if err != nil {
		return "", status.Error(codes.FailedPrecondition, err.Error())
	}
	err = lend(ctx, &s.hearing, connected, func(ctx context.Context) (err error) {
		text, err = transcribe(ctx, connected.client, pcm)
		return err
	})
	return text, err
}
