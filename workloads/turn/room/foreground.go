package room

import "time"

// A recogniser that is given two voices writes down one, usually the first. So in a room with other
// talk, speech that stands out from it is read by itself, and ends when the loudness falls back.

const (
	// A burst is worth reading after leastLoud of loudness. It ends after burstGap without, or at longestBurst.
	leastLoud    = 120 * time.Millisecond
	burstGap     = 700 * time.Millisecond
	longestBurst = 6 * time.Second
	// Words begin and end softly, by these.
	softStart = 300 * time.Millisecond
	softEnd   = 300 * time.Millisecond
	// A burst is read when it has paused for softEnd, and every burstEvery until then.
	burstEvery = 1200 * time.Millisecond
)

// burst is a stretch of speech that is louder than the room's backdrop. Its points are on the ear's clock.
type burst struct {
	start, end time.Duration
	loud       time.Duration
	ceiling    float64
	// read is how far it has been read.
	read time.Duration
	// forNova says that it holds a wake word. Nothing quieter then counts as speech.
	forNova bool
}

// drowned follows the backdrop and the burst through a window of sound. It reports whether the
// window is only backdrop, behind a request.
func (s *session) drowned(start, end time.Duration, level float64, speech bool) bool {
	u := s.utterance
	if (u == nil || !u.woken) && !s.mask.Hears(&s.hub.echo, s.ear.timeOf(start)) {
		s.ear.backdrop.Add(level, end-start, speech)
	}
	if u == nil {
		return false
	}
	u.crowded = u.crowded || !u.woken && s.ear.backdrop.Talk() > longestFollowUp
	b := &u.burst
	if !b.forNova && (start-b.end > burstGap || start-b.start > longestBurst || b.loud == 0) {
		ceiling := s.ear.backdrop.Ceiling()
		if level <= ceiling {
			return false
		}
		*b = burst{start: max(s.ear.held, start-softStart), ceiling: ceiling, read: start}
	}
	if level > b.ceiling {
		b.end, b.loud = end, b.loud+end-start
	}
	return b.forNova && end-b.end > softEnd
}

// bursting reports whether the utterance has a burst that is yet to be read, and whether that is due.
func (s *session) bursting() (unread, due bool) {
	u, b := s.utterance, s.utterance.burst
	unread = u.crowded && !u.called() && !b.forNova && b.loud >= leastLoud && b.end > b.read && s.ear.judged-b.end <= burstEvery
	return unread, unread && (s.ear.judged-b.end >= softEnd/2 || s.ear.judged-b.read >= burstEvery)
}

// woke notes the first sign that the utterance is for Nova, and so was no part of the backdrop.
func (s *session) woke() {
	if u := s.utterance; !u.woken {
		u.woken = true
		s.ear.backdrop.Forget(min(s.ear.judged-u.start, longestFollowUp))
	}
}

// yield drops a request that another satellite has taken.
func (s *session) yield() {
	s.woke()
	s.drop()
}

// raise makes the burst the whole utterance, once a wake word has been read in it.
func (s *session) raise() {
	u, b := s.utterance, &s.utterance.burst
	s.ear.discard(b.start)
	b.forNova, u.start, u.speech, u.opened = true, b.start, b.end-b.start, s.ear.timeOf(b.start)
	s.ear.voicedUntil = min(s.ear.voicedUntil, b.end+softEnd)
}
