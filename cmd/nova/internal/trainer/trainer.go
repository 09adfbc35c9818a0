// Package trainer fine-tunes a voice from home's clips, and brings home's trained voices to their engine.
package trainer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"google.golang.org/grpc"

	trainingv1 "nova.home.arpa/nova/api/proto/nova/training/v1"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/internal/training"
)

const lockInterval = 200 * time.Millisecond

// Job is one training.
type Job struct {
	Name string
	training.Recipe
	// Device is engines.CPU or engines.CUDA, and Card the index of one where several are visible.
	Device, Card string
	// Dir keeps its clips and checkpoints from one attempt to the next.
	Dir string
}

// Train goes on from wherever an earlier attempt stopped, and returns nil once home has the voice.
// It waits for a home that is away. Each step is also written to log.
func Train(ctx context.Context, home grpc.ClientConnInterface, job Job, log io.Writer) (err error) {
	if job.Dir, err = filepath.Abs(job.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(job.Dir, 0o700); err != nil {
		return err
	}
	// A pod that is being replaced may still be writing.
	lock := flock.New(filepath.Join(job.Dir, "lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, lockInterval); err != nil {
		return fmt.Errorf("lock %s: %w", job.Dir, err)
	}

	service, work := trainingv1.NewTrainingServiceClient(home), workDir(filepath.Join(job.Dir, "work"))
	progress := &progress{job: job, log: log}
	var reporting sync.WaitGroup
	defer reporting.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reporting.Go(func() { progress.report(ctx, service) })

	revision, err := work.fetchClips(ctx, home, job.Recipe)
	if err != nil {
		return fmt.Errorf("fetch the clips of %s: %w", job.RecordedVoice, err)
	}
	progress.reach(work.lastStep(), "getting ready")
	if err := fit(ctx, job, work, progress); err != nil {
		return err
	}
	progress.reach(step{Stage: stagePublish}, "")
	if err := publish(ctx, service, job, revision, work.voice()); err != nil {
		return fmt.Errorf("hand the trained voice to home: %w", err)
	}
	return os.RemoveAll(string(work))
}

func fit(ctx context.Context, job Job, work workDir, progress *progress) error {
	spec := engines.Spec{Runtime: runtimes.GPTSoVITS, Model: job.Model, Device: job.Device}
	installed, err := engines.InstallTrainer(ctx, spec, func(note string) { progress.reach(work.lastStep(), note) })
	if err != nil {
		return err
	}
	var env []string
	if job.Card != "" {
		env = []string{"CUDA_DEVICE_ORDER=PCI_BUS_ID", "CUDA_VISIBLE_DEVICES=" + job.Card}
	}
	return installed.Run(ctx, env, func(line string) {
		var reached step
		if json.Unmarshal([]byte(line), &reached) == nil {
			work.keepStep(reached)
			progress.reach(reached, "")
		}
	}, "--work="+string(work), "--device="+job.Device, fmt.Sprint("--sovits-epochs=", job.SoVITSEpochs), fmt.Sprint("--gpt-epochs=", job.GPTEpochs))
}

func (job Job) work() *trainingv1.Work { return &trainingv1.Work{Name: job.Name, Recipe: job.Digest()} }

func publish(ctx context.Context, service trainingv1.TrainingServiceClient, job Job, revision, dir string) error {
	stream, err := service.Publish(ctx, grpc.WaitForReady(true))
	if err != nil {
		return err
	}
	if err = stream.Send(&trainingv1.PublishRequest{Work: job.work(), Revision: revision}); err == nil {
		err = training.SendFiles(dir, func(piece *trainingv1.Piece) error { return stream.Send(&trainingv1.PublishRequest{Piece: piece}) })
	}
	// After io.EOF, home's answer says why.
	if err == nil || errors.Is(err, io.EOF) {
		_, err = stream.CloseAndRecv()
	}
	return err
}
