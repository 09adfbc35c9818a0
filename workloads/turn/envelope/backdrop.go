package envelope

import (
	"math"
	"time"
)

const (
	// A backdrop is judged by the peak of each of its last seconds.
	backdropSeconds = 15
	leastSeconds    = 2
	// standOutDB above the usual peak is a nearer voice, or a raised one.
	standOutDB = 2
	// It is talk when talkSeconds of the last recentSeconds were mostly speech.
	talkSeconds, recentSeconds = 4, 7
)

// Backdrop is a room's lasting sound, such as a television's. The zero value is ready for use.
type Backdrop struct {
	seconds []second
	current second
}

type second struct {
	peak           float64
	length, speech time.Duration
}

// Add takes a moment of sound.
func (b *Backdrop) Add(level float64, length time.Duration, speech bool) {
	if b.current.length == 0 || level > b.current.peak {
		b.current.peak = level
	}
	if b.current.length += length; speech {
		b.current.speech += length
	}
	if b.current.length >= time.Second {
		b.seconds, b.current = append(b.seconds[max(0, len(b.seconds)+1-backdropSeconds):], b.current), second{}
	}
}

// Forget takes back the newest sound, which has turned out to be a request.
func (b *Backdrop) Forget(length time.Duration) {
	whole := int((length - b.current.length + time.Second - 1) / time.Second)
	b.seconds, b.current = b.seconds[:max(0, len(b.seconds)-max(0, whole))], second{}
}

// Talk reports whether the backdrop is speech.
func (b *Backdrop) Talk() bool {
	spoken := 0
	for _, s := range b.seconds[max(0, len(b.seconds)-recentSeconds):] {
		if s.speech > s.length/2 {
			spoken++
		}
	}
	return spoken >= talkSeconds
}

// Ceiling is the level above which a sound stands out. It rests on the median, which a shout or
// two does not move.
func (b *Backdrop) Ceiling() float64 {
	if len(b.seconds) < leastSeconds {
		return math.Inf(1)
	}
	var peaks Envelope
	for _, s := range b.seconds {
		peaks.Levels = append(peaks.Levels, s.peak)
	}
	return peaks.Percentile(0.5) + standOutDB
}
