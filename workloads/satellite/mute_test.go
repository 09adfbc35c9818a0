package satellite_test

import (
	"testing"
	"testing/synctest"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/workloads/satellite"
)

func (r *room) mute(t *testing.T, muted bool) {
	t.Helper()
	if err := r.turn.Mute(muted); err != nil {
		t.Fatal(err)
	}
	time.Sleep(time.Second)
}

// wantMuted checks that the microphone is closed, and was opened no more often than it had been.
func (r *room) wantMuted(t *testing.T, openings int32) {
	t.Helper()
	frames := r.talk(time.Second)
	if open, got := r.microphone.isOpen.Load(), r.microphone.openings.Load(); open || got != openings || len(frames) > 0 {
		t.Fatalf("open: %t, after %d openings and with %d frames; want closed, after %d", open, got, len(frames), openings)
	}
	if got := r.turn.Record().Capture; got != satellitev1.Capture_CAPTURE_MUTED || r.Ready() != nil || r.Healthy() != nil {
		t.Fatalf("got %v, readiness %v and health %v, want muted and well", got, r.Ready(), r.Healthy())
	}
}

func TestAMuteClosesTheMicrophoneThroughReplugsAndOutagesAndLeavesTheLoudspeaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.start(t)
		r.mute(t, true)
		r.wantMuted(t, 1)
		for _, upset := range []func(bool){r.microphone.unplugged.Store, r.cut.Store} {
			upset(true)
			time.Sleep(2 * time.Minute)
			upset(false)
			time.Sleep(time.Minute)
			r.wantMuted(t, 1)
		}
		r.play(t, "timer", 1)
		time.Sleep(2 * time.Second)
		r.wantPlayback(t, "timer STARTED", "timer FINISHED")
		r.mute(t, false)
		r.wantWorking(t)
	})
}

func TestItDoesNotConfirmAMuteWhileTheMicrophoneIsBeingOpened(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r room
		r.microphone.stuck = make(chan struct{})
		r.start(t)
		if r.mute(t, true); r.turn.Record().Capture == satellitev1.Capture_CAPTURE_MUTED {
			t.Error("it confirmed a mute with a device about to open")
		}
		close(r.microphone.stuck)
		r.wantMuted(t, 1)
	})
}

func TestAfterARestartOnlyNovasLatestWordOpensTheMicrophone(t *testing.T) {
	state := t.TempDir()
	for _, run := range []struct {
		name               string
		state              string
		away, muted, opens bool
	}{
		{name: "never told", state: state, away: true},
		{name: "told to listen", state: state, opens: true},
		{name: "last told to listen", state: state, away: true, opens: true},
		{name: "muted while it was not running", state: state, muted: true},
		{name: "last muted", state: state, away: true},
		{name: "with nowhere to remember", away: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := room{options: satellite.Options{State: run.state}}
			r.cut.Store(run.away)
			r.mute(t, run.muted)
			r.start(t)
			time.Sleep(time.Minute)
			if got := r.microphone.openings.Load() > 0; got != run.opens {
				t.Errorf("%s: opened is %t, want %t", run.name, got, run.opens)
			}
			r.cut.Store(false)
		})
	}
}

func TestWithNoMicrophoneNovaCannotHaveOneOpened(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := room{options: satellite.Options{NoMicrophone: true}}
		r.start(t)
		r.mute(t, false)
		r.wantMuted(t, 0)
	})
}
