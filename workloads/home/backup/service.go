package backup

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

// Callers admits the owner's command line, and the workload that keeps the owner's schedule.
var Callers = rpc.Callers{
	backupv1.BackupService_Take_FullMethodName:       {pki.CLI, pki.Backup},
	backupv1.BackupService_Report_FullMethodName:     {pki.Backup},
	backupv1.BackupService_Restore_FullMethodName:    {pki.CLI},
	backupv1.BackupService_GetRestore_FullMethodName: {pki.CLI},
}

// ErrRestored ends home, so that its pod starts it again.
var ErrRestored = errors.New("stopping, to start again from the restored database")

// Service implements BackupService.
type Service struct {
	backupv1.UnimplementedBackupServiceServer
	Directory Directory
	DB        *sql.DB
	Demo      bool
	Restored  time.Time
	Resources resourcesv1.ResourcesServiceClient
	Compiled  *latest.Value[*config.Compiled]
	// ManifestsDir is empty in a cluster, where home gives away no Secret.
	ManifestsDir string
	TokenFile    string

	committed latest.Value[bool]

	mu sync.Mutex
	// report is nil until one comes, and scheduled is when a schedule was first seen.
	report    *backupv1.ReportRequest
	scheduled time.Time
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { backupv1.RegisterBackupServiceServer(server, s) }

func (s *Service) onOneHost() bool { return s.ManifestsDir != "" }

// Run returns ErrRestored once a restore waits for home to stop.
func (s *Service) Run(ctx context.Context) error {
	for {
		committed, changed := s.committed.Get()
		if committed {
			return ErrRestored
		}
		s.Directory.expireBeforeMigration(time.Now())
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		case <-time.After(24 * time.Hour):
		}
	}
}

// Take implements BackupService.
func (s *Service) Take(request *backupv1.TakeRequest, stream grpc.ServerStreamingServer[backupv1.TakeResponse]) error {
	listed, err := s.Resources.List(stream.Context(), &resourcesv1.ListRequest{})
	if err != nil {
		return fmt.Errorf("read the manifests: %s", status.Convert(err).Message())
	}
	backup := &archive.Backup{Description: archive.Description{Secrets: request.GetSecrets(), Demo: s.Demo}, Files: map[string][]byte{}}
	if err := s.addManifests(backup.Files, listed.GetRecords()); err != nil {
		return err
	}
	if backup.Secrets && s.onOneHost() {
		if err := s.addSecrets(backup.Files, listed.GetRecords()); err != nil {
			return err
		}
	}
	send := rpc.ChunkWriter(func(chunk []byte) error { return stream.Send(&backupv1.TakeResponse{Chunk: chunk}) })
	return s.Directory.write(stream.Context(), send, s.DB, backup)
}

// Restore implements BackupService.
func (s *Service) Restore(stream grpc.ClientStreamingServer[backupv1.RestoreRequest, backupv1.RestoreResponse]) error {
	if s.onOneHost() {
		return status.Error(codes.FailedPrecondition, "on one host, stop Nova and then restore")
	}
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	staged, err := s.Directory.Stage(&rpc.ChunkReader[*backupv1.RestoreRequest]{Receive: stream.Recv, Rest: first.GetChunk()})
	if err != nil {
		return err
	}
	defer staged.Discard()
	if staged.Demo {
		return status.Error(codes.InvalidArgument, "it is of the demo, which does not run in a cluster")
	}
	if err := s.Directory.Check(stream.Context(), staged.Database, first.GetAcceptJournalFaults()); err != nil {
		return err
	}
	if !first.GetDryRun() {
		clear(staged.Files)
		if err := staged.Commit(); err != nil {
			return err
		}
		defer s.committed.Set(true)
	}
	return stream.SendAndClose(&backupv1.RestoreResponse{})
}

// GetRestore implements BackupService.
func (s *Service) GetRestore(context.Context, *backupv1.GetRestoreRequest) (*backupv1.GetRestoreResponse, error) {
	if s.Restored.IsZero() {
		return &backupv1.GetRestoreResponse{}, nil
	}
	return &backupv1.GetRestoreResponse{At: timestamppb.New(s.Restored)}, nil
}
