package camera

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	"nova.home.arpa/nova/workloads/camera/ffmpeg"
)

const (
	// Eight restarts at these pauses outlast a camera that is rebooting.
	firstPause, longestPause = time.Second, time.Minute
	// steady is how long video must flow to earn a fresh budget of restarts.
	steady = time.Minute
	// rest is the pause once the budget is spent.
	rest = 15 * time.Minute
	// recheck is how soon a new password is noticed, or a newly installed FFmpeg.
	recheck = 3 * time.Second
	// linger keeps open a stream that is not recorded, after the last look at it.
	linger = 30 * time.Second
)

var errUnwatched = errors.New("nobody is watching")

// watch runs the stream whenever it is wanted, and restarts it within its budget, until ctx ends.
func (s *stream) watch(ctx context.Context) {
	var restarts uint32
	for ctx.Err() == nil {
		job, err := s.prepare(ctx)
		if err != nil {
			s.report(&camerav1.Health{State: camerav1.State_STATE_FAILED, Problem: err.Error()})
			s.pause(ctx, recheck, nil)
			continue
		}
		if restarts == 0 && s.health.Now().GetState() != camerav1.State_STATE_READY {
			s.report(&camerav1.Health{State: camerav1.State_STATE_CONNECTING})
		}
		flowed, err := s.attempt(ctx, job)
		if ctx.Err() != nil {
			return
		}
		if errors.Is(err, errUnwatched) {
			restarts = 0
			s.awaitViewer(ctx)
			continue
		}
		if flowed >= steady {
			restarts = 0
		}
		state, pause := camerav1.State_STATE_RESTARTING, min(firstPause<<min(restarts, 8), longestPause)
		if _, hopeless := errors.AsType[ffmpeg.Hopeless](err); hopeless {
			state, pause = camerav1.State_STATE_GAVE_UP, rest
		} else if restarts >= s.source.GetRestarts() {
			state, pause, err = camerav1.State_STATE_GAVE_UP, rest, fmt.Errorf("%w, and restarting it did not help", err)
		}
		restarts++
		s.report(&camerav1.Health{State: state, Problem: err.Error(), RetryAt: timestamppb.New(time.Now().Add(pause))})
		if s.pause(ctx, pause, func() bool { password, _ := s.password(); return password != job.Password }) {
			restarts = 0
		}
	}
}

// attempt runs FFmpeg once, and kills it when its video stops: a dead camera seldom closes its
// connection. It returns how long video flowed.
func (s *stream) attempt(ctx context.Context, job ffmpeg.Job) (flowed time.Duration, err error) {
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	timeout := s.source.GetTimeout().AsDuration()
	silence := time.AfterFunc(timeout, func() { kill(fmt.Errorf("no video came for %.0f seconds", timeout.Seconds())) })
	defer silence.Stop()
	defer s.still.Set(nil)
	var times clock
	var first time.Time
	err = s.run(job, ctx, output{s, func(fragment ffmpeg.Fragment) {
		silence.Reset(timeout)
		now := time.Now()
		if first.IsZero() {
			first = now
		}
		flowed = now.Sub(first)
		s.keep(times.place(fragment.Duration, now), fragment.Video)
		if s.reel == nil && now.Sub(s.looked.Now()) > linger {
			kill(errUnwatched)
		}
	}})
	return flowed, err
}

func (s *stream) awaitViewer(ctx context.Context) {
	if last, looked := s.looked.Get(); time.Since(last) > linger {
		select {
		case <-looked:
		case <-ctx.Done():
		}
	}
}

// pause reports whether it was cut short, by a person or because the cause may have been mended.
func (s *stream) pause(ctx context.Context, length time.Duration, mended func() bool) bool {
	_, retried := s.retried.Get()
	over := time.After(length)
	for {
		select {
		case <-ctx.Done():
			return false
		case <-over:
			return false
		case <-retried:
			return true
		case <-time.After(recheck):
			if mended != nil && mended() {
				return true
			}
		}
	}
}

func (s *stream) report(health *camerav1.Health) {
	before := s.health.Now()
	if health.GetState() == before.GetState() && health.GetProblem() == before.GetProblem() && health.GetRetryAt() == nil {
		return
	}
	if health.GetProblem() != "" {
		slog.Warn("a camera has a problem", "camera", s.source.GetCamera(), "state", health.GetState(), "problem", health.GetProblem())
	}
	s.health.Set(health)
	s.changed()
}
