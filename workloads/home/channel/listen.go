package channel

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const (
	longestReconnect = time.Minute
	// steady is how long a connection lasts before its end is taken for routine.
	steady = 2 * time.Minute
	// lookBack is well within markLasts, so that whatever is read again is known.
	lookBack = 24 * time.Hour
)

// follow stays connected to a Channel's service until ctx ends.
func (s *Service) follow(ctx context.Context, plan *Plan, name string, l *line) {
	for wait := firstRetry; ; wait = min(2*wait, longestReconnect) {
		began := time.Now()
		setback := s.listen(ctx, plan, name, l)
		if ctx.Err() != nil {
			return
		}
		s.mu.Lock()
		if l.connected && time.Since(began) > steady {
			wait = firstRetry
		} else {
			if l.deaf == "" && setback.GetProblem() != outsideAway {
				slog.Warn("a channel is not connected", "channel", name, "problem", setback.GetProblem())
			}
			l.connected, l.deaf = false, setback.GetProblem()
		}
		s.mu.Unlock()
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(wait, setback.GetWait().AsDuration())):
		}
	}
}

func (s *Service) listen(ctx context.Context, plan *Plan, name string, l *line) *outsidev1.Setback {
	away := &outsidev1.Setback{Problem: outsideAway}
	if s.deps.Outside == nil {
		return away
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	spec := plan.Channels[name]
	since := slices.MaxFunc([]time.Time{time.Now().Add(-lookBack), s.deps.Restored}, time.Time.Compare)
	request := &outsidev1.ListenRequest{Messenger: plan.messenger(name), Since: timestamppb.New(since), SendOnly: spec.Bot() == nil || spec.Bot().SendOnly}
	for _, listed := range spec.People {
		request.Accounts = append(request.Accounts, listed.Account)
	}
	stream, err := s.deps.Outside.Listen(ctx)
	if err == nil {
		err = stream.Send(request)
	}
	for err == nil {
		var event *outsidev1.ListenResponse
		switch event, err = stream.Recv(); {
		case err != nil:
		case event.GetSetback() != nil:
			return event.GetSetback()
		case event.GetMessage() != nil && !request.GetSendOnly():
			if err := s.receive(ctx, name, event.GetMessage()); err != nil {
				return &outsidev1.Setback{Problem: "Nova cannot note what it was asked, so it does none of it; free some disk space (" + err.Error() + ")"}
			}
			err = stream.Send(&outsidev1.ListenRequest{})
		default:
			s.mu.Lock()
			if event.GetConnected() {
				l.connected, l.deaf = true, ""
				s.hasten(name)
			} else {
				l.stranger, l.strangerAt = event.GetStranger(), time.Now()
			}
			s.mu.Unlock()
		}
	}
	return away
}
