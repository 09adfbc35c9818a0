package room

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/turn/echo"
	"nova.home.arpa/nova/workloads/turn/envelope"
)

const (
	piecesPerSecond = 10
	// ackGrace is how long after a sound should have ended a silent satellite is taken to be done.
	ackGrace = 5 * time.Second
)

// speaker plays one sound at a time on a satellite.
type speaker struct {
	name   string
	out    *outbox
	hub    *Hub
	notify func()
	floor  chan struct{}

	mu      sync.Mutex
	current *sound
}

// sound is one reply or announcement. One goroutine at a time may add to it.
type sound struct {
	speaker *speaker
	id      string
	// announcement goes with the first piece.
	announcement string
	alarm        bool
	ctx          context.Context // It ends when the sound is stopped.
	cancel       context.CancelFunc
	heard        chan satellitev1.PlaybackState
	// remembered is nil until the sound has the floor.
	remembered *echo.Sound
	// due is when all that was sent should have played.
	due time.Time
}

func (s *speaker) newSound(ctx context.Context) *sound {
	ctx, cancel := context.WithCancel(ctx)
	if s.hub.AsOneReply != nil {
		ctx = s.hub.AsOneReply(ctx)
	}
	return &sound{speaker: s, id: uuid.NewString(), ctx: ctx, cancel: cancel, heard: make(chan satellitev1.PlaybackState, 1)}
}

func (s *speaker) playing() *sound {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *speaker) setPlaying(current *sound) {
	s.mu.Lock()
	s.current = current
	s.mu.Unlock()
	s.notify()
}

// stop ends the sound that is playing, and reports whether there was one.
func (s *speaker) stop() bool {
	current := s.playing()
	if current != nil {
		current.cancel()
	}
	return current != nil
}

// makeWay ends whatever is playing, unless that is an alarm too.
func (s *speaker) makeWay() {
	if current := s.playing(); current != nil && !current.alarm {
		current.cancel()
	}
}

func (s *speaker) acknowledge(ack *satellitev1.Playback) {
	switch current := s.playing(); {
	case current == nil || current.id != ack.GetId():
	case ack.GetState() == satellitev1.PlaybackState_PLAYBACK_STATE_STARTED:
		current.remembered.Started(time.Now())
	default:
		select {
		case current.heard <- ack.GetState():
		default:
		}
	}
}

// say synthesises a sentence onto the sound. Only its trace is taken from turn.
func (s *sound) say(turn context.Context, text string) error {
	return s.speaker.hub.Speech.Synthesize(telemetry.Within(s.ctx, turn), text, func(pcm []byte, rate int) error {
		words := text
		text = ""
		return s.play(words, pcm, rate)
	})
}

// play adds audio, with the words that it holds, waiting first for any other sound to end.
func (s *sound) play(text string, pcm []byte, rate int) error {
	if s.remembered == nil {
		select {
		case s.speaker.floor <- struct{}{}:
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
		s.remembered = s.speaker.hub.echo.Begin(s.speaker.name, time.Now())
		s.speaker.setPlaying(s)
	}
	s.due = time.Now().Add(max(0, time.Until(s.due)) + audio.Duration(pcm, rate))
	s.remembered.Add(text, envelope.Levels(pcm, rate), s.due)
	for piece := range slices.Chunk(pcm, max(1, rate/piecesPerSecond)*2) {
		if err := s.send(&satellitev1.Play{Pcm: piece, SampleRate: uint32(rate), Announcement: s.announcement}); err != nil {
			return err
		}
		s.announcement = ""
	}
	return nil
}

func (s *sound) send(piece *satellitev1.Play) error {
	piece.Id = s.id
	return s.speaker.out.enqueue(s.ctx, &satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Play{Play: piece}})
}

// close says that no more follows.
func (s *sound) close() {
	if s.remembered != nil {
		_ = s.send(&satellitev1.Play{Last: true}) // It fails only when stopped, which wait sees.
	}
}

// wait gives up the floor once the sound is over, and reports whether it played to its end.
func (s *sound) wait() (finished bool) {
	defer s.cancel()
	if s.remembered == nil {
		return false
	}
	select {
	case state := <-s.heard:
		finished = state == satellitev1.PlaybackState_PLAYBACK_STATE_FINISHED
	case <-time.After(time.Until(s.due) + ackGrace):
		finished = true
	case <-s.ctx.Done():
		s.speaker.out.post(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Stop{Stop: &satellitev1.Stop{Id: s.id}}})
	}
	s.remembered.Ended(time.Now())
	s.speaker.setPlaying(nil)
	<-s.speaker.floor
	return finished
}
