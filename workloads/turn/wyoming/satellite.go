package wyoming

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"syscall"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/workloads/turn/dialled"
)

// satellite is one connection to one satellite.
type satellite struct {
	conn *conn
	// asking says that it has woken, and will stream until it gets a transcript or an error.
	asking bool
	// sending is true between audio-start and audio-stop.
	sending atomic.Bool
}

// Greet is a dialled.Driver.
func Greet(_ context.Context, raw net.Conn, _ *householdv1.Satellite) (dialled.Device, error) {
	c := newConn(raw, dialled.Patience)
	if err := c.write("describe", nil); err != nil {
		return nil, err
	}
	switch info, err := c.await("info"); {
	case errors.Is(err, errProtocol):
		return nil, dialled.Refusal{Reason: "Unsupported", Message: "it does not speak Wyoming; check the port, which is usually 10700"}
	case err != nil:
		return nil, err
	case info.data.Satellite == nil:
		return nil, dialled.Refusal{Reason: "Unsupported", Message: "it is a Wyoming service, and no satellite; check the port, which is usually 10700"}
	}
	// A satellite describes itself to anyone, and hangs up on a second server that goes further.
	err := c.write("ping", nil)
	if err == nil {
		_, err = c.await("pong")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) {
		return nil, dialled.Refusal{Reason: "InUse", Message: "another server has it; disable it in Home Assistant's Wyoming integration"}
	}
	return &satellite{conn: c}, err
}

// Paced is true, since the protocol cannot take back a sound.
func (s *satellite) Paced() bool { return true }

func (s *satellite) Run(ctx context.Context, link *dialled.Link) error {
	if err := s.conn.write("run-satellite", nil); err != nil {
		return err
	}
	var mic microphone
	var problem string
	return dialled.Converse(ctx, func() error { return s.conn.write("ping", nil) }, func() error {
		e, err := s.conn.read()
		switch e.kind {
		case "ping":
			return s.conn.write("pong", fields{"text": e.data.Text})
		case "run-pipeline":
			return s.start(link, e.data.StartStage)
		case "audio-chunk":
			pcm, err := mic.convert(e)
			if err != nil && problem == "" {
				problem = err.Error()
				link.Report(problem)
			} else if err == nil && problem != "" {
				problem = ""
				link.Report(problem)
			}
			link.Hear(pcm)
		case "audio-stop":
			link.Release()
		case "played":
			// While a sound is being sent, it speaks of one that was stopped.
			if !s.sending.Load() {
				link.Played(true)
			}
		}
		return err
	})
}

func (s *satellite) start(link *dialled.Link, stage string) error {
	switch stage {
	case "wake":
		link.Stream()
		return nil
	case "asr":
		return link.Wake()
	default:
		return s.conn.write("error", fields{"code": "unsupported-stage", "text": fmt.Sprintf("Nova starts a pipeline at wake or asr, and not at %.40q", stage)})
	}
}

func (s *satellite) Begin() error {
	s.asking = true
	return s.conn.write("transcribe", nil)
}

func (s *satellite) Heard(text string) error {
	s.asking = false
	if err := s.conn.write("voice-stopped", nil); err != nil {
		return err
	}
	return s.conn.write("transcript", fields{"text": text})
}

func (s *satellite) End(turn *turnv1.Turn) error {
	switch {
	case turn.GetTrace().GetEnding() == turnv1.Ending_ENDING_FAILED:
		s.asking = false
		return s.conn.write("error", fields{"code": "intent-failed", "text": turn.GetReply()})
	case s.asking:
		return s.Heard("")
	case turn.GetReply() != "":
		// It is for the satellite's screen or scripts. The sound has been sent.
		return s.conn.write("synthesize", fields{"text": turn.GetReply()})
	default:
		return nil
	}
}

func (s *satellite) Play(piece *satellitev1.Play, _ bool) error {
	rate := int(piece.GetSampleRate())
	if len(piece.GetPcm()) > 0 && !s.sending.Swap(true) {
		if err := s.conn.write("audio-start", formatOf(rate)); err != nil {
			return err
		}
	}
	if err := s.conn.writeAudio(piece.GetPcm(), rate); err != nil || !piece.GetLast() {
		return err
	}
	return s.Stop()
}

func (s *satellite) Stop() error {
	if !s.sending.Swap(false) {
		return nil
	}
	return s.conn.write("audio-stop", nil)
}
