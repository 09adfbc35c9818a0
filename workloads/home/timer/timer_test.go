package timer

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
)

func TestTimerRingsOnceWhereItWasSetAcrossARestart(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		set := time.Now()
		h.countdown("pasta", "kitchen", 10*time.Minute)
		h.after(4 * time.Minute)
		h.downFor(30 * time.Second)
		h.after(10 * time.Minute)
		h.downFor(time.Second)

		rung := only(t, h.after(time.Hour))
		if rung.at.Sub(set) != 10*time.Minute || rung.GetZone() != "kitchen" || !rung.GetRings() || rung.GetText() != "Your pasta timer is done." {
			t.Errorf("got %v after %v, want the pasta timer in the kitchen after 10m", rung, rung.at.Sub(set))
		}
	})
}

func TestTimerThatCameDueWhileDownIsAnnouncedWithItsTrueTime(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		set := time.Now()
		h.countdown("", "kitchen", 90*time.Minute)
		h.downFor(100 * time.Minute)
		rung := only(t, h.after(time.Hour))
		if rung.at.Sub(set) != 100*time.Minute || rung.due.Sub(set) != 90*time.Minute || rung.GetText() != "Your 1 hour 30 minute timer is done." {
			t.Errorf("got %v at %v, due %v; want it on return, due at 90m", rung, rung.at.Sub(set), rung.due.Sub(set))
		}
	})
}

func TestTimerIsKeptUntilItsAnnouncementIsStored(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.locked(func() { h.postError = errors.New("disk full") })
		h.countdown("tea", "kitchen", time.Minute)
		h.after(time.Minute + 2*time.Second)
		h.locked(func() { h.postError = nil })
		only(t, h.after(time.Minute))
	})
}

func TestPausingAddingAndSubtractingMoveTheEnd(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		set := time.Now()
		h.countdown("", "kitchen", 10*time.Minute)
		h.after(3 * time.Minute)
		h.change(timerv1.Operation_OPERATION_PAUSE, 0)
		h.change(timerv1.Operation_OPERATION_ADD, 5*time.Minute)
		h.downFor(time.Hour)
		if paused := only(t, h.list()); !paused.GetPaused() || paused.GetRemaining().AsDuration() != 12*time.Minute || paused.GetDuration().AsDuration() != 10*time.Minute {
			t.Fatalf("got %v, want a paused 10m timer with 12m left", paused)
		}
		h.change(timerv1.Operation_OPERATION_RESUME, 0)
		h.change(timerv1.Operation_OPERATION_SUBTRACT, 2*time.Minute)
		if got := only(t, h.after(time.Hour)).at.Sub(set); got != 73*time.Minute {
			t.Errorf("rang after %v, want 73m", got)
		}
	})
}

func TestSubtractingAllThatRemainsRingsNowEvenWhenPaused(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.countdown("", "kitchen", time.Minute)
		h.change(timerv1.Operation_OPERATION_PAUSE, 0)
		h.change(timerv1.Operation_OPERATION_SUBTRACT, time.Hour)
		only(t, h.after(0))
	})
}

func TestChangePicksTheTimerThatIsMeant(t *testing.T) {
	const cancel, resume = timerv1.Operation_OPERATION_CANCEL, timerv1.Operation_OPERATION_RESUME
	for name, c := range map[string]struct {
		request             *timerv1.ChangeTimersRequest
		changed, candidates string
	}{
		"whole name before part": {&timerv1.ChangeTimersRequest{Operation: cancel, Selector: &timerv1.Selector{Name: "Pasta"}}, "pasta", ""},
		"part of a name":         {&timerv1.ChangeTimersRequest{Operation: cancel, Selector: &timerv1.Selector{Name: "sauce"}}, "pasta sauce", ""},
		"singular for plural":    {&timerv1.ChangeTimersRequest{Operation: cancel, Selector: &timerv1.Selector{Name: "towel"}}, "towels", ""},
		"unknown name":           {&timerv1.ChangeTimersRequest{Operation: cancel, Selector: &timerv1.Selector{Name: "rice"}, SpeakerZone: "bedroom"}, "", ""},
		"length":                 {&timerv1.ChangeTimersRequest{Operation: cancel, Selector: &timerv1.Selector{Duration: durationpb.New(20 * time.Minute)}}, "pasta sauce", ""},
		"floor":                  {&timerv1.ChangeTimersRequest{Operation: cancel, Selector: &timerv1.Selector{Zone: "upstairs"}, SpeakerZone: "kitchen"}, "towels", ""},
		"speaker's room":         {&timerv1.ChangeTimersRequest{Operation: cancel, SpeakerZone: "bedroom"}, "towels", ""},
		"two in the room":        {&timerv1.ChangeTimersRequest{Operation: cancel, SpeakerZone: "kitchen"}, "", "pasta,pasta sauce"},
		"the paused one":         {&timerv1.ChangeTimersRequest{Operation: resume, SpeakerZone: "kitchen"}, "towels", ""},
		"all in a room":          {&timerv1.ChangeTimersRequest{Operation: cancel, All: true, Selector: &timerv1.Selector{Zone: "kitchen"}}, "pasta,pasta sauce", ""},
		"all":                    {&timerv1.ChangeTimersRequest{Operation: cancel, All: true, SpeakerZone: "kitchen"}, "pasta,pasta sauce,towels", ""},
		"all of another kind":    {&timerv1.ChangeTimersRequest{Operation: cancel, All: true, Selector: &timerv1.Selector{Kind: timerv1.Kind_KIND_ALARM}}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h *household) {
				h.countdown("towels", "bedroom", 5*time.Minute)
				h.change(timerv1.Operation_OPERATION_PAUSE, 0)
				h.countdown("pasta sauce", "kitchen", 20*time.Minute)
				h.countdown("pasta", "kitchen", 10*time.Minute)

				response := must(h.ChangeTimers(t.Context(), c.request))
				if changed, candidates := names(response.GetChanged()), names(response.GetCandidates()); changed != c.changed || candidates != c.candidates {
					t.Errorf("changed %q with candidates %q, want %q and %q", changed, candidates, c.changed, c.candidates)
				}
				if left := h.list(); c.request.GetOperation() == cancel && len(left) != 3-len(response.GetChanged()) {
					t.Errorf("%q are left after cancelling %q", names(left), c.changed)
				}
			})
		})
	}
}

func names(timers []*timerv1.Timer) string {
	var all []string
	for _, timer := range timers {
		all = append(all, timer.GetName())
	}
	return strings.Join(all, ",")
}

func TestRepeatedRequestChangesNothingMore(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		for range 2 {
			for _, name := range []string{"rice", "fish"} {
				must(h.StartTimer(t.Context(), &timerv1.StartTimerRequest{RequestId: "one", Name: name, Duration: durationpb.New(time.Minute)}))
			}
			added := must(h.ChangeTimers(t.Context(), &timerv1.ChangeTimersRequest{
				RequestId: "two", Operation: timerv1.Operation_OPERATION_ADD, Amount: durationpb.New(time.Minute), Selector: &timerv1.Selector{Name: "fish"},
			}))
			only(t, added.GetChanged())
			h.downFor(0)
		}
		if left := h.list(); names(left) != "rice,fish" || left[1].GetRemaining().AsDuration() != 2*time.Minute {
			t.Errorf("got %v, want rice, and fish with 2m left", left)
		}
	})
}

func TestImpossibleTimersAreRefused(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		start := func(name string, length time.Duration) codes.Code {
			_, err := h.StartTimer(t.Context(), &timerv1.StartTimerRequest{Name: name, Duration: durationpb.New(length)})
			return status.Code(err)
		}
		got := []codes.Code{start("", 0), start("", -time.Minute), start("", maxLength+time.Second), start(strings.Repeat("x", 201), time.Minute)}
		h.countdown("", "", maxLength)
		for _, request := range []*timerv1.ChangeTimersRequest{
			{},
			{Operation: timerv1.Operation_OPERATION_SUBTRACT},
			{Operation: timerv1.Operation_OPERATION_ADD, Amount: &durationpb.Duration{Seconds: 1 << 40}},
		} {
			_, err := h.ChangeTimers(t.Context(), request)
			got = append(got, status.Code(err))
		}
		if slices.ContainsFunc(got, func(code codes.Code) bool { return code != codes.InvalidArgument }) {
			t.Errorf("got %v, want InvalidArgument for each", got)
		}
		for range maxTimers - 1 {
			h.countdown("", "", time.Hour)
		}
		if code := start("", time.Hour); code != codes.ResourceExhausted {
			t.Errorf("one timer too many got %v, want ResourceExhausted", code)
		}
	})
}
