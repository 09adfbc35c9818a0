// Package backup is the workload that stores backups on a schedule. It stands apart from home, so that
// storage which hangs or cannot be mounted stops nothing else.
package backup

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// reportEvery lets a home that has restarted learn how things stand.
	reportEvery = 30 * time.Second
	// The pause after a failure doubles from firstPause to longestPause.
	firstPause   = time.Minute
	longestPause = time.Hour
)

// Keep stores a backup in the settings' folder whenever the newest there is old enough, until ctx ends.
// Between backups it leaves the folder alone, so that its disks can sleep.
func Keep(ctx context.Context, home backupv1.BackupServiceClient, settings v1.BackupSettings) {
	k := keeper{home: home, settings: settings, folder: folder(settings.Folder)}
	var next time.Time
	for pause := firstPause; ; {
		if !now().Before(next) {
			err := k.catchUp(ctx)
			if ctx.Err() != nil {
				return
			}
			if err == nil {
				k.problem, next, pause = "", k.due(), firstPause
			} else {
				slog.Error("the scheduled backup failed", "error", err, "retry", pause)
				k.problem, next, pause = err.Error(), now().Add(pause), min(2*pause, longestPause)
			}
		}
		k.report(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(reportEvery):
		}
	}
}

// now goes by the wall clock, which runs on while a host sleeps.
func now() time.Time { return time.Now().Round(0) }

type keeper struct {
	home     backupv1.BackupServiceClient
	settings v1.BackupSettings
	folder   folder
	last     time.Time
	problem  string
}

func (k *keeper) due() time.Time { return k.last.Add(time.Duration(k.settings.EveryHours) * time.Hour) }

func (k *keeper) report(ctx context.Context) {
	report := &backupv1.ReportRequest{Problem: k.problem}
	if !k.last.IsZero() {
		report.LastTaken = timestamppb.New(k.last)
	}
	ctx, cancel := context.WithTimeout(ctx, reportEvery)
	defer cancel()
	_, _ = k.home.Report(ctx, report, grpc.WaitForReady(true)) // Another follows.
}

func (k *keeper) catchUp(ctx context.Context) error {
	recipients, err := archive.Recipients(k.settings.Recipients)
	if err != nil {
		return err
	}
	stored, err := k.folder.list(now())
	if err != nil {
		return err
	}
	if k.last = (time.Time{}); len(stored) > 0 {
		k.last = stored[len(stored)-1].taken
	}
	if now().Before(k.due()) {
		return k.folder.prune(stored, int(k.settings.Keep))
	}
	k.report(ctx)
	k.folder.clearUnfinished()
	fresh := k.folder.name(now(), len(recipients) > 0)
	if err := archive.Save(fresh.path, recipients, func(out io.Writer) error { return k.take(ctx, out, len(recipients) > 0) }); err != nil {
		return err
	}
	k.last = fresh.taken
	return k.folder.prune(append(stored, fresh), int(k.settings.Keep))
}

func (k *keeper) take(ctx context.Context, out io.Writer, secrets bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := k.home.Take(ctx, &backupv1.TakeRequest{Secrets: secrets}, grpc.WaitForReady(true))
	if err == nil {
		_, err = io.Copy(out, &rpc.ChunkReader[*backupv1.TakeResponse]{Receive: stream.Recv})
	}
	if remote, fromHome := status.FromError(err); err != nil && fromHome {
		return fmt.Errorf("home gave no backup: %s", remote.Message())
	}
	return err
}
