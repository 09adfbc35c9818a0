package room

import (
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/turn/election"
	"nova.home.arpa/nova/workloads/turn/endpoint"
	"nova.home.arpa/nova/workloads/turn/envelope"
	"nova.home.arpa/nova/workloads/turn/wake"
	"nova.home.arpa/nova/workloads/turn/words"
)

const (
	maxUtterance = 30 * time.Second
	// Less speech than minSpeech is a noise, whatever a recogniser makes of it.
	minSpeech = 120 * time.Millisecond
	// preRoll is the audio kept from before speech is detected.
	preRoll = 400 * time.Millisecond
	// firstSilence is the pause at which recognition starts, well before the sentence can be called over.
	firstSilence = 90 * time.Millisecond
	// A call such as "Okay Nova" takes at least shortestWord, and at most longestWord a word.
	shortestWord, longestWord = 400 * time.Millisecond, 580 * time.Millisecond
	// Speech with no wake word that outlasts longestFollowUp is other talk.
	longestFollowUp = 5 * time.Second
	// speechTimeout is how long Nova listens for a first word after a button or a lone wake word.
	speechTimeout = 6 * time.Second
	decodeTimeout = 15 * time.Second
	// rivalPatience is how long a fainter copy waits for a clearer one to take the turn.
	rivalPatience = speechTimeout + time.Second

	// Talk that never pauses is read every scanEvery, keeping the last scanWindow of it. Once it
	// may hold a request, it is read every closeScanEvery, and while Nova speaks every stopScanEvery.
	stopScanEvery  = 300 * time.Millisecond
	scanEvery      = 1500 * time.Millisecond
	closeScanEvery = 500 * time.Millisecond
	scanWindow     = 3 * time.Second
	// firstScan lets most requests end before they are read at all.
	firstScan = 3 * time.Second
	// chatterPause ends speech that is not for Nova. Within chatterMemory of leastChatter, a room is crowded.
	leastChatter  = time.Second
	chatterPause  = 400 * time.Millisecond
	chatterMemory = 2 * time.Second
)

func (s *session) talk(state satellitev1.TalkState, now time.Time) {
	if state == satellitev1.TalkState_TALK_STATE_RELEASED {
		if s.utterance != nil && s.utterance.pressed {
			s.utterance.released = true
		}
		return
	}
	if s.muted.Load() {
		s.turnAway()
		return
	}
	if s.utterance == nil || !s.utterance.pressed {
		s.drop()
		s.silence(now)
		s.closeEar()
		s.utterance = &utterance{opened: now, pressed: true, woken: true}
		s.openEar(now)
	}
	s.utterance.held = state == satellitev1.TalkState_TALK_STATE_HELD
	if s.ear == nil {
		s.abort(turnv1.Ending_ENDING_FAILED, words.CannotHear, now)
	}
}

func (s *session) recognized(response *enginev1.RecognizeResponse, open bool, now time.Time) {
	u := s.utterance
	switch transcript := response.GetTranscript(); {
	case !open:
		s.deafened(now)
	case response.GetActivity() != nil:
		s.judge(response.GetActivity(), now)
	case u != nil && u.decode != nil && transcript.GetFinalizeId() == u.decode.id:
		done := *u.decode
		s.endDecode()
		s.readText(done, transcript, now)
	case u != nil && u.pressed && transcript.GetFinalizeId() == 0:
		s.showHeard(transcript.GetText(), false)
		if !s.hub.Reader.Read(transcript.GetText(), s.zone()).Understood {
			s.speculate(transcript.GetText())
		}
	}
}

func (s *session) deafened(now time.Time) {
	s.abort(turnv1.Ending_ENDING_FAILED, words.CannotHear, now)
	s.closeEar()
	s.earFailed = now
}

// judge takes the engine's opinion of a window, unless that is only Nova's voice or a television.
func (s *session) judge(activity *enginev1.Activity, now time.Time) {
	start, end := time.Duration(activity.GetStartMs())*time.Millisecond, time.Duration(activity.GetEndMs())*time.Millisecond
	from := s.ear.timeOf(start)
	level := s.track.Between(from, s.ear.timeOf(end).Add(envelope.Step)).Percentile(1)
	masked := s.masked(from, level)
	if s.ear.judge(end, activity.GetProbability(), masked || s.drowned(start, end, level, activity.GetProbability() >= speechStarts)); s.ear.voiced {
		s.voiced(start, end, now)
	}
}

// voiced takes a window of speech.
func (s *session) voiced(start, end time.Duration, now time.Time) {
	if s.utterance == nil {
		s.utterance = &utterance{opened: now, crowded: now.Sub(s.lastChatter) < chatterMemory, overNova: s.mask.Hears(&s.hub.echo, s.ear.timeOf(end))}
	}
	u := s.utterance
	if u.speech == 0 {
		u.start, u.lastDecode = start, start
	}
	if u.copy == nil {
		u.copy = s.hub.election.Open(s, &s.track, s.ear.timeOf(start), u.pressed && !s.peer.OwnWakeWord)
	}
	u.speech += end - start
	u.copy.Span(s.ear.timeOf(u.start), s.ear.timeOf(end))
	s.mergeIntoLastTurn()
}

// advance does whatever the time and the state call for.
func (s *session) advance(now time.Time) {
	e, u := s.ear, s.utterance
	switch {
	case e == nil:
	case e.err != nil, u != nil && u.decode != nil && now.Sub(u.decode.at) > decodeTimeout:
		s.deafened(now)
	case u == nil:
		s.rest(now)
	case u.called() && (e.voicedUntil-u.start > maxUtterance || now.Sub(u.opened) > 2*maxUtterance):
		s.abort(turnv1.Ending_ENDING_FAILED, words.TooLong, now)
	case u.decode != nil:
	case u.released:
		s.advanceReleased(now)
	case u.held:
	case u.speech < minSpeech:
		if !u.called() && e.silence(now) >= chatterPause || u.summoned && u.copy.Standing() == election.Lost {
			s.drop()
		} else if now.Sub(u.opened) >= speechTimeout && !e.voiced {
			s.abort(turnv1.Ending_ENDING_SILENT, words.NoSpeech, now)
		}
	default:
		s.advanceSpeech(now)
	}
}

// rest keeps the engine from holding more than a pre-roll, and lets it go when frames stop.
func (s *session) rest(now time.Time) {
	switch e := s.ear; {
	case s.lastTurn.retractable():
	// Audio that is not yet judged may be on its way to a stand-by.
	case now.Sub(e.lastArrival) > earIdle && e.sent-e.judged <= caughtUp, now.Sub(e.lastArrival) > decodeTimeout:
		s.closeEar()
	case e.judged-e.held > preRoll+preRoll/2:
		e.discard(e.judged - preRoll)
	}
}

// advanceReleased needs one decode of everything. Its answer comes after all voice activity.
func (s *session) advanceReleased(now time.Time) {
	switch u := s.utterance; {
	case u.reading == nil || u.lastDecode != s.ear.sent:
		s.startDecode(decode{urgency: addressed, whole: true}, now)
	case u.speech < minSpeech:
		s.abort(turnv1.Ending_ENDING_SILENT, words.NoSpeech, now)
	default:
		s.conclude("the talk button was released", now)
	}
}

func (s *session) advanceSpeech(now time.Time) {
	e, u := s.ear, s.utterance
	silence := e.silence(now)
	if unread, _ := s.bursting(); !unread && u.reading != nil && u.reading.whole && u.reading.covers == e.voicedUntil {
		r := u.reading
		if silence >= r.wait {
			s.conclude(r.kind+" sentence, after "+silence.Round(tick).String()+" of silence", now)
		}
		return
	}
	urgency, every := s.urgency()
	unread := e.sent - u.lastDecode
	paused := silence >= firstSilence && (urgency != scanning || silence >= chatterPause || unread >= every)
	next, due := decode{urgency: urgency, whole: silence >= firstSilence}, paused || unread >= every
	if unread, burstDue := s.bursting(); unread {
		next, due = decode{urgency: fresh, ofBurst: true}, burstDue
	}
	if !due {
		return
	}
	standing := u.copy.Standing()
	if u.outheard = u.outheard || standing == election.Waiting; standing == election.Lost {
		s.yield()
	} else if (standing == election.Won || silence >= rivalPatience) && s.startDecode(next, now) {
		return
	} else if !u.called() && e.sent-e.held > 3*scanWindow {
		if standing == election.Won {
			s.hub.slots.skipped(now)
		}
		s.slide()
	}
}

// urgency says how the speech ranks, and how often it is read while it does not pause.
func (s *session) urgency() (urgency, time.Duration) {
	u := s.utterance
	woken := u.called() || u.reading != nil && u.reading.wake.Address == wake.Mention
	switch {
	case u.burst.forNova:
		return addressed, burstEvery
	case woken && u.crowded:
		return addressed, closeScanEvery
	case u.called():
		return addressed, firstScan
	case s.speaker.playing() != nil || s.hub.rings(s):
		return fresh, stopScanEvery
	case u.crowded:
		return scanning, scanEvery
	default:
		return fresh, firstScan
	}
}

func (s *session) startDecode(next decode, now time.Time) bool {
	if !s.hub.slots.take(next.urgency) {
		return false
	}
	s.partFromLastTurn()
	s.asked++
	u, from := s.utterance, time.Duration(0)
	next.id, next.at, next.covers = s.asked, now, s.ear.voicedUntil
	if u.decode = &next; next.ofBurst {
		from, u.burst.read = u.burst.start, s.ear.judged
	} else {
		u.lastDecode = s.ear.sent
	}
	s.ear.finalize(s.asked, from)
	// Talk that is known to be other talk, and what may be Nova's own voice, are not listened to for whose they are.
	if next.whole && (u.called() || next.urgency != scanning && !u.crowded && !u.overNova) {
		s.voiceOf(next.covers)
	}
	return true
}

func (s *session) endDecode() {
	if u := s.utterance; u != nil && u.decode != nil {
		s.hub.slots.release(u.decode.urgency)
		u.decode = nil
	}
}

// slide forgets all but the last window of talk that holds nothing for Nova.
func (s *session) slide() {
	u := s.utterance
	from := s.ear.sent - scanWindow
	if u.burst.loud > 0 && s.ear.judged-u.burst.end <= burstGap {
		from = min(from, u.burst.start)
	}
	if from > u.start {
		s.ear.discard(from)
		u.start, u.crowded, u.opened = from, true, time.Now().Add(-scanWindow)
	}
}

// readText works out what a decode means for the utterance.
func (s *session) readText(done decode, transcript *enginev1.Transcript, now time.Time) {
	u, previous := s.utterance, s.utterance.reading
	r := &reading{decode: done, answered: now, text: transcript.GetText(), confidence: transcript.Confidence}
	r.wake = wake.Find(r.text, s.hub.Settings.Now().GetProfile().GetWakeWords())
	if r.wake.Address == wake.None && transcript.GetDoubtfulOpening() && !u.pressed && !u.summoned {
		// "No, the bedroom" is whole as it is.
		if r.wake = wake.Doubtful(r.text); s.hub.Reader.Read(r.text, s.zone()).Understood {
			r.wake.Request = r.text
		}
	}
	// A recogniser that is given more of a mixture may drop the wake word that it had written.
	if u.burst.forNova && previous != nil && previous.wake.Address > r.wake.Address {
		r.wake.Address = previous.wake.Address
	}
	if r.request = r.wake.Request; (u.pressed || u.summoned) && r.wake.Amid && r.wake.Address != wake.Call {
		r.request = r.text
	}
	u.reading, u.crowded = r, u.crowded || r.wake.Amid && !u.pressed
	if s.overheard(now) {
		return
	}
	woken := u.called() || r.wake.Address == wake.Mention
	if done.ofBurst && !woken {
		u.reading = previous
		return
	} else if done.ofBurst {
		s.raise()
	}
	sense := s.hub.Reader.Read(r.request, s.zone())
	if r.understood = sense.Understood; sense.Ordinary && !u.crowded && !s.mayEcho() {
		r.wakeless = v1.Wakeless(s.hub.Settings.Now().GetWakeless()[s.zone()])
	}
	if woken && u.crowded && !r.understood {
		if leading, found := leadingRequest(s.hub.Reader, r.request, s.zone()); found {
			r.request, r.understood, r.trimmed = leading, true, true
		}
	}
	r.follow(previous)
	// Other talk hides a voice's fall, and the words must then decide.
	falling := u.crowded && r.understood || s.track.Between(s.ear.timeOf(u.start), s.ear.timeOf(done.covers)).Falling()
	r.wait, r.kind = endpoint.Wait(endpoint.Sentence{
		Text: r.request, Completeness: sense.Completeness, Understood: r.understood, Falling: falling, Confidence: r.confidence,
	})
	if u.burst.forNova {
		// A soft word may be lost in the backdrop.
		r.wait = max(r.wait, endpoint.OpenWait)
	}
	if u.called() || r.understood && (woken || s.expected() && !u.crowded) {
		s.woke()
	}
	if u.called() {
		s.showHeard(r.request, false)
	}
	switch {
	case s.shadowed():
	case r.understood && woken && (r.whole || r.trimmed):
		s.hub.Reader.PrepareReply(s.ctx, r.request, s.zone())
	case !r.understood && u.called():
		s.speculate(r.request)
	}

	switch {
	case woken && u.crowded && r.settled():
		s.conclude("a whole request stayed the same while other talk went on", now)
	case r.wake.Address == wake.Call && r.request == "" && r.whole && !u.released && !s.echoes():
		s.summon(done.covers, now)
	case woken && u.crowded && !u.pressed && !r.understood && (len(words.Texts(r.request)) > maxRequestWords || done.covers-u.start > longestBurst+scanWindow):
		s.dropChatter(now)
	case woken, r.wakeless != "":
	case s.expected() && !u.crowded && u.speech <= longestFollowUp && len(words.Texts(r.text)) <= maxRequestWords:
	default:
		r.wait, u.woken, u.burst.forNova = chatterPause, false, false
		s.slide()
	}
}

// summon takes a wake word that came alone. What follows is heard by itself: it is shorter to decode,
// and cannot lose its wake word.
func (s *session) summon(end time.Duration, now time.Time) {
	u := s.utterance
	// Whisper sometimes stops at the first full stop, although the person did not.
	if from, call := s.ear.timeOf(u.start), longestWord*time.Duration(len(words.Texts(u.reading.text))); u.speech > call+shortestWord {
		end = min(end, u.start+s.track.Between(from.Add(shortestWord), from.Add(call)).Quietest().Sub(from))
	}
	s.ear.discard(end)
	u.copy.Lead()
	u.summoned, u.reading, u.opened = true, nil, now
	u.start, u.speech = end, max(0, s.ear.voicedUntil-end)
}

func (s *session) showHeard(text string, final bool) {
	if !s.shadowed() {
		s.show(text, final)
	}
}

func (s *session) show(text string, final bool) {
	s.out.post(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Heard{Heard: &satellitev1.Heard{Text: text, Final: final}}})
}

// drop forgets the utterance without a trace.
func (s *session) drop() {
	if s.utterance != nil && s.utterance.copy != nil {
		s.utterance.copy.Withdraw()
	}
	s.release()
}

func (s *session) dropChatter(now time.Time) {
	if u := s.utterance; u.crowded || u.speech >= leastChatter && !u.overNova {
		s.lastChatter = now
	}
	s.utterance.copy.Pass()
	s.release()
}

// release lets go of the utterance and its audio, and leaves any claim standing.
func (s *session) release() {
	s.endDecode()
	if u := s.utterance; u != nil && (s.lastTurn == nil || s.lastTurn.utterance != u) {
		u.voice.Cancel()
	}
	if s.utterance = nil; s.ear != nil && !s.lastTurn.retractable() {
		s.ear.discard(s.ear.voicedUntil)
	}
}
