package trainer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"google.golang.org/grpc"

	trainingv1 "nova.home.arpa/nova/api/proto/nova/training/v1"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/training"
)

// Untrained is the step that a Speaker reports for as long as home has no trained voice.
const Untrained = "waiting for a VoiceTraining to succeed"

// Speaker is the Runner of gpt-sovits. It copies home's trained voices into a new folder within
// scratch for as long as a worker runs, and ends the worker when they change: an engine describes its
// voices once, and its supervisor starts it again.
func Speaker(home grpc.ClientConnInterface, scratch string, options engines.Options) engines.Runner {
	service := trainingv1.NewTrainingServiceClient(home)
	return func(ctx context.Context, spec engines.Spec, report, ready func(string)) error {
		var (
			offered  latest.Value[map[string]string]
			watching sync.WaitGroup
			versions map[string]string
		)
		defer watching.Wait()
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		watching.Go(func() {
			rpc.Follow(ctx, func(ctx context.Context) (trainingv1.TrainingService_WatchTrainedClient, error) {
				return service.WatchTrained(ctx, &trainingv1.WatchTrainedRequest{})
			}, func(response *trainingv1.WatchTrainedResponse) { offered.Set(response.GetVersions()) }, func(error) {})
		})
		report("asking home for the trained voices")
		for versions = range offered.All(ctx) {
			if len(versions) > 0 {
				break
			}
			report(Untrained)
		}
		watching.Go(func() {
			for now := range offered.All(ctx) {
				if !maps.Equal(now, versions) {
					stop(errors.New("its trained voices have changed"))
				}
			}
		})
		dir, err := copyVoices(ctx, service, scratch, versions)
		defer os.RemoveAll(dir)
		if err == nil && ctx.Err() == nil {
			err = options.ServeTrained(ctx, spec, dir, report, ready)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	}
}

func copyVoices(ctx context.Context, service trainingv1.TrainingServiceClient, scratch string, versions map[string]string) (dir string, err error) {
	if scratch, err = filepath.Abs(scratch); err == nil {
		err = os.MkdirAll(scratch, 0o700)
	}
	if err == nil {
		dir, err = os.MkdirTemp(scratch, "voices-")
	}
	if err != nil {
		return "", err
	}
	for name, version := range versions {
		stream, err := service.ReadTrained(ctx, &trainingv1.ReadTrainedRequest{Name: name, Version: version})
		if err = errors.Join(err, os.Mkdir(filepath.Join(dir, name), 0o700)); err == nil {
			err = training.ReceiveFiles(filepath.Join(dir, name), func() (*trainingv1.Piece, error) {
				response, err := stream.Recv()
				return response.GetPiece(), err
			})
		}
		if err != nil {
			return dir, fmt.Errorf("fetch the trained voice %s: %w", name, err)
		}
	}
	return dir, nil
}
