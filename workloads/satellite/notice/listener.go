package notice

import (
	"math"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
)

const (
	// A request is a short stretch of voice out of a quiet room, which a television seldom is.
	quietBefore = 5 * time.Second
	longest     = 7 * time.Second
	leastVoice  = 200 * time.Millisecond
	// closedAfter without a frame, the gate has closed: a device may deliver less than a frame at a time.
	closedAfter = 200 * time.Millisecond

	// A voice repeats itself, this closely, at a pitch between these.
	likeness                  = 0.7
	lowestHertz, highestHertz = 80, 400
)

// rests are the least times between the notices of one outage. The last one repeats.
var rests = []time.Duration{time.Minute, 30 * time.Minute, 6 * time.Hour}

// Listener judges when to give the notice, without knowing any words. Its zero value starts an outage.
type Listener struct {
	// began and ended bound the latest stretch of activity, which is open until the gate closes.
	began, ended time.Time
	open, sudden bool
	voice        time.Duration

	given int
	next  time.Time
}

// Hear takes what the gate has just passed, if anything, and reports whether to give the notice now.
func (l *Listener) Hear(passed []*satellitev1.Frame, now time.Time) bool {
	if len(passed) > 0 {
		if !l.open {
			l.open, l.sudden, l.began, l.voice = true, now.Sub(l.ended) >= quietBefore, now, 0
		}
		for _, frame := range passed {
			if l.sudden && l.voice < leastVoice && voiced(audio.Samples(frame.GetPcm())) {
				l.voice += audio.FrameDuration
			}
		}
		l.ended = now
		return false
	}
	if now.Sub(l.ended) < closedAfter {
		return false
	}
	request := l.open && l.voice >= leastVoice && l.ended.Sub(l.began) <= longest
	if l.open = false; !request || now.Before(l.next) {
		return false
	}
	l.next = now.Add(rests[min(l.given, len(rests)-1)])
	l.given++
	return true
}

// voiced tells a vowel from a door or dishes. It compares slopes, in which rumble counts for little.
func voiced(samples []int16) bool {
	const span = 4
	slopes := make([]float64, len(samples)-span)
	for i := range slopes {
		slopes[i] = float64(samples[i+span]) - float64(samples[i])
	}
	for period := audio.Rate / highestHertz; period <= audio.Rate/lowestHertz; period++ {
		var shared, early, late float64
		for i, later := range slopes[period:] {
			shared, early, late = shared+slopes[i]*later, early+slopes[i]*slopes[i], late+later*later
		}
		if shared > likeness*math.Sqrt(early*late) {
			return true
		}
	}
	return false
}
