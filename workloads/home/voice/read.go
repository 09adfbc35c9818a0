package voice

import (
	"context"
	"database/sql"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
)

// ListVoices implements VoiceService.
func (s *Service) ListVoices(context.Context, *voicev1.ListVoicesRequest) (*voicev1.ListVoicesResponse, error) {
	return &voicev1.ListVoicesResponse{Voices: s.all.Now()}, nil
}

// GetClip implements VoiceService.
func (s *Service) GetClip(ctx context.Context, request *voicev1.GetClipRequest) (*voicev1.GetClipResponse, error) {
	clip, err := s.all.Now().clip(request.GetId())
	if err != nil {
		return nil, err
	}
	pcm, err := s.sound(ctx, clip)
	return &voicev1.GetClipResponse{Clip: clip, Pcm: pcm, SampleRate: rate}, err
}

// ReadVoice implements VoiceService.
func (s *Service) ReadVoice(request *voicev1.ReadVoiceRequest, stream voicev1.VoiceService_ReadVoiceServer) error {
	voice, err := s.all.Now().named(request.GetName())
	if err != nil {
		return err
	}
	clips := usable(voice)
	if request.GetReferenceOnly() {
		clips = reference(voice)
	}
	if len(clips) == 0 {
		return status.Errorf(codes.FailedPrecondition, "the recorded voice %q has no clip with speech and its words; add one in the workspace", voice.GetName())
	}
	for _, clip := range clips {
		pcm, err := s.sound(stream.Context(), clip)
		if err != nil {
			return err
		}
		if err := stream.Send(&voicev1.ReadVoiceResponse{Clip: clip, Pcm: pcm, SampleRate: rate, Revision: voice.GetRevision()}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) sound(ctx context.Context, clip *voicev1.Clip) ([]byte, error) {
	pcm, err := readSound(ctx, s.db, clip.GetId())
	if errors.Is(err, sql.ErrNoRows) {
		return nil, status.Error(codes.Aborted, "a clip was deleted while it was being read")
	}
	return pcm, err
}

// WatchVoices implements VoiceService.
func (s *Service) WatchVoices(_ *voicev1.WatchVoicesRequest, stream voicev1.VoiceService_WatchVoicesServer) error {
	for all := range s.all.All(stream.Context()) {
		revisions := map[string]string{}
		for _, voice := range all {
			if voice.GetRevision() != "" {
				revisions[voice.GetName()] = voice.GetRevision()
			}
		}
		if err := stream.Send(&voicev1.WatchVoicesResponse{Revisions: revisions}); err != nil {
			return err
		}
	}
	return nil
}
