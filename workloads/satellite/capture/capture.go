// Package capture turns a microphone's samples into the numbered frames that are worth sending.
package capture

import (
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
)

// catchUp is the part of a frame's lateness that its time takes on. Devices deliver in bursts, so
// one late frame means little, while a slow crystal makes every frame late.
const catchUp = 32

// Stream cuts, numbers, times and gates audio. It is for one goroutine at a time.
type Stream struct {
	// Clean, unless nil, changes each frame's audio before the gate judges it.
	Clean func(pcm []byte) []byte

	epoch    time.Time
	partial  []byte
	sequence uint64
	// end is when the last frame ended, from epoch.
	end     time.Duration
	flowing bool
	gate    gate
}

// New starts a stream whose capture times count from epoch.
func New(epoch time.Time) *Stream { return &Stream{epoch: epoch} }

// Restart says that the device was opened afresh. The time without it becomes a gap in the sequence.
func (s *Stream) Restart() {
	s.partial, s.flowing, s.gate = nil, false, gate{}
}

// Write takes 16 kHz mono samples that ended at now, and returns the frames to send. It keeps no
// reference to pcm.
func (s *Stream) Write(pcm []byte, now time.Time, playing bool) []*satellitev1.Frame {
	var send []*satellitev1.Frame
	s.partial = append(s.partial, pcm...)
	for len(s.partial) >= audio.FrameBytes {
		whole := s.partial[:audio.FrameBytes:audio.FrameBytes]
		s.partial = s.partial[audio.FrameBytes:]
		if s.Clean != nil {
			whole = s.Clean(whole)
		}
		s.advance(now.Sub(s.epoch) - audio.Duration(s.partial, audio.Rate))
		send = append(send, s.gate.pass(&satellitev1.Frame{
			Sequence:       s.sequence,
			CapturedMicros: (s.end - audio.FrameDuration).Microseconds(),
			Pcm:            whole,
			Playing:        playing,
		})...)
	}
	return send
}

// advance counts a frame that cannot have ended later than arrived.
func (s *Stream) advance(arrived time.Duration) {
	if !s.flowing {
		s.sequence += uint64(max(1, (arrived-s.end)/audio.FrameDuration))
		s.end, s.flowing = max(arrived, s.end+audio.FrameDuration), true
		return
	}
	s.sequence++
	expected := s.end + audio.FrameDuration
	s.end = max(s.end+time.Microsecond, min(arrived, expected+(arrived-expected)/catchUp))
}
