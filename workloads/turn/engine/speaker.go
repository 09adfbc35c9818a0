package engine

import (
	"context"
	"errors"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/telemetry"
)

// Embed describes the voice in a sound, with the active speaker engine.
func (s *Speech) Embed(ctx context.Context, pcm []byte) (*enginev1.EmbedResponse, error) {
	connected, err := s.pool.active(string(v1.RoleSpeaker))
	if err != nil {
		return nil, err
	}
	if connected.speaker == nil {
		return nil, errors.New("a speaker engine must speak Nova's own protocol")
	}
	ctx, release := connected.bound(ctx)
	defer release()
	ctx, called := telemetry.EngineCall(ctx, v1.RoleSpeaker)
	embedding, err := connected.speaker.Embed(ctx, &enginev1.EmbedRequest{Pcm: pcm})
	called(err)
	return embedding, err
}
