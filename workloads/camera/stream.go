package camera

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/grpc/status"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/workloads/camera/ffmpeg"
	"nova.home.arpa/nova/workloads/camera/footage"
)

const (
	// liveSegments is how far back someone who may not see recordings can reach.
	liveSegments = 3
	// liveFor keeps the last moments before a failure from passing as live.
	liveFor = 10 * time.Second
)

// stream is one camera's video.
type stream struct {
	source     *camerav1.Source
	secretsDir string
	home       camerav1.CameraServiceClient
	// reel is nil when it is not recorded.
	reel    *footage.Reel
	find    func() (string, error)
	run     func(ffmpeg.Job, context.Context, ffmpeg.Output) error
	changed func()

	health latest.Value[*camerav1.Health]
	// still is nil while FFmpeg does not run.
	still   latest.Value[[]byte]
	live    latest.Value[[]liveSegment]
	looked  latest.Value[time.Time]
	retried latest.Value[struct{}]
}

type liveSegment struct {
	footage.Span
	video []byte
}

type output struct {
	stream   *stream
	fragment func(ffmpeg.Fragment)
}

func (o output) Fragment(fragment ffmpeg.Fragment) { o.fragment(fragment) }
func (o output) Still(image []byte)                { o.stream.still.Set(image) }

// prepare gathers what a run needs. Waiting for any of it spends no restart.
func (s *stream) prepare(ctx context.Context) (job ffmpeg.Job, err error) {
	job = ffmpeg.Job{URL: s.source.GetUrl(), Username: s.source.GetUsername(), Encoding: v1.CameraEncoding(s.source.GetEncoding())}
	if job.Program, err = s.find(); err != nil {
		return job, err
	}
	if job.URL != "" {
		job.Password, err = s.password()
		return job, err
	}
	job.Stills = s.relayStill
	job.First, err = s.relayStill(ctx)
	return job, err
}

func (s *stream) password() (string, error) {
	secret := s.source.GetPasswordSecret()
	if secret == "" {
		return "", nil
	}
	password, err := secrets.Read(filepath.Join(s.secretsDir, secret))
	if err != nil {
		return "", fmt.Errorf("its password is missing from the Secret %s", secret)
	}
	return password, nil
}

func (s *stream) relayStill(ctx context.Context) (*camerav1.Still, error) {
	relayed, err := s.home.RelayStill(ctx, &camerav1.RelayStillRequest{Camera: s.source.GetCamera()})
	if err != nil {
		return nil, errors.New(status.Convert(err).Message())
	}
	return relayed.GetStill(), nil
}

// keep shows a segment live, whether or not it can be recorded.
func (s *stream) keep(span footage.Span, video []byte) {
	health := &camerav1.Health{State: camerav1.State_STATE_READY}
	if s.reel != nil {
		health.State = camerav1.State_STATE_RECORDING
		if cramped, err := s.reel.Add(span, video, time.Now()); err != nil {
			health.State, health.Problem = camerav1.State_STATE_FAILED, err.Error()
		} else if cramped {
			health.Problem = "the disk is nearly full, so less is kept"
		}
	}
	recent := slices.DeleteFunc(slices.Clone(s.live.Now()), func(old liveSegment) bool { return !old.End.Before(span.End) })
	s.live.Set(append(recent[max(0, len(recent)+1-liveSegments):], liveSegment{span, video}))
	s.report(health)
}

// pick returns the first live segment that ends after a time, or the newest for the zero time.
func pick(recent []liveSegment, after, now time.Time) (picked liveSegment, found bool) {
	// A time ahead is from before the clock was set back.
	newest := after.IsZero() || after.After(now.Add(liveFor))
	for _, segment := range recent {
		if now.Sub(segment.End) < liveFor && (newest || !found && segment.End.After(after)) {
			picked, found = segment, true
		}
	}
	return picked, found
}
