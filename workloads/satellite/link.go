package satellite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/workloads/satellite/playback"
)

const (
	protocolVersion = 1
	welcomeLimit    = 10 * time.Second
	reconnectDelay  = 500 * time.Millisecond
)

type stream = satellitev1.SatelliteService_ConnectClient

// stayConnected holds a stream open. The connection's keepalive ends one whose link was cut
// without closing.
func (s *Satellite) stayConnected(ctx context.Context) {
	for {
		err := s.converse(ctx)
		if ctx.Err() != nil {
			return
		}
		s.recall()
		problem := explain(err)
		if before := s.linkProblem.Swap(&problem); before == nil || *before != problem {
			slog.Warn("not connected; trying again", "problem", problem)
		}
		pause(ctx, reconnectDelay)
	}
}

// converse runs one stream to its end. Neither audio nor sounds outlive it.
func (s *Satellite) converse(ctx context.Context) error {
	var sender sync.WaitGroup
	defer sender.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	impatience := time.AfterFunc(welcomeLimit, cancel)
	link, welcome, err := s.greet(ctx)
	if !impatience.Stop() {
		return fmt.Errorf("no welcome came within %s", welcomeLimit)
	}
	if err != nil {
		return err
	}
	slog.Info("connected", "satellite", welcome.GetSatellite(), "zone", welcome.GetZone())
	s.obey(welcome.GetMuted())
	s.outbox.setOpen(true)
	defer s.player.Reset()
	defer s.outbox.setOpen(false)
	s.linkProblem.Store(nil)
	s.reportDevices()
	sender.Go(func() { s.send(ctx, link) })
	return s.receive(link)
}

func (s *Satellite) greet(ctx context.Context) (stream, *satellitev1.Welcome, error) {
	link, err := s.turn.Connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	// When Send fails, Recv has the reason.
	_ = link.Send(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Hello{
		Hello: &satellitev1.Hello{ProtocolVersion: protocolVersion, WantsNotice: s.options.Notice != nil},
	}})
	answer, err := link.Recv()
	if err == nil && answer.GetWelcome() == nil {
		err = errors.New("the first answer was not a welcome")
	}
	return link, answer.GetWelcome(), err
}

func (s *Satellite) send(ctx context.Context, link stream) {
	for ctx.Err() == nil {
		message, dropped := s.outbox.take()
		if dropped > 0 {
			slog.Warn("the link is too slow; dropped the oldest audio", "frames", dropped)
		}
		if message == nil {
			select {
			case <-ctx.Done():
			case <-s.outbox.filled:
			}
		} else if link.Send(message) != nil {
			return
		}
	}
}

func (s *Satellite) receive(link stream) error {
	for {
		message, err := link.Recv()
		if err != nil {
			return err
		}
		switch kind := message.GetKind().(type) {
		case *satellitev1.ConnectResponse_Play:
			if err := s.player.Add(kind.Play, time.Now()); err != nil {
				slog.Warn("a sound was not played in full", "error", err)
			}
		case *satellitev1.ConnectResponse_Stop:
			s.player.Stop(kind.Stop.GetId())
		case *satellitev1.ConnectResponse_Presence:
			if s.options.Chime && kind.Presence.GetPrompt() {
				s.player.Overlay(playback.Chime(), time.Now())
			}
		case *satellitev1.ConnectResponse_Mute:
			s.obey(kind.Mute.GetMuted())
			s.reportDevices()
		case *satellitev1.ConnectResponse_Notice:
			if s.options.Notice != nil {
				s.options.Notice.Keep(kind.Notice.GetPcm())
			}
		}
	}
}

func explain(err error) string {
	switch reason := status.Convert(err); {
	case errors.Is(err, io.EOF):
		return "Nova closed the connection"
	case reason.Code() == codes.Unavailable || reason.Code() == codes.Unknown:
		return fmt.Sprintf("Nova cannot be reached (%s): check that it is running at that address, and that this satellite's credentials came from it", reason.Message())
	default:
		return "Nova ended the connection: " + reason.Message()
	}
}
