// Package fakesatellite stands in for a microphone and a loudspeaker, on the real satellite protocol.
package fakesatellite

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

// A gate sends this much of the quiet before and after a sound.
const preRollFrames, tailFrames = 20, 40

// Satellite plays every sound in no time.
type Satellite struct {
	Turns         chan *turnv1.Turn
	Announcements chan string
	// Sounds has the time at which each sound began to come.
	Sounds chan time.Time
	Close  func()

	stream satellitev1.SatelliteService_ConnectClient
	born   time.Time
	idle   atomic.Bool
	mu     sync.Mutex
}

// Connect joins as a Satellite that the household's manifests declare.
func Connect(ctx context.Context, nova *novaproc.Nova, name string) (*Satellite, error) {
	conn, err := nova.DialAsSatellite(name)
	if err != nil {
		return nil, err
	}
	s := &Satellite{Turns: make(chan *turnv1.Turn, 64), Announcements: make(chan string, 64), Sounds: make(chan time.Time, 64), Close: func() { _ = conn.Close() }, born: time.Now()}
	if s.stream, err = satellitev1.NewSatelliteServiceClient(conn).Connect(ctx); err != nil {
		return nil, err
	}
	_ = s.send(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Hello{Hello: &satellitev1.Hello{ProtocolVersion: 1}}})
	if _, err := s.stream.Recv(); err != nil {
		return nil, err
	}
	go s.receive()
	return s, nil
}

func (s *Satellite) send(request *satellitev1.ConnectRequest) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stream.Send(request)
}

func (s *Satellite) receive() {
	sounding := ""
	for response, err := s.stream.Recv(); err == nil; response, err = s.stream.Recv() {
		play := response.GetPlay()
		if play != nil && play.GetId() != sounding {
			sounding = play.GetId()
			s.Sounds <- time.Now()
		}
		switch {
		case response.GetTurn() != nil:
			s.Turns <- response.GetTurn()
		case response.GetPresence() != nil:
			s.idle.Store(response.GetPresence().GetState() == satellitev1.PresenceState_PRESENCE_STATE_IDLE)
		case play.GetAnnouncement() != "":
			s.Announcements <- play.GetAnnouncement()
		case play.GetLast():
			finished := &satellitev1.Playback{Id: play.GetId(), State: satellitev1.PlaybackState_PLAYBACK_STATE_FINISHED}
			_ = s.send(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Playback{Playback: finished}})
		}
	}
}

// Idle reports whether Nova has said that nothing is going on here.
func (s *Satellite) Idle() bool { return s.idle.Load() }

// Hear sends a sound in real time, as an activity gate would pass it.
func (s *Satellite) Hear(pcm []byte) error {
	padded := slices.Concat(make([]byte, preRollFrames*audio.FrameBytes), pcm, make([]byte, (tailFrames+1)*audio.FrameBytes-len(pcm)%audio.FrameBytes))
	captured := time.Now()
	for frame := range slices.Chunk(padded, audio.FrameBytes) {
		time.Sleep(time.Until(captured.Add(audio.FrameDuration)))
		if err := s.Send(frame, captured); err != nil {
			return err
		}
		captured = captured.Add(audio.FrameDuration)
	}
	return nil
}

// Send sends one frame.
func (s *Satellite) Send(pcm []byte, captured time.Time) error {
	at := captured.Sub(s.born)
	frame := &satellitev1.Frame{Sequence: uint64(at / audio.FrameDuration), CapturedMicros: at.Microseconds(), Pcm: pcm}
	return s.send(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Frame{Frame: frame}})
}

// Press presses the talk button.
func (s *Satellite) Press() error {
	return s.send(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Talk{Talk: &satellitev1.Talk{State: satellitev1.TalkState_TALK_STATE_PRESSED}}})
}
