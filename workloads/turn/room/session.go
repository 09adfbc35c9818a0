package room

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/echo"
	"nova.home.arpa/nova/workloads/turn/envelope"
	"nova.home.arpa/nova/workloads/turn/wake"
)

const (
	// tick is the resolution of every wait. It runs only while there is something to hear.
	tick = 10 * time.Millisecond
	// An idle recognition stream is closed, so that quiet rooms cost nothing.
	earIdle = 2 * time.Second
	// earRetry spaces out attempts to open one for speech that nobody has addressed.
	earRetry = 250 * time.Millisecond
)

// session is one connected satellite. Its listening state belongs to the goroutine in run, and
// changes only on an event or a tick.
type session struct {
	hub  *Hub
	peer Peer
	ctx  context.Context // It ends with the link.
	end  context.CancelCauseFunc

	in      chan *satellitev1.ConnectRequest
	out     *outbox
	speaker *speaker
	devices latest.Value[*satellitev1.Devices]
	bearing bearing
	muted   atomic.Bool
	// nudge makes run look again at what other goroutines changed.
	nudge    chan struct{}
	turns    sync.WaitGroup
	thinking atomic.Int32
	// answerBy is when Nova stops expecting an answer to its question, in Unix nanoseconds.
	answerBy atomic.Int64
	// exchange is the follow-up window that this satellite's own reply opened.
	exchange followUp

	track        envelope.Track
	nextSequence uint64
	lastPlaying  time.Time
	ear          *ear
	earFailed    time.Time
	utterance    *utterance
	lastTurn     *turn
	// mask has learnt from the track up to learnt.
	mask   echo.Mask
	learnt time.Time
	// lastChatter is when unaddressed speech last ended here.
	lastChatter time.Time
	asked       uint64
	presence    satellitev1.PresenceState
	// unduck is nil while the room's media is left alone.
	unduck func()
}

func newSession(ctx context.Context, hub *Hub, peer Peer, end context.CancelCauseFunc) *session {
	s := &session{hub: hub, peer: peer, ctx: ctx, end: end, in: make(chan *satellitev1.ConnectRequest), out: newOutbox(end), nudge: make(chan struct{}, 1)}
	s.mask.Own = peer.Name
	s.speaker = &speaker{name: peer.Name, out: s.out, hub: hub, notify: s.wake, floor: make(chan struct{}, 1)}
	s.muted.Store(peer.mutedBy(hub.Settings.Now()))
	s.out.post(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Welcome{Welcome: &satellitev1.Welcome{Satellite: peer.Name, Zone: s.zone(), Muted: s.muted.Load()}}})
	return s
}

func (s *session) zone() string {
	zone, _ := s.hub.zoneOf(s.peer)
	return zone
}

func (s *session) wake() {
	select {
	case s.nudge <- struct{}{}:
	default:
	}
}

func (s *session) read(link Link) {
	for {
		message, err := link.Recv()
		if err != nil {
			s.end(err)
			return
		}
		select {
		case s.in <- message:
		case <-s.ctx.Done():
			return
		}
	}
}

func (s *session) run() {
	defer s.turns.Wait()
	defer s.duck(false)
	defer s.closeEar()
	defer s.drop()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		settings, settingsChanged := s.hub.Settings.Get()
		s.followMute(settings)
		s.showPresence()
		var ticks <-chan time.Time
		var responses <-chan *enginev1.RecognizeResponse
		if s.ear != nil {
			ticks, responses = ticker.C, s.ear.responses
		}
		select {
		case <-s.ctx.Done():
			return
		case <-settingsChanged:
			if _, known := s.hub.zoneOf(s.peer); !known {
				s.end(ErrRemoved)
			}
		case message := <-s.in:
			s.receive(message, time.Now())
		case response, open := <-responses:
			s.recognized(response, open, time.Now())
		case <-ticks:
		case <-s.nudge:
		}
		s.advance(time.Now())
	}
}

func (s *session) receive(message *satellitev1.ConnectRequest, now time.Time) {
	switch kind := message.GetKind().(type) {
	case *satellitev1.ConnectRequest_Frame:
		s.frame(kind.Frame, now)
	case *satellitev1.ConnectRequest_Talk:
		s.talk(kind.Talk.GetState(), now)
	case *satellitev1.ConnectRequest_Playback:
		s.speaker.acknowledge(kind.Playback)
	case *satellitev1.ConnectRequest_Cancel:
		s.cancel(now)
	case *satellitev1.ConnectRequest_Devices:
		s.noteClosed(kind.Devices.GetCapture())
		s.devices.Set(kind.Devices)
		if s.hub.stir(); s.peer.Declared {
			s.hub.Changed.Set(struct{}{})
		}
	}
}

func (s *session) frame(frame *satellitev1.Frame, now time.Time) {
	if len(frame.GetPcm()) != audio.FrameBytes {
		s.end(ErrFrame)
		return
	}
	s.noteSound(now)
	if s.muted.Load() || frame.GetSequence() < s.nextSequence {
		return
	}
	s.nextSequence = frame.GetSequence() + 1
	// The tail of a file must start nothing.
	if s.peer.Passing && s.utterance == nil {
		return
	}
	captured := s.track.Add(frame.GetPcm(), time.Duration(frame.GetCapturedMicros())*time.Microsecond, now)
	if frame.GetPlaying() {
		s.lastPlaying = captured
	}
	if s.ear == nil && now.Sub(s.earFailed) >= earRetry {
		s.openEar(now)
	}
	if s.ear != nil {
		s.ear.hear(frame.GetPcm(), captured, now)
	}
}

func (s *session) openEar(now time.Time) {
	bias := &enginev1.Bias{Phrases: s.hub.Reader.Vocabulary()}
	if s.utterance == nil || !s.utterance.pressed {
		bias.Openings = wake.Openings(s.hub.Settings.Now().GetProfile().GetWakeWords())
	}
	var err error
	if s.ear, err = openEar(s.ctx, s.hub.Speech, bias); err != nil {
		s.earFailed = now
	} else if s.hub.Settings.Now().GetProfile().GetSuppressNoise() {
		s.ear.send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Tuning{Tuning: &enginev1.Tuning{SuppressNoise: true}}})
	}
}

func (s *session) closeEar() {
	if s.ear != nil {
		s.ear.close()
		s.ear = nil
	}
}

// shadowed reports whether the utterance is only to be recorded. A button, or a device's own wake
// word, shows that an answer is wanted.
func (s *session) shadowed() bool {
	return !s.utterance.pressed && s.hub.Settings.Now().GetProfile().GetShadow()
}

func (s *session) duck(wanted bool) {
	if wanted && s.unduck == nil && s.hub.House.Now() != nil {
		s.unduck = s.hub.Duck(s.zone())
	} else if !wanted && s.unduck != nil {
		s.unduck()
		s.unduck = nil
	}
}

// showPresence tells the satellite what Nova is doing. Media goes down when Nova starts to listen,
// and stays down until the exchange is over.
func (s *session) showPresence() {
	state := satellitev1.PresenceState_PRESENCE_STATE_IDLE
	switch {
	case s.utterance != nil && s.utterance.called() && !s.utterance.released && !s.shadowed():
		state = satellitev1.PresenceState_PRESENCE_STATE_LISTENING
	case s.speaker.playing() != nil:
		state = satellitev1.PresenceState_PRESENCE_STATE_SPEAKING
	case s.thinking.Load() > 0 || s.utterance != nil && s.utterance.released:
		state = satellitev1.PresenceState_PRESENCE_STATE_THINKING
	}
	listening := state == satellitev1.PresenceState_PRESENCE_STATE_LISTENING && !s.peer.Passing
	s.duck(listening || s.unduck != nil && state != satellitev1.PresenceState_PRESENCE_STATE_IDLE)
	if state != s.presence {
		s.presence = state
		s.noteActivity(state)
		prompt := state == satellitev1.PresenceState_PRESENCE_STATE_LISTENING && s.utterance.reading == nil && s.utterance.speech < minSpeech
		s.out.post(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Presence{Presence: &satellitev1.Presence{State: state, Prompt: prompt}}})
	}
}
