package satellite_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/workloads/satellite/playback"
)

// talk speaks for a while, and returns the frames that arrived until the gate closed.
func (r *room) talk(length time.Duration) []*satellitev1.Frame {
	before := len(r.turn.Record().Frames)
	r.microphone.talking.Store(true)
	time.Sleep(length)
	r.microphone.talking.Store(false)
	time.Sleep(2 * time.Second)
	return r.turn.Record().Frames[before:]
}

func (r *room) play(t *testing.T, id string, seconds int) {
	t.Helper()
	if err := r.turn.Play(id, bytes.Repeat([]byte{0, 16}, playback.Rate*seconds), playback.Rate); err != nil {
		t.Fatal(err)
	}
}

func (r *room) wantWorking(t *testing.T) {
	t.Helper()
	if err, problem := r.Ready(), r.turn.Record().Problem(); err != nil || problem != "" {
		t.Fatalf("got readiness %v and problem %q, want neither", err, problem)
	}
	frames := r.talk(2 * time.Second)
	if len(frames) < 100 || frames[len(frames)-1].GetSequence()-frames[0].GetSequence() != uint64(len(frames)-1) {
		t.Fatalf("got %d frames of a talk, want at least 100 without a gap", len(frames))
	}
}

func (r *room) wantPlayback(t *testing.T, want ...string) {
	t.Helper()
	if got := r.turn.Record().Playback; !slices.Equal(got, want) {
		t.Errorf("got acknowledgements %q, want %q", got, want)
	}
}

func TestAQuietRoomSendsNothingUntilSomeoneTalks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.start(t)
		time.Sleep(time.Minute)
		if got := r.turn.Record(); got.Stream != 1 || got.Satellite != "kitchen" || got.Hello.GetProtocolVersion() != 1 || len(got.Frames) > 0 {
			t.Fatalf("got %+v, want one stream from kitchen with a hello and no frames", got)
		}
		r.wantWorking(t)
		if first := r.turn.Record().Frames[0].GetSequence(); first < 3000 {
			t.Errorf("the first frame is number %d, want the quiet minute counted", first)
		}
	})
}

func TestFramesSayWhenTheLoudspeakerSounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.start(t)
		r.play(t, "reply", 1)
		flagged := 0
		for _, frame := range r.talk(3 * time.Second) {
			if frame.GetPlaying() {
				flagged++
			}
		}
		if sounded := r.loudspeaker.sounded.Load(); sounded != 50 || flagged < 50 || flagged > 65 {
			t.Errorf("played %d periods and flagged %d frames, want 50 and a few more", sounded, flagged)
		}
		r.wantPlayback(t, "reply STARTED", "reply FINISHED")
	})
}

func TestStopOvertakesALongReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.start(t)
		r.play(t, "story", 30)
		time.Sleep(time.Second)
		if err := r.turn.Stop("story"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(5 * time.Second)
		if sounded := r.loudspeaker.sounded.Load(); sounded > 52 {
			t.Errorf("played %d periods, want about 50", sounded)
		}
		r.wantPlayback(t, "story STARTED", "story CANCELLED")
	})
}

func TestALinkCutWithoutClosingIsMendedAndOldSpeechIsNotSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.start(t)
		r.play(t, "alarm", 60)
		time.Sleep(time.Second)
		r.cut.Store(true)
		time.Sleep(20 * time.Second)
		if r.Ready() == nil || r.Healthy() != nil {
			t.Errorf("got ready: %v, healthy: %v; want only healthy", r.Ready(), r.Healthy())
		}
		sounded := r.loudspeaker.sounded.Load()
		r.talk(38 * time.Second)
		if r.loudspeaker.sounded.Load() != sounded {
			t.Error("a sound that nobody can stop played on")
		}
		r.cut.Store(false)
		time.Sleep(6 * time.Second)
		if got := r.turn.Record(); got.Stream != 2 || len(got.Frames) > 0 || len(got.Playback) > 0 {
			t.Fatalf("got stream %d with %d frames and %q, want a second with nothing old", got.Stream, len(got.Frames), got.Playback)
		}
		r.wantWorking(t)
	})
}

func TestABusyTurnLosesOldAudioButNoAcknowledgement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.turn.Busy = make(chan struct{})
		r.start(t)
		r.talk(20 * time.Second)
		r.play(t, "reply", 1)
		r.talk(20 * time.Second)
		close(r.turn.Busy)
		time.Sleep(time.Second)
		frames := r.turn.Record().Frames
		if last := frames[len(frames)-1].GetSequence(); len(frames) > 600 || last < 2150 {
			t.Errorf("got %d frames up to number %d, want few, and the newest", len(frames), last)
		}
		r.wantPlayback(t, "reply STARTED", "reply FINISHED")
	})
}

func TestWithoutAMicrophoneItSaysSoStillPlaysAndKeepsLooking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.microphone.unplugged.Store(true)
		r.start(t)
		r.play(t, "timer", 1)
		time.Sleep(2 * time.Minute)
		if got := r.turn.Record(); got.Problem() != "plug it in" || len(got.Problems) > 3 || r.Ready() == nil || r.Healthy() != nil {
			t.Errorf("got problems %q, ready: %v, healthy: %v; want one problem, and only healthy", got.Problems, r.Ready(), r.Healthy())
		}
		r.wantPlayback(t, "timer STARTED", "timer FINISHED")
		r.microphone.unplugged.Store(false)
		time.Sleep(2 * time.Second)
		r.wantWorking(t)
	})
}

func TestAReplugCancelsTheReplyAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.start(t)
		r.play(t, "reply", 10)
		before := r.talk(time.Second)
		for _, unplugged := range []bool{true, false} {
			r.microphone.unplugged.Store(unplugged)
			r.loudspeaker.unplugged.Store(unplugged)
			time.Sleep(2500 * time.Millisecond)
		}
		if problems := strings.Join(r.turn.Record().Problems, "\n"); !strings.Contains(problems, `microphone "usb" stopped`) {
			t.Errorf("got problems %q, want the microphone named", problems)
		}
		r.wantWorking(t)
		if gap := r.turn.Record().Frames[len(before)].GetSequence() - before[len(before)-1].GetSequence(); gap < 250 {
			t.Errorf("got a gap of %d frames, want the outage counted", gap)
		}
		r.play(t, "next", 1)
		time.Sleep(2 * time.Second)
		r.wantPlayback(t, "reply STARTED", "reply CANCELLED", "next STARTED", "next FINISHED")
	})
}

func TestAHungSoundSystemAsksForARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.microphone.stuck = make(chan struct{})
		defer close(r.microphone.stuck)
		r.start(t)
		time.Sleep(2 * time.Minute)
		if r.Healthy() == nil || r.Ready() == nil {
			t.Errorf("got healthy: %v, ready: %v; want neither", r.Healthy(), r.Ready())
		}
	})
}

func TestCaptureIsReportedAsTheMicrophoneIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.loudspeaker.unplugged.Store(true)
		r.start(t)
		for _, want := range []satellitev1.Capture{satellitev1.Capture_CAPTURE_OPEN, satellitev1.Capture_CAPTURE_CLOSED, satellitev1.Capture_CAPTURE_OPEN} {
			r.microphone.unplugged.Store(want == satellitev1.Capture_CAPTURE_CLOSED)
			time.Sleep(5 * time.Second)
			if got := r.turn.Record().Capture; got != want {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
