package flat

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
)

const (
	poll = 20 * time.Millisecond
	// A person gives up after patience without a sign of Nova, and speaks again after a calm.
	patience = 4 * time.Second
	calm     = 1200 * time.Millisecond
	// longest is more than any exchange takes, unless Nova is talking to itself.
	longest = time.Minute
)

// Exchange is one thing that a person said, and what came of it.
type Exchange struct {
	Room int
	End  time.Time
	// Strays are further turns that began after the person had finished, and Answers the rest.
	Answers, Strays []Answer
}

// Latency is from the last word to the first sound of the reply, if there was one.
func (e Exchange) Latency() (time.Duration, bool) {
	if len(e.Answers) == 0 || e.Answers[0].FirstAudio.IsZero() {
		return 0, false
	}
	return e.Answers[0].FirstAudio.Sub(e.End), true
}

// Answers lists every turn so far.
func (f *Flat) Answers() []Answer {
	answers, _ := f.record.since(0)
	return answers
}

// Say speaks in a room, and returns once the flat is calm again.
func (f *Flat) Say(room int, words Speech) Exchange {
	before := len(f.Answers())
	e := Exchange{Room: room, End: f.air.play(words.PCM, f.from(room, 0)).Add(audio.Duration(words.PCM, audio.Rate))}
	var answers []Answer
	for until := e.End.Add(patience); time.Now().Before(until) && time.Since(e.End) < longest; time.Sleep(poll) {
		now, busy := f.record.since(before)
		if busy || len(now) > len(answers) {
			until = time.Now().Add(max(0, time.Until(e.End)) + calm)
		}
		answers = now
	}
	var told []string
	for i, answer := range answers {
		if i == 0 || answer.GetTrace().GetStartedAt().AsTime().Before(e.End) {
			e.Answers = append(e.Answers, answer)
		} else {
			e.Strays = append(e.Strays, answer)
		}
		told = append(told, fmt.Sprintf("room %d heard %q → %q", answer.Room, answer.GetHeard(), answer.GetReply()))
	}
	latency, _ := e.Latency()
	f.log("%s, in room %d: %4d ms %v", words.Name, room, latency.Milliseconds(), told)
	return e
}

const longMessage = "Dinner will be ready in about twenty minutes, so please finish what you are doing, " +
	"wash your hands and come down to lay the table. Afterwards somebody needs to take the bins out, " +
	"because they are collected early tomorrow, and the dog has not been walked since lunchtime."

// Interrupt says something while Nova reads a long message in a room. It returns how long the
// loudspeaker went on after the last word.
func (f *Flat) Interrupt(ctx context.Context, room int, words Speech) (time.Duration, error) {
	home, err := f.nova.Dial(pki.Home)
	if err != nil {
		return 0, err
	}
	defer home.Close()
	request := &announcementv1.AnnounceRequest{RequestId: uuid.NewString(), Zone: f.zone(room), Text: longMessage}
	if _, err := announcementv1.NewAnnouncementServiceClient(home).Announce(ctx, request); err != nil {
		return 0, err
	}
	// The chime is over by then, so that a later sound is the voice.
	r, chimed := f.air.rooms[room], time.Now().Add(1500*time.Millisecond)
	for ; f.air.lastSound(r).Before(chimed); time.Sleep(poll) {
		if time.Since(chimed) > longest {
			return 0, fmt.Errorf("room %d is not playing its message", room)
		}
	}
	time.Sleep(f.within(2*time.Second, 4*time.Second))
	end := f.air.play(words.PCM, f.from(room, 0)).Add(audio.Duration(words.PCM, audio.Rate))
	time.Sleep(time.Until(end))
	for busy := true; (busy || time.Since(f.air.lastSound(r)) < calm) && time.Since(end) < longest; _, busy = f.record.since(0) {
		time.Sleep(poll)
	}
	took := f.air.lastSound(r).Sub(end)
	f.log("%s, over a message in room %d: %4d ms", words.Name, room, took.Milliseconds())
	return took, nil
}

func (f *Flat) log(format string, args ...any) {
	if f.options.Log != nil {
		f.options.Log(format, args...)
	}
}

// Tally counts how exchanges went.
type Tally struct {
	// Missed had no turn, Doubled more than one, and WrongRoom one from a room that the person was not in.
	Missed, Doubled, WrongRoom int
	// Understood were understood, and Replies is how many turns spoke.
	Understood, Replies int
	// Strays are turns that nobody began.
	Strays int
}

// Count tallies exchanges.
func Count(exchanges []Exchange) (t Tally) {
	for _, e := range exchanges {
		t.Strays += len(e.Strays)
		if len(e.Answers) == 0 {
			t.Missed++
			continue
		}
		t.Doubled += oneIf(len(e.Answers) > 1)
		t.WrongRoom += oneIf(e.Answers[0].Room != e.Room)
		t.Understood += oneIf(e.Answers[0].GetTrace().GetTier() != "")
		for _, answer := range e.Answers {
			t.Replies += oneIf(!answer.FirstAudio.IsZero())
		}
	}
	return t
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
