package room

import (
	"cmp"
	"time"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/voiceprint"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// leastClean is the least sound that is likely to hold enough speech, once its pauses are cut out.
const leastClean = voiceprint.ShortestSpeech * 3 / 2

// voiceOf is whose the utterance's speech is, up to a point. The first call sets the work going.
func (s *session) voiceOf(covers time.Duration) *speakers.Voice {
	u := s.utterance
	span := [2]time.Duration{max(u.start, s.ear.held), covers}
	if u.released {
		// The engine may not have judged all of the sound yet, so where the speech ends is not known.
		span = [2]time.Duration{s.ear.held, s.ear.sent}
	}
	if u.voiceSpan != span && s.hub.Speakers.On() {
		u.voice.Cancel()
		u.voice, u.voiceSpan = s.hub.Speakers.Hear(s.clip(span[0], span[1])), span
	}
	return u.voice
}

// clip leaves out whatever was heard while Nova spoke, unless too little would be left. A command's file
// was not recorded just now.
func (s *session) clip(from, to time.Duration) speakers.Clip {
	clip := speakers.Clip{Source: cmp.Or(s.peer.Panel, s.peer.Name), Mixed: s.utterance.crowded && !s.utterance.pressed}
	var all [][]byte
	for at := from.Truncate(audio.FrameDuration); at < to; at += audio.FrameDuration {
		if frame := s.ear.frameAt(at); frame != nil {
			if all = append(all, frame); s.peer.Passing || !s.mask.Hears(&s.hub.echo, s.ear.timeOf(at)) {
				clip.Frames = append(clip.Frames, frame)
			}
		}
	}
	if len(clip.Frames) < len(all) && time.Duration(len(clip.Frames))*audio.FrameDuration < leastClean {
		clip.Frames, clip.Mixed = all, true
	}
	return clip
}

// opener is the voice that began the exchange which the utterance would carry on: this room's own
// while that lasts, and otherwise the house's latest.
func (s *session) opener() *speakers.Voice {
	if began := s.ear.timeOf(s.utterance.start); s.exchange.open(began) || began.UnixNano() < s.answerBy.Load() {
		return s.exchange.opener.Load()
	}
	return s.hub.followUp.opener.Load()
}

// sameVoice reports whether a follow-up may be the opener's, and whether that is worth waiting for
// yet. Speech that is too short or doubtful to tell by passes, or no "yes" would ever be heard.
func (s *session) sameVoice(now time.Time) (same, undecided bool) {
	u, opener := s.utterance, s.opener().Now()
	voice := s.voiceOf(u.reading.covers)
	if !voice.Settled() && opener.Telling() {
		if u.doubted = cmp.Or(u.doubted, now); now.Sub(u.doubted) < speakers.BeforeActing {
			return false, true
		}
	}
	return !voice.Now().Differs(opener), false
}
