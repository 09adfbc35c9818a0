package room

import (
	"context"
	"sync/atomic"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/election"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/wake"
	"nova.home.arpa/nova/workloads/turn/words"
)

const (
	// answerWindow is how long after Nova's question its answer needs no wake word.
	answerWindow = 10 * time.Second
	// lateWindow covers words that were on their way when the sentence was taken to be over.
	lateWindow = 4 * time.Second
	// mergeSpeech is how much new speech restarts a turn that has had no side effect yet.
	mergeSpeech = 260 * time.Millisecond
	// maxTurns may be under way for one satellite.
	maxTurns = 4
)

// turn is an utterance that the machine has.
type turn struct {
	utterance *utterance
	ear       *ear
	// end is where its speech ended, on that ear's clock.
	end    time.Duration
	cancel context.CancelFunc
	// decided is set by whichever comes first: a side effect, or being taken back.
	decided atomic.Bool
}

func (t *turn) retractable() bool { return t != nil && !t.decided.Load() }

// mergeIntoLastTurn takes back a turn that has done nothing yet, when the person goes on speaking.
// Once it has acted, its audio goes, and the new speech is a follow-up.
func (s *session) mergeIntoLastTurn() {
	last, u := s.lastTurn, s.utterance
	switch {
	case last == nil || last.ear != s.ear:
	case last.retractable() && (u.speech < mergeSpeech || u.overNova):
	case last.decided.CompareAndSwap(false, true):
		last.cancel()
		earlier := last.utterance
		earlier.copy.Withdraw()
		u.start, u.speech, u.opened = earlier.start, u.speech+earlier.speech, earlier.opened
		u.pressed, u.summoned, u.merged, last.ear = earlier.pressed, true, true, nil
	default:
		s.partFromLastTurn()
	}
}

// partFromLastTurn drops the last turn's audio, which would otherwise be heard, and obeyed, again.
func (s *session) partFromLastTurn() {
	if last := s.lastTurn; last != nil && last.ear == s.ear {
		s.ear.discard(last.end)
		last.ear = nil
	}
}

// expected reports whether a request needs no wake word just now. A follow-up is for the room that
// heard it best, or for none.
func (s *session) expected() bool {
	began := s.ear.timeOf(s.utterance.start)
	return s.hub.followUp.open(began) && !s.utterance.outheard || began.UnixNano() < s.answerBy.Load()
}

// conclude makes the utterance a turn, unless it is not for Nova, is Nova, or is another room's.
func (s *session) conclude(why string, now time.Time) {
	u, r := s.utterance, s.utterance.reading
	u.outheard = u.outheard || u.copy.UnderCall()
	named := u.called() || r.understood && r.wake.Address == wake.Mention
	follows := !named && r.understood && s.expected() && !u.crowded && !s.mayEcho()
	if follows {
		var undecided bool
		if follows, undecided = s.sameVoice(now); undecided {
			return
		}
	}
	addressed := named || follows
	switch {
	case s.echoes():
		s.dropEcho()
		return
	case !addressed && (r.wakeless == "" || u.outheard):
		s.dropChatter(now)
		return
	case len(words.Texts(r.request)) == 0:
		s.abort(turnv1.Ending_ENDING_SILENT, words.NoSpeech, now)
		return
	}
	switch u.copy.Claim(r.request, r.trimmed || !r.whole || s.ear.silence(now) >= rivalPatience) {
	case election.Waiting:
	case election.Lost:
		s.yield()
	case election.Won:
		request, nearest := s.request(now), s.nearest()
		request.Zone, request.Satellite = nearest.zone(), nearest.peer.Name
		request.Text, request.Confidence, request.Guess, request.Endpoint = r.request, r.confidence, u.guess, why
		request.Asked, request.Read = r.at, r.answered
		request.Voice, request.Teaches = s.voiceOf(r.covers), u.called()
		request.Uncalled = !u.called()
		opener := request.Voice
		if follows {
			opener = s.opener()
			request.Voice.Follows(opener.Now())
		}
		if !addressed {
			request.Endpoint += ", with no wake word"
			request.Shadow = request.Shadow || r.wakeless == v1.WakelessShadow
		}
		if !request.Shadow {
			nearest.show(r.request, true)
			nearest.exchange.opener.Store(opener)
		}
		s.start(nearest, request, !u.merged && !u.crowded && !u.released && !request.Shadow)
	}
}

// nearest is the satellite that heard the utterance best, which need not be the one that made out
// the wake word.
func (s *session) nearest() *session {
	other, _ := s.utterance.copy.Clearest().Hearer.(*session)
	if s.utterance.pressed || !other.peer.Declared || other.peer.OwnWakeWord || other.ctx.Err() != nil {
		return s
	}
	return other
}

// abort ends the utterance. Someone who was waiting on it is told why.
func (s *session) abort(ending turnv1.Ending, notice string, now time.Time) {
	u := s.utterance
	if u == nil || !u.called() || u.copy != nil && u.copy.Claim("", true) == election.Lost {
		s.drop()
		return
	}
	request := s.request(now)
	request.Abort, request.Notice, request.Endpoint = ending, notice, "no request"
	s.start(s, request, false)
}

func (s *session) request(now time.Time) machine.Request {
	u := s.utterance
	request := machine.Request{
		Utterance: dialogue.Utterance{Zone: s.zone(), Principal: s.peer.Principal, Channel: housev1.Channel_CHANNEL_VOICE, Speech: u.speech},
		Satellite: s.peer.Name, Began: u.opened, Ended: now, Shadow: s.shadowed(),
	}
	if u.speech > 0 {
		request.Began, request.Ended = s.ear.timeOf(u.start), s.ear.timeOf(s.ear.voicedUntil)
	}
	return request
}

// start hands the utterance to the machine, and listens on. The reply comes from the answering satellite.
func (s *session) start(answering *session, request machine.Request, mergeable bool) {
	if answering.thinking.Load() >= maxTurns {
		request.Abort, request.Notice = turnv1.Ending_ENDING_CANCELLED, words.Busy
	}
	ctx, cancel := context.WithCancel(s.ctx)
	t := &turn{utterance: s.utterance, ear: s.ear, cancel: cancel}
	if t.decided.Store(!mergeable); mergeable {
		t.end = s.ear.voicedUntil
		request.Proceed = func() bool { return t.decided.CompareAndSwap(false, true) }
	}
	s.lastTurn = t
	s.release()
	if request.Shadow {
		// Nothing shows in the room.
		s.turns.Go(func() {
			defer cancel()
			s.hub.RunTurn(ctx, request)
		})
		return
	}
	if request.Abort == turnv1.Ending_ENDING_UNSPECIFIED {
		answering.answerBy.Store(time.Now().Add(lateWindow).UnixNano())
	}

	reply := answering.speaker.newSound(ctx)
	request.Speak = reply.say
	answering.thinking.Add(1)
	s.turns.Go(func() {
		defer cancel()
		defer context.AfterFunc(answering.ctx, cancel)()
		// Stopping the reply also stops a model that is still writing it.
		ended := s.hub.RunTurn(reply.ctx, request)
		t.decided.Store(true)
		reply.close()
		answering.await(awaited{})
		_ = answering.out.enqueue(answering.ctx, &satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Turn{Turn: ended}})
		answering.thinking.Add(-1)
		answering.wake()
		if reply.wait() {
			answering.invite(ended.GetTrace().GetEnding())
		}
	})
}

// invite opens the windows that follow a reply.
func (s *session) invite(ending turnv1.Ending) {
	now := time.Now()
	if ending == turnv1.Ending_ENDING_ASKED {
		s.answerBy.Store(now.Add(answerWindow).UnixNano())
		s.await(awaited{reason: awaitsAnswer, until: now.Add(answerWindow)})
	}
	if ending == turnv1.Ending_ENDING_ASKED || ending == turnv1.Ending_ENDING_ANSWERED {
		until := now.Add(s.hub.Settings.Now().GetProfile().GetFollowUp().AsDuration())
		s.exchange.set(until)
		s.hub.followUp.opener.Store(s.exchange.opener.Load())
		s.hub.followUp.set(until)
	}
}

// silence stops what this satellite is playing, and any ring that it had sounded by a time. An alarm
// goes on, since someone who asks for the lights in a fire does not mean to hush it.
func (s *session) silence(by time.Time) {
	s.answerBy.Store(0)
	s.await(awaited{})
	s.hub.dismiss(s, by, false)
	s.speaker.stop()
}

// hush is silence for someone who asked for just that.
func (s *session) hush(now time.Time) {
	s.hub.dismiss(s, now, true)
	s.silence(now)
	s.hub.followUp.set(now)
}

// cancel is the satellite's own request to end everything.
func (s *session) cancel(now time.Time) {
	s.hush(now)
	if s.lastTurn != nil {
		s.lastTurn.cancel()
	}
	s.abort(turnv1.Ending_ENDING_CANCELLED, "", now)
}
