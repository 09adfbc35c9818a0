package room

import (
	"context"
	"iter"
	"sync"
	"time"

	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
)

const (
	// soundLingers is how long after a frame its microphone counts as live. It outlasts a wireless stall.
	soundLingers = 1500 * time.Millisecond
	// reviewEvery is how soon something that lapses by itself is seen to have.
	reviewEvery = 250 * time.Millisecond
)

// Why Nova needs someone.
const (
	awaitsAnswer = "a question awaits an answer"
	awaitsStop   = "a timer or an alarm is ringing"
)

// bearing is what a session leaves for Presence to read, so that listening never waits for a report.
type bearing struct {
	mu        sync.Mutex
	activity  satellitev1.PresenceState
	lastSound time.Time
	awaited   awaited
}

// awaited is what the last turn left for a person to do.
type awaited struct {
	reason string
	until  time.Time
}

func (h *Hub) stir() { h.stirred.Set(struct{}{}) }

// SetDeaf says whether recognition is away, which leaves a satellite that works of no use.
func (h *Hub) SetDeaf(deaf bool) {
	if h.deaf.Swap(deaf) != deaf {
		h.stir()
	}
}

func (s *session) noteActivity(activity satellitev1.PresenceState) {
	defer s.hub.stir()
	s.bearing.mu.Lock()
	defer s.bearing.mu.Unlock()
	s.bearing.activity = activity
}

func (s *session) noteSound(now time.Time) {
	s.bearing.mu.Lock()
	defer s.bearing.mu.Unlock()
	if now.Sub(s.bearing.lastSound) >= soundLingers {
		s.hub.stir()
	}
	s.bearing.lastSound = now
}

func (s *session) await(what awaited) {
	defer s.hub.stir()
	s.bearing.mu.Lock()
	defer s.bearing.mu.Unlock()
	s.bearing.awaited = what
}

// source describes the session, and says whether that may change with nothing but time.
func (s *session) source(now time.Time) (source *presencev1.Source, lapses bool) {
	s.bearing.mu.Lock()
	activity, sounding, awaited := s.bearing.activity, now.Sub(s.bearing.lastSound) < soundLingers, s.bearing.awaited
	s.bearing.mu.Unlock()
	devices, waiting := s.devices.Now(), now.Before(awaited.until)

	source = &presencev1.Source{Zone: s.zone(), State: presencev1.State_STATE_IDLE, Microphone: s.microphone(devices.GetCapture(), sounding)}
	source.Muting, source.Panel = s.muting(devices.GetCapture(), sounding), s.peer.Panel
	if s.peer.Declared {
		source.Satellite = s.peer.Name
	}
	switch {
	case activity == satellitev1.PresenceState_PRESENCE_STATE_LISTENING:
		source.State = presencev1.State_STATE_LISTENING
	case activity == satellitev1.PresenceState_PRESENCE_STATE_THINKING:
		source.State = presencev1.State_STATE_THINKING
	case s.hub.rings(s):
		source.State, source.Reason = presencev1.State_STATE_NEEDS_YOU, awaitsStop
	case activity == satellitev1.PresenceState_PRESENCE_STATE_SPEAKING:
		source.State = presencev1.State_STATE_SPEAKING
	case waiting:
		source.State, source.Reason = presencev1.State_STATE_NEEDS_YOU, awaited.reason
	case !s.peer.Declared:
		// What a page says of its devices is not the room's concern.
	case devices.GetProblem() != "":
		source.State, source.Reason = presencev1.State_STATE_ERROR, s.peer.Name+": "+devices.GetProblem()
	case devices.GetCapture() == satellitev1.Capture_CAPTURE_MUTED && !sounding:
		source.State, source.Reason = presencev1.State_STATE_MUTED, s.peer.Name+" is muted"
	case s.hub.deaf.Load():
		source.State, source.Reason = presencev1.State_STATE_ERROR, "Nova cannot hear, as no recognition engine answers"
	}
	return source, sounding || waiting
}

// microphone takes a Satellite's word, which its certificate or key vouches for. Anyone who is signed
// in can speak as a page, so only a page's sound makes it live. No word outweighs sound.
func (s *session) microphone(said satellitev1.Capture, sounding bool) presencev1.Microphone {
	open := said == satellitev1.Capture_CAPTURE_OPEN
	switch {
	case sounding && !s.peer.Passing, open && s.peer.Declared:
		return presencev1.Microphone_MICROPHONE_LIVE
	case open, s.peer.Declared && said == satellitev1.Capture_CAPTURE_UNSPECIFIED:
		return presencev1.Microphone_MICROPHONE_UNCONFIRMED
	case s.peer.Declared:
		return presencev1.Microphone_MICROPHONE_CLOSED
	default:
		return presencev1.Microphone_MICROPHONE_UNSPECIFIED
	}
}

// Sources describes the satellites, and the pages that are doing something or may be listening.
func (h *Hub) Sources() (sources []*presencev1.Source, lapses bool) {
	for _, s := range h.connected() {
		source, mayLapse := s.source(time.Now())
		lapses = lapses || mayLapse
		if source.GetState() != presencev1.State_STATE_IDLE || source.GetMicrophone() != presencev1.Microphone_MICROPHONE_UNSPECIFIED {
			sources = append(sources, source)
		}
	}
	return sources, lapses
}

// Presence yields Sources, and again whenever they may have changed, until ctx ends. A slow reader
// holds nothing up, and skips to the latest.
func (h *Hub) Presence(ctx context.Context) iter.Seq[[]*presencev1.Source] {
	return func(yield func([]*presencev1.Source) bool) {
		for ctx.Err() == nil {
			_, stirred := h.stirred.Get()
			_, moved := h.Settings.Get()
			sources, lapses := h.Sources()
			if !yield(sources) {
				return
			}
			var review <-chan time.Time
			if lapses {
				review = time.After(reviewEvery)
			}
			select {
			case <-ctx.Done():
			case <-stirred:
			case <-moved:
			case <-review:
			}
		}
	}
}
