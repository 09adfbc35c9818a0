package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
)

// The cache holds at most cachedSentences × maxCachedBytes of audio: 10 MiB.
const (
	cachedSentences = 64
	maxCachedBytes  = 160 << 10
)

// Speech recognises and synthesises with the active engines.
type Speech struct {
	pool  *Pool
	cache *lru.Cache[string, []*enginev1.SynthesizeResponse]
}

// NewSpeech uses the pool's engines.
func NewSpeech(pool *Pool) *Speech {
	cache, _ := lru.New[string, []*enginev1.SynthesizeResponse](cachedSentences) // Only a size below one fails.
	return &Speech{pool: pool, cache: cache}
}

// Recognize opens a stream that lasts until ctx ends, or neither its engine nor a stand-by answers.
func (s *Speech) Recognize(ctx context.Context) (enginev1.EngineService_RecognizeClient, error) {
	var used []*connection
	open := func() (enginev1.EngineService_RecognizeClient, error) {
		connected, err := s.pool.active(Recognition, used...)
		if err != nil {
			return nil, err
		}
		used = append(used, connected)
		bounded, release := connected.bound(ctx)
		context.AfterFunc(bounded, release)
		return connected.client.Recognize(bounded)
	}
	stream, err := open()
	if err != nil {
		return nil, err
	}
	return &recognition{ClientStream: stream, ctx: ctx, open: open, stream: stream}, nil
}

// Synthesize passes a sentence's audio to play, piece by piece. Recent sentences come from memory.
func (s *Speech) Synthesize(ctx context.Context, text string, play func(pcm []byte, rate int) error) error {
	connected, err := s.pool.active(Synthesis)
	if err != nil {
		return err
	}
	request := s.request(connected.description, text)
	key := fmt.Sprint(connected.description.GetModel(), request.GetVoice(), request.GetSettings(), text)
	if pieces, cached := s.cache.Get(key); cached {
		for _, piece := range pieces {
			if err := play(piece.GetPcm(), int(piece.GetSampleRate())); err != nil {
				return err
			}
		}
		return nil
	}
	ctx, release := connected.bound(ctx)
	defer release()
	stream, err := connected.client.Synthesize(ctx, request)
	var pieces []*enginev1.SynthesizeResponse
	size := 0
	for err == nil {
		var piece *enginev1.SynthesizeResponse
		if piece, err = stream.Recv(); err == nil && piece.GetSampleRate() > 0 {
			pieces, size = append(pieces, piece), size+len(piece.GetPcm())
			err = play(piece.GetPcm(), int(piece.GetSampleRate()))
		}
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("synthesise speech: %w", err)
	}
	if size <= maxCachedBytes {
		s.cache.Add(key, pieces)
	}
	return nil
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
