package satellite

import (
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/workloads/satellite/notice"
)

// startGrace keeps the notice back while a satellite that has just started connects and learns its room.
const startGrace = 7 * time.Second

// hear runs on the microphone's thread.
func (s *Satellite) hear(pcm []byte) {
	now := time.Now()
	passed := s.capture.Write(pcm, now, s.player.Sounding(now))
	for _, frame := range passed {
		s.outbox.put(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Frame{Frame: frame}})
	}
	switch {
	case s.options.Notice == nil || s.linkProblem.Load() == nil || now.Sub(s.started) < startGrace:
		s.listener = notice.Listener{}
	case s.options.Volume.NightHours.Contains(now):
		// A cough or a snore must not be answered.
	case s.listener.Hear(passed, now):
		s.player.Overlay(s.options.Notice.Samples(), now)
	}
}

// speak runs on the loudspeaker's thread.
func (s *Satellite) speak(pcm []byte) {
	s.player.Render(pcm, time.Now())
	if s.options.Echo != nil {
		s.options.Echo.Played(pcm)
	}
}
