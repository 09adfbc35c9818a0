// Package camera is the workload that runs FFmpeg. It alone holds footage.
package camera

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/camera/ffmpeg"
	"nova.home.arpa/nova/workloads/camera/footage"
)

const reportEvery = 5 * time.Second

// Options say where the workload finds its cameras and keeps their footage.
type Options struct {
	Credentials            *pki.Credentials
	Home                   grpc.ClientConnInterface
	FootageDir, SecretsDir string
}

// Camera is the workload. While home is away, it carries on with the cameras that it has.
type Camera struct {
	options Options
	home    camerav1.CameraServiceClient
	archive *footage.Archive
	current latest.Value[*lineup]
	changes latest.Value[struct{}]
}

// lineup is what runs for one configuration. It never changes.
type lineup struct {
	streams map[string]running
	viewers map[string]*camerav1.Viewers
}

type running struct {
	*stream
	// stop returns once its FFmpeg has gone.
	stop func()
}

// New takes up earlier footage. Nothing runs until Run.
func New(options Options) *Camera {
	return &Camera{options: options, home: camerav1.NewCameraServiceClient(options.Home), archive: footage.Open(options.FootageDir)}
}

// Ready reports whether home has said which cameras there are.
func (c *Camera) Ready() bool { return c.current.Now() != nil }

// Run serves until ctx ends, and returns after every FFmpeg has.
func (c *Camera) Run(ctx context.Context, listener net.Listener) error {
	server := rpc.NewServer(c.options.Credentials, callers)
	camerav1.RegisterFootageServiceServer(server, &service{Camera: c})
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return rpc.Serve(ctx, server, listener) })
	group.Go(func() error { c.tend(ctx); return nil })
	group.Go(func() error {
		rpc.Follow(ctx, func(ctx context.Context) (grpc.ServerStreamingClient[camerav1.WatchSourcesResponse], error) {
			return c.home.WatchSources(ctx, &camerav1.WatchSourcesRequest{})
		}, func(wanted *camerav1.WatchSourcesResponse) { c.apply(ctx, wanted) }, func(err error) {
			slog.Debug("cameras carry on without home", "error", err)
		})
		c.apply(ctx, nil)
		return nil
	})
	return group.Wait()
}

// apply leaves alone the streams that have not changed.
func (c *Camera) apply(ctx context.Context, wanted *camerav1.WatchSourcesResponse) {
	next := &lineup{streams: map[string]running{}, viewers: wanted.GetViewers()}
	if before := c.current.Now(); before != nil {
		for name, old := range before.streams {
			if slices.ContainsFunc(wanted.GetSources(), func(source *camerav1.Source) bool { return proto.Equal(source, old.source) }) {
				next.streams[name] = old
			} else {
				old.stop()
			}
		}
	}
	for _, source := range wanted.GetSources() {
		if _, kept := next.streams[source.GetCamera()]; !kept {
			next.streams[source.GetCamera()] = c.start(ctx, source)
		}
	}
	c.current.Set(next)
	c.changes.Set(struct{}{})
}

func (c *Camera) start(ctx context.Context, source *camerav1.Source) running {
	s := &stream{
		source: source, secretsDir: c.options.SecretsDir, home: c.home,
		find: ffmpeg.Find, run: ffmpeg.Job.Run, changed: func() { c.changes.Set(struct{}{}) },
	}
	s.health.Set(&camerav1.Health{State: camerav1.State_STATE_CONNECTING})
	if limits := source.GetLimits(); limits != nil {
		s.reel = c.archive.Reel(source.GetCamera())
		s.reel.Limit(footage.Limits{Window: limits.GetWindow().AsDuration(), Bytes: limits.GetBytes()}, time.Now())
	}
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { s.watch(ctx) })
	return running{s, func() {
		cancel()
		watching.Wait()
	}}
}

// tend deletes expired footage, and tells home how each stream is.
func (c *Camera) tend(ctx context.Context) {
	for {
		_, changed := c.changes.Get()
		c.archive.Expire(time.Now())
		if current := c.current.Now(); current != nil && len(current.streams) > 0 {
			report := &camerav1.ReportStreamsRequest{Streams: map[string]*camerav1.Health{}}
			for name, stream := range current.streams {
				health := proto.CloneOf(stream.health.Now())
				if since := c.archive.Reel(name).Since(); !since.IsZero() {
					health.RecordedSince = timestamppb.New(since)
				}
				report.Streams[name] = health
			}
			call, cancel := context.WithTimeout(ctx, reportEvery)
			_, _ = c.home.ReportStreams(call, report) // Home notices the silence itself.
			cancel()
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-time.After(reportEvery):
		}
	}
}
