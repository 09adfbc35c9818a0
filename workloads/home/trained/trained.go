// Package trained hears from trainers, keeps the voices that they make, and hands those to engines.
package trained

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	trainingv1 "nova.home.arpa/nova/api/proto/nova/training/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/training"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	sweepEvery = time.Second
	// strayTime is how long a voice is kept whose training was gone when home started. A start with
	// the wrong manifests must not cost hours of training.
	strayTime = 24 * time.Hour
)

// Callers says who may call the service.
var Callers = rpc.Callers{
	trainingv1.TrainingService_Report_FullMethodName:       {pki.Trainer},
	trainingv1.TrainingService_Publish_FullMethodName:      {pki.Trainer},
	trainingv1.TrainingService_WatchTrained_FullMethodName: {pki.Engine},
	trainingv1.TrainingService_ReadTrained_FullMethodName:  {pki.Engine},
}

// Service implements TrainingService.
type Service struct {
	trainingv1.UnimplementedTrainingServiceServer

	shelf    shelf
	compiled *latest.Value[*config.Compiled]
	recorded func(name string) *voicev1.Voice
	// offered has the version of each voice that engines get.
	offered latest.Value[map[string]string]

	mu      sync.Mutex
	records map[string]record
	// claimed names the records whose training has been seen since the start.
	claimed map[string]bool
}

// New keeps trained voices in dir. Recorded gives nil for a voice that home does not have.
func New(dir string, compiled *latest.Value[*config.Compiled], recorded func(name string) *voicev1.Voice) *Service {
	return &Service{shelf: shelf(dir), compiled: compiled, recorded: recorded, records: shelf(dir).load(), claimed: map[string]bool{}}
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { trainingv1.RegisterTrainingServiceServer(server, s) }

// declared is nil for a training that the manifests do not have.
func (s *Service) declared(name string) *v1.VoiceTraining {
	if compiled := s.compiled.Now(); compiled != nil {
		if i := slices.IndexFunc(compiled.Spec.VoiceTrainings, func(t v1.VoiceTraining) bool { return t.Name == name }); i >= 0 {
			return &compiled.Spec.VoiceTrainings[i]
		}
	}
	return nil
}

// Run erases each trained voice whose VoiceTraining or recording has been deleted.
func (s *Service) Run(ctx context.Context) error {
	for started := time.Now(); ctx.Err() == nil; {
		compiled, recompiled := s.compiled.Get()
		var again <-chan time.Time
		if compiled != nil {
			s.mu.Lock()
			s.sweep(time.Since(started) >= strayTime)
			if len(s.records)+len(compiled.Spec.VoiceTrainings) > 0 {
				again = time.After(sweepEvery)
			}
			s.mu.Unlock()
		}
		select {
		case <-ctx.Done():
		case <-recompiled:
		case <-again:
		}
	}
	return nil
}

// sweep also sets what is offered. The caller holds mu.
func (s *Service) sweep(strays bool) {
	offered := map[string]string{}
	for name, kept := range s.records {
		t := s.declared(name)
		switch {
		case t != nil && kept.Voice.Version == "" && s.recorded(t.Spec.RecordedVoice) != nil:
			s.claimed[name] = true
		case t != nil && s.recorded(kept.Voice.Recording) != nil:
			s.claimed[name], offered[name] = true, kept.Voice.Version
		case s.claimed[name] || strays:
			if err := os.RemoveAll(s.shelf.dir(name)); err != nil {
				slog.Error("a deleted training's voice cannot be erased", "training", name, "error", err)
			}
			delete(s.records, name)
			delete(s.claimed, name)
		}
	}
	if before := s.offered.Now(); before == nil || !maps.Equal(before, offered) {
		s.offered.Set(offered)
	}
}

// asked returns the training that wants this work of this caller.
func (s *Service) asked(ctx context.Context, work *trainingv1.Work) (*v1.VoiceTraining, error) {
	if own := rpc.Caller(ctx).Name; own != "" && own != work.GetName() {
		return nil, status.Errorf(codes.PermissionDenied, "the trainer of %s may not speak for %q", own, work.GetName())
	}
	t := s.declared(work.GetName())
	if t == nil || training.RecipeOf(t.Spec).Digest() != work.GetRecipe() || s.recorded(t.Spec.RecordedVoice) == nil {
		return nil, status.Errorf(codes.FailedPrecondition, "the training %q has been changed or deleted, or its recorded voice has", work.GetName())
	}
	return t, nil
}

// Report implements TrainingService.
func (s *Service) Report(ctx context.Context, request *trainingv1.ReportRequest) (*trainingv1.ReportResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, err := s.asked(ctx, request.GetWork())
	if err != nil {
		return nil, err
	}
	kept := s.records[t.Name]
	before := kept.Progress
	kept.heardAt, kept.note = time.Now(), request.GetNote()
	kept.Progress = progress{request.GetWork().GetRecipe(), request.GetStage(), request.GetPercent(), request.GetEpoch(), request.GetEpochs()}
	if s.records[t.Name] = kept; kept.Progress != before {
		err = s.shelf.save(t.Name, kept)
	}
	s.sweep(false)
	return &trainingv1.ReportResponse{}, err
}

// Publish implements TrainingService.
func (s *Service) Publish(stream trainingv1.TrainingService_PublishServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	t, err := s.asked(stream.Context(), first.GetWork())
	if err != nil {
		return err
	}
	made := voice{Version: rand.Text(), Recipe: first.GetWork().GetRecipe(), Recording: t.Spec.RecordedVoice, Revision: first.GetRevision()}
	dir := s.shelf.weights(t.Name, made.Version)
	if err = os.MkdirAll(dir, 0o700); err == nil {
		err = training.ReceiveFiles(dir, func() (*trainingv1.Piece, error) {
			request, err := stream.Recv()
			return request.GetPiece(), err
		})
	}
	if err == nil {
		err = s.adopt(stream.Context(), first.GetWork(), made)
	}
	if err == nil {
		return stream.SendAndClose(&trainingv1.PublishResponse{})
	}
	_ = os.RemoveAll(dir) // The next start removes what is left.
	if errors.Is(err, training.ErrNotAVoice) {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	return err
}

func (s *Service) adopt(ctx context.Context, work *trainingv1.Work, made voice) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.asked(ctx, work); err != nil {
		return err
	}
	name := work.GetName()
	if err := s.shelf.save(name, record{Voice: made}); err != nil {
		return err
	}
	if replaced := s.records[name].Voice.Version; replaced != "" {
		_ = os.RemoveAll(s.shelf.weights(name, replaced)) // The next start removes what is left.
	}
	s.records[name] = record{Voice: made}
	s.sweep(false)
	return nil
}

// WatchTrained implements TrainingService.
func (s *Service) WatchTrained(_ *trainingv1.WatchTrainedRequest, stream trainingv1.TrainingService_WatchTrainedServer) error {
	for versions := range s.offered.All(stream.Context()) {
		if err := stream.Send(&trainingv1.WatchTrainedResponse{Versions: versions}); err != nil {
			return err
		}
	}
	return nil
}

// ReadTrained implements TrainingService.
func (s *Service) ReadTrained(request *trainingv1.ReadTrainedRequest, stream trainingv1.TrainingService_ReadTrainedServer) error {
	err := fs.ErrNotExist
	if version, offered := s.offered.Now()[request.GetName()]; offered && version == request.GetVersion() {
		err = training.SendFiles(s.shelf.weights(request.GetName(), version), func(piece *trainingv1.Piece) error {
			return stream.Send(&trainingv1.ReadTrainedResponse{Piece: piece})
		})
	}
	if errors.Is(err, fs.ErrNotExist) {
		return status.Errorf(codes.NotFound, "home has no such version of the trained voice %q", request.GetName())
	}
	return err
}
