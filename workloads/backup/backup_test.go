package backup_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/backup"
)

// home sends one chunk, and then the ending that it was told to.
type home struct {
	backupv1.BackupServiceClient
	ending latest.Value[error]
	report latest.Value[*backupv1.ReportRequest]
}

type stream struct {
	grpc.ClientStream
	ending error
	sent   bool
}

func (s *stream) Recv() (*backupv1.TakeResponse, error) {
	if s.sent {
		return nil, s.ending
	}
	s.sent = true
	return &backupv1.TakeResponse{Chunk: []byte("archive")}, nil
}

func (h *home) Take(_ context.Context, request *backupv1.TakeRequest, _ ...grpc.CallOption) (grpc.ServerStreamingClient[backupv1.TakeResponse], error) {
	if request.GetSecrets() {
		return nil, status.Error(codes.Internal, "asked for secrets with nothing to encrypt them to")
	}
	return &stream{ending: h.ending.Now()}, nil
}

func (h *home) Report(_ context.Context, report *backupv1.ReportRequest, _ ...grpc.CallOption) (*backupv1.ReportResponse, error) {
	h.report.Set(report)
	return &backupv1.ReportResponse{}, nil
}

func TestAScheduleKeepsTheLastFewThroughFailuresAndRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, folder := &home{}, filepath.Join(t.TempDir(), "nas")
		h.ending.Set(io.EOF)
		start := func() (stop func()) {
			ctx, cancel := context.WithCancel(t.Context())
			var keeper sync.WaitGroup
			keeper.Go(func() { backup.Keep(ctx, h, v1.BackupSettings{Folder: folder, EveryHours: 2, Keep: 2}) })
			return func() { cancel(); keeper.Wait() }
		}
		// The first is someone's own, and the second came from a wrong clock.
		foreign := []string{"nova-19990101T000000Z.tar.gz", "nova-scheduled-20990101T000000Z.tar.gz"}
		want := func(after time.Duration, problem string, times ...string) {
			t.Helper()
			time.Sleep(after)
			synctest.Wait()
			var got []string
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				got = append(got, strings.TrimSuffix(strings.TrimPrefix(entry.Name(), "nova-scheduled-20000101T"), "00Z.tar.gz"))
			}
			if len(times) > 0 {
				times = slices.Concat([]string{"nova-19990101T0000"}, times, []string{"nova-scheduled-20990101T0000"})
			}
			if reported := h.report.Now().GetProblem(); !slices.Equal(got, times) || !strings.Contains(reported, problem) || (reported == "") != (problem == "") {
				t.Errorf("got %q and the problem %q, want %q and %q", got, reported, times, problem)
			}
		}

		stop := start()
		want(0, "there is no folder")
		if err := os.Mkdir(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		for _, name := range append(foreign, ".nova-scheduled-left-by-a-kill") {
			if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want(time.Hour, "", "0001")
		stop()
		defer start()()
		want(time.Hour, "", "0001")
		want(3*time.Hour, "", "0201", "0401")
		h.ending.Set(status.Error(codes.Unknown, "the database is damaged"))
		want(62*time.Minute, "home gave no backup: the database is damaged", "0201", "0401")
		h.ending.Set(io.EOF)
		want(time.Hour, "", "0401", "0604")
	})
}
