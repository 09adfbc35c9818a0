package household

import (
	"context"
	"log/slog"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	// judgeEvery bounds how long a device's coming or going takes to reach its verdict.
	judgeEvery = time.Second
	// reportEvery repeats an unchanged report, so that it does not go stale.
	reportEvery = 10 * time.Second
)

// FollowResources keeps the manifests live. The stored ones are used only once the source has
// failed: used sooner, they could send a new token to an old address.
func (s *Service) FollowResources(ctx context.Context, source resourcesv1.ResourcesServiceClient, stored *resourcesv1.WatchResponse) error {
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[resourcesv1.WatchResponse], error) {
			return source.Watch(ctx, &resourcesv1.WatchRequest{})
		},
		func(resources *resourcesv1.WatchResponse) {
			s.resourcesError.Set(nil)
			s.State.Configure(resources)
		},
		func(err error) {
			if s.resourcesError.Now() == nil {
				slog.Warn("manifests cannot be read; the last good ones stay live", "error", err)
			}
			s.resourcesError.Set(err)
			if stored != nil && s.State.Compiled.Now() == nil {
				s.State.Configure(stored)
			}
		})
	return nil
}

// Persist stores each compilation's inputs.
func (s *Service) Persist(ctx context.Context, store *config.Store) error {
	for compiled := range s.State.Compiled.All(ctx) {
		if err := store.Save(ctx, compiled.Spec.Source, compiled.Learned); err != nil && ctx.Err() == nil {
			slog.Error("the configuration is live but not stored", "error", err)
		}
	}
	return nil
}

// Report sends verdicts to the manifests' source whenever they change.
func (s *Service) Report(ctx context.Context, source resourcesv1.ResourcesServiceClient) error {
	var sent *resourcesv1.ReportRequest
	var sentAt time.Time
	for {
		compiled, recompiled := s.State.Compiled.Get()
		_, heard := s.voice.Get()
		if compiled != nil {
			h := s.health(compiled)
			report := &resourcesv1.ReportRequest{Verdicts: h.verdicts(), Voice: h.voice.GetVoice()}
			if time.Since(sentAt) >= reportEvery || !proto.Equal(report, sent) {
				sent, sentAt = report, time.Now()
				attempt, cancel := context.WithTimeout(ctx, reportEvery)
				if _, err := source.Report(attempt, report); err != nil {
					sent = nil
				}
				cancel()
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-recompiled:
		case <-heard:
		case <-time.After(judgeEvery):
		}
	}
}
