package engine

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/precedence"
)

// Speech recognises and synthesises with the active engines.
type Speech struct {
	// Voices is home's store of recorded voices.
	Voices voicev1.VoiceServiceClient

	pool  *Pool
	cache *lru.Cache[string, *latest.Value[rendition]]

	recorded          recorded
	speaking, hearing precedence.Order
}

// NewSpeech uses the pool's engines.
func NewSpeech(pool *Pool) *Speech {
	cache, _ := lru.New[string, *latest.Value[rendition]](cachedSentences) // Only a size below one fails.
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
	return &recognition{ClientStream: stream, ctx: ctx, open: open, order: &s.hearing, stream: stream}, nil
}
