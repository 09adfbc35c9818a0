// Package voice keeps the recordings from which an engine clones or learns a voice.
package voice

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Callers says who may use the service. Nothing that is said or typed can change a voice.
var Callers = rpc.Callers{
	voicev1.VoiceService_ListVoices_FullMethodName:    {pki.Dashboard, pki.CLI},
	voicev1.VoiceService_CreateVoice_FullMethodName:   {pki.Dashboard, pki.CLI},
	voicev1.VoiceService_DeleteVoice_FullMethodName:   {pki.Dashboard, pki.CLI},
	voicev1.VoiceService_AddClip_FullMethodName:       {pki.Dashboard, pki.CLI},
	voicev1.VoiceService_SetTranscript_FullMethodName: {pki.Dashboard, pki.CLI},
	voicev1.VoiceService_DeleteClip_FullMethodName:    {pki.Dashboard, pki.CLI},
	voicev1.VoiceService_GetClip_FullMethodName:       {pki.Dashboard, pki.CLI, pki.Turn},
	voicev1.VoiceService_ReadVoice_FullMethodName:     {pki.Turn, pki.CLI, pki.Trainer},
	voicev1.VoiceService_WatchVoices_FullMethodName:   {pki.Turn},
}

// Service implements VoiceService.
type Service struct {
	voicev1.UnimplementedVoiceServiceServer
	db       *sql.DB
	changing sync.Mutex
	// all is what the database holds, less the sound. Nothing in it is ever modified.
	all latest.Value[voices]
}

// New migrates the tables and reads the voices.
func New(ctx context.Context, db *sql.DB) (*Service, error) {
	if err := migrate(ctx, db); err != nil {
		return nil, err
	}
	s := &Service{db: db}
	all, err := load(ctx, db)
	s.all.Set(all)
	return s, err
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { voicev1.RegisterVoiceServiceServer(server, s) }

// Revision is a voice's revision, which is empty unless there is such a voice with a usable clip.
func (s *Service) Revision(name string) string {
	voice, _ := s.all.Now().named(name)
	return voice.GetRevision()
}

// Named is nil unless there is such a voice. Readers must not change it.
func (s *Service) Named(name string) *voicev1.Voice {
	voice, _ := s.all.Now().named(name)
	return voice
}

// change runs one change at a time, to its end whether or not the caller still waits, and returns
// the voices after it.
func (s *Service) change(ctx context.Context, apply func(context.Context, voices) error) (voices, error) {
	ctx = context.WithoutCancel(ctx)
	s.changing.Lock()
	defer s.changing.Unlock()
	failure := apply(ctx, s.all.Now())
	if _, refused := status.FromError(failure); refused && failure != nil {
		return nil, failure
	}
	all, err := load(ctx, s.db)
	if err == nil {
		s.all.Set(all)
	}
	if err := errors.Join(failure, err); err != nil {
		return nil, status.Errorf(codes.Internal, "store the recorded voices: %v", err)
	}
	return all, nil
}

type voices []*voicev1.Voice

func (all voices) named(name string) (*voicev1.Voice, error) {
	if i := slices.IndexFunc(all, func(voice *voicev1.Voice) bool { return voice.GetName() == name }); i >= 0 {
		return all[i], nil
	}
	return nil, status.Errorf(codes.NotFound, "there is no recorded voice %.80q", name)
}

func (all voices) clip(id string) (*voicev1.Clip, error) {
	for _, voice := range all {
		if i := slices.IndexFunc(voice.GetClips(), func(clip *voicev1.Clip) bool { return clip.GetId() == id }); i >= 0 {
			return voice.GetClips()[i], nil
		}
	}
	return nil, status.Errorf(codes.NotFound, "there is no clip %.80q; it may have been deleted", id)
}

func (all voices) duration() (total time.Duration) {
	for _, voice := range all {
		for _, clip := range voice.GetClips() {
			total += clip.GetDuration().AsDuration()
		}
	}
	return total
}
