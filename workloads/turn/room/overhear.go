package room

import (
	"slices"
	"time"

	"nova.home.arpa/nova/workloads/turn/echo"
	"nova.home.arpa/nova/workloads/turn/interrupt"
	"nova.home.arpa/nova/workloads/turn/wake"
	"nova.home.arpa/nova/workloads/turn/words"
)

// What a microphone hears while Nova speaks: Nova itself, or someone who interrupts.

const (
	// onset is how much of a word may pass before it is taken for speech. The mask must not learn from that.
	onset = 200 * time.Millisecond
	// telltaleWords in common with a reply show an echo before it has ended.
	telltaleWords = 3
)

// masked reports whether a window of sound is no louder than Nova's own voice is here.
func (s *session) masked(from time.Time, level float64) bool {
	u := s.utterance
	if u != nil {
		s.learnt = from
	} else if quiet := s.track.Between(s.learnt, from.Add(-onset)); len(quiet.Levels) > 0 {
		s.mask.Learn(&s.hub.echo, quiet)
		s.learnt = quiet.End()
	}
	return (u == nil || u.overNova && !u.called()) && s.mask.Covers(&s.hub.echo, from, level)
}

// echoes reports whether the utterance is Nova's own voice.
func (s *session) echoes() bool {
	u := s.utterance
	from, to := s.ear.timeOf(u.start), s.ear.timeOf(u.reading.covers)
	saidByNova := func(word string) bool { return s.hub.echo.Unsaid(word, from) == "" }
	if u.pressed || u.reading.wake.Address != wake.None && !slices.ContainsFunc(s.hub.Settings.Now().GetProfile().GetWakeWords(), saidByNova) {
		return false
	}
	playing := s.lastPlaying.After(s.middle())
	return s.hub.echo.Echoes(echo.Heard{Text: u.reading.text, Envelope: s.track.Between(from, to), Playing: playing})
}

// mayEcho reports whether the utterance could be a scrap of a reply, which a recogniser can turn into
// any command. Words that carry a request on, such as "in the study", are given the benefit of the doubt.
func (s *session) mayEcho() bool {
	said := words.Texts(s.utterance.reading.text)
	carriesOn := len(said) > 1 && words.Continuations[said[0]]
	return !carriesOn && s.mask.Hears(&s.hub.echo, s.middle().Add(onset))
}

func (s *session) middle() time.Time {
	return s.ear.timeOf((s.utterance.start + s.utterance.reading.covers) / 2)
}

// dropEcho forgets the utterance, but for how loud it was.
func (s *session) dropEcho() {
	u := s.utterance
	s.mask.Learn(&s.hub.echo, s.track.Between(s.ear.timeOf(u.start), s.ear.timeOf(u.reading.covers)))
	s.drop()
}

// overheard deals with a reading that is Nova's own voice or asks it to stop, and reports whether
// that is the end of the utterance.
func (s *session) overheard(now time.Time) bool {
	u := s.utterance
	switch {
	case u.speech >= minSpeech && s.stopped(now):
		return true
	case u.overNova && !u.called() && len(words.Texts(u.reading.text)) >= telltaleWords && s.echoes():
		s.dropEcho()
		return true
	default:
		return false
	}
}

// stopped ends a reply or a ring that the speech asks to stop. Anything else that is addressed to
// Nova ends them too, and goes on to be a turn.
func (s *session) stopped(now time.Time) bool {
	u, r := s.utterance, s.utterance.reading
	// "Nova, stop" is for whichever room is sounding, although another may have heard it best.
	if u.called() && r.whole && interrupt.Stops(r.request, true) && s.hub.hushOthers(s) {
		u.hushed, u.hushedRing = true, true
	}
	ringing := u.hushedRing || s.hub.rings(s)
	if !ringing && !u.hushed && s.speaker.playing() == nil {
		return false
	}
	speech := interrupt.Speech{Text: r.request, Length: u.speech, Addressed: u.called(), Ringing: ringing, Echo: s.echoes()}
	// A stop that Nova did not say is a person's, although the words around it may be an echo.
	if unsaid := s.hub.echo.Unsaid(r.request, s.ear.timeOf(u.start)); interrupt.Stops(unsaid, ringing) {
		speech.Text, speech.Echo = unsaid, false
	}
	if interrupt.Classify(speech) != interrupt.BargeIn {
		return false
	}
	// "Cancel the pasta timer" is a request, even over a reply that has all of its words but one.
	stops := interrupt.Stops(r.request, ringing) || interrupt.Stops(speech.Text, ringing) && (!u.called() || !s.hub.Reader.Read(r.request, s.zone()).Understood)
	u.hushed, u.hushedRing = true, ringing
	if stops {
		s.hush(now)
	} else {
		s.silence(u.opened)
	}
	// A lone "stop" with more to come may be "stop the music".
	if !stops || !r.whole && len(words.Sentences(r.text)) == 1 {
		return false
	}
	u.copy.Claim(r.request, true)
	s.release()
	return true
}
