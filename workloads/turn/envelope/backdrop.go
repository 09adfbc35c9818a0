package envelope

import (
	"math"
	"time"
)

const (
	// A backdrop is judged by the peak of each of its last seconds.
	backdropSeconds = 30
	recentSeconds   = 10
	leastSeconds    = 2
	// standOutDB above the lower quartile of those peaks is a nearer voice, or a raised one.
	standOutDB = 3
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

// Talk is how much of the backdrop, lately, was speech.
func (b *Backdrop) Talk() time.Duration {
	return time.Duration(len(spoken(b.seconds[max(0, len(b.seconds)-recentSeconds):]).Levels)) * time.Second
}

// Ceiling is the level above which a voice stands out from that talk. It rests on the softer
// seconds, since the louder ones may be people.
func (b *Backdrop) Ceiling() float64 {
	if peaks := spoken(b.seconds); len(peaks.Levels) >= leastSeconds {
		return peaks.Percentile(0.25) + standOutDB
	}
	return math.Inf(1)
}

// spoken has the peak of each second that was mostly speech.
func spoken(seconds []second) (peaks Envelope) {
	for _, s := range seconds {
		if s.speech > s.length/2 {
			peaks.Levels = append(peaks.Levels, s.peak)
		}
	}
	return peaks
}
