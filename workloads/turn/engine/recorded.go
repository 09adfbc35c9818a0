package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"

	"google.golang.org/grpc"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// recorded is what turn knows of home's recorded voices. It holds the clips of one, the last that spoke.
type recorded struct {
	mu        sync.Mutex
	revisions map[string]string
	held      heldVoice
}

type heldVoice struct {
	name, revision string
	reference      *enginev1.Reference
}

// FollowVoices learns of changes to the recorded voices until ctx ends.
func (s *Speech) FollowVoices(ctx context.Context) {
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[voicev1.WatchVoicesResponse], error) {
			return s.Voices.WatchVoices(ctx, &voicev1.WatchVoicesRequest{})
		},
		func(message *voicev1.WatchVoicesResponse) { s.revise(message.GetRevisions()) },
		func(error) {})
}

// revise forgets a voice that has changed, with all that was said in it: its clips may have been erased.
func (s *Speech) revise(revisions map[string]string) {
	s.recorded.mu.Lock()
	defer s.recorded.mu.Unlock()
	s.recorded.revisions = revisions
	if held := s.recorded.held; held.revision != revisions[held.name] {
		s.recorded.held = heldVoice{}
		s.cache.Purge()
	}
}

func clones(offered *enginev1.DescribeResponse) bool {
	return offered.GetVoiceSource() == enginev1.VoiceSource_VOICE_SOURCE_CLONED
}

// reference is the profile's recorded voice, for an engine that clones. Without one the engine
// speaks in a voice of its own, which is better than silence.
func (s *Speech) reference(ctx context.Context, v voice) *enginev1.Reference {
	offered, name := v.description, v.profile.GetVoice()
	s.recorded.mu.Lock()
	revision, held := s.recorded.revisions[name], s.recorded.held
	s.recorded.mu.Unlock()
	if !clones(offered) || revision == "" {
		return nil
	}
	if held.name == name {
		return held.reference
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	read, err := s.readVoice(ctx, name)
	if err != nil {
		slog.Warn("the recorded voice cannot be read, so the engine's own speaks", "voice", name, "error", err)
		return nil
	}
	s.recorded.mu.Lock()
	defer s.recorded.mu.Unlock()
	if read.revision == s.recorded.revisions[name] {
		s.recorded.held = read
	}
	return read.reference
}

func (s *Speech) readVoice(ctx context.Context, name string) (heldVoice, error) {
	read, digest := heldVoice{name: name, reference: &enginev1.Reference{}}, sha256.New()
	stream, err := s.Voices.ReadVoice(ctx, &voicev1.ReadVoiceRequest{Name: name, ReferenceOnly: true})
	for err == nil {
		var one *voicev1.ReadVoiceResponse
		if one, err = stream.Recv(); err == nil {
			transcript := one.GetClip().GetTranscript()
			read.revision = one.GetRevision()
			read.reference.Clips = append(read.reference.Clips, &enginev1.Clip{Pcm: one.GetPcm(), SampleRate: one.GetSampleRate(), Transcript: transcript})
			fmt.Fprintln(digest, one.GetClip().GetId(), transcript) // A clip's id is a digest of its sound.
		}
	}
	if !errors.Is(err, io.EOF) {
		return heldVoice{}, err
	}
	read.reference.Digest = hex.EncodeToString(digest.Sum(nil))
	return read, nil
}
