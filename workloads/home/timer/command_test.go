package timer

import (
	"errors"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
)

var fanOff = []*housev1.Action{{Target: &housev1.Action_Device{Device: "fan.desk"}, Capability: house.Power, Value: house.On(false)}}

func (h *household) delay(d time.Duration) *timerv1.Timer {
	return must(h.DelayCommand(h.t.Context(), &timerv1.DelayCommandRequest{
		Name: "turn off the fan", Zone: "bedroom", Principal: "robin", Delay: durationpb.New(d), Actions: fanOff,
	})).GetTimer()
}

func TestDelayedCommandGoesThroughTheGateOnceAndSilently(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		command := h.delay(10 * time.Minute)
		h.downFor(time.Minute)
		if h.after(9*time.Minute - time.Second); len(h.requests()) > 0 {
			t.Fatal("it ran early")
		}
		h.after(time.Second)
		h.downFor(time.Minute)
		said := h.after(time.Hour)
		want := &housev1.ExecuteRequest{
			RequestId: "timer/" + command.GetId(), Actions: fanOff, Principal: "robin", Zone: "bedroom",
			Channel: housev1.Channel_CHANNEL_SCHEDULE, Assurance: housev1.Assurance_ASSURANCE_HEARD,
		}
		if got := only(t, h.requests()); !proto.Equal(got, want) || len(said) > 0 {
			t.Errorf("sent %v and said %v, want %v in silence", got, said, want)
		}
	})
}

func TestDelayedCommandWaitsForHomeAssistant(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.delay(time.Minute)
		h.house.Set(nil)
		h.downFor(2 * time.Minute)
		h.setLink(false)
		if h.after(time.Minute); len(h.requests()) > 0 {
			t.Fatal("it was spent while the link was down")
		}
		h.setLink(true)
		h.after(retryInterval)
		only(t, h.requests())
	})
}

func TestLongOverdueCommandIsDroppedAndSaid(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.delay(time.Minute)
		h.downFor(time.Hour)
		const want = "I didn't turn off the fan, because I couldn't reach the house at the time."
		if got := only(t, h.after(time.Minute)); got.GetText() != want || got.GetRings() || len(h.requests()) > 0 {
			t.Errorf("said %v and sent %v, want only %q", got, h.requests(), want)
		}
	})
}

func TestARestoreDropsOnlyTheCommandsThatWereDueByThen(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.delay(time.Minute)
		h.delay(5 * time.Minute)
		h.restored = time.Now().Add(2 * time.Minute)
		h.downFor(2 * time.Minute)
		if h.after(time.Minute); len(h.requests()) > 0 {
			t.Errorf("sent %v, which the house may have done since the backup", h.requests())
		}
		h.after(time.Hour)
		only(t, h.requests())
	})
}

func TestFailedCommandIsAnnouncedAndNeverRetried(t *testing.T) {
	outcome := func(name string, verdict housev1.Verdict) *housev1.Outcome {
		return &housev1.Outcome{DeviceName: name, Verdict: verdict, Reason: "it is switched off at the wall"}
	}
	unverified := housev1.Verdict_VERDICT_UNVERIFIED
	for want, outcomes := range map[string][]*housev1.Outcome{
		"I couldn't turn off the fan, because I found nothing to act on.":                 nil,
		"I tried to turn off the fan. Fan didn't change: it is switched off at the wall.": {outcome("Fan", housev1.Verdict_VERDICT_REFUSED)},
		"I tried to turn off the fan. Fan needs a tap on the panel.":                      {outcome("Fan", housev1.Verdict_VERDICT_NEEDS_APPROVAL)},
		"I tried to turn off the fan. Attic Fan is unreachable.": {
			outcome("Fan", housev1.Verdict_VERDICT_VERIFIED), outcome("Attic Fan", housev1.Verdict_VERDICT_UNREACHABLE),
		},
		"I tried to turn off the fan. A didn't confirm. B didn't confirm. C didn't confirm. I had trouble with 2 more.": {
			outcome("A", unverified), outcome("B", unverified), outcome("C", unverified), outcome("D", unverified), outcome("E", unverified),
		},
	} {
		inHousehold(t, func(t *testing.T, h *household) {
			h.gateGives(outcomes...)
			h.delay(time.Minute)
			if got := only(t, h.after(5*time.Minute)); got.GetText() != want || got.GetZone() != "bedroom" {
				t.Errorf("got %v, want %q in the bedroom", got, want)
			}
			only(t, h.requests())
		})
	}
}

func TestSlowGateDelaysNoOtherTimer(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.locked(func() {
			h.gate = func() (*housev1.ExecuteResponse, error) {
				time.Sleep(10 * time.Second)
				return nil, errors.New("the journal is unwritable")
			}
		})
		h.delay(time.Minute)
		h.countdown("tea", "kitchen", time.Minute+time.Second)
		if got := only(t, h.after(time.Minute+time.Second)); !got.GetRings() || len(h.list()) > 0 {
			t.Errorf("got %v with %v still listed, want the tea timer and nothing left to cancel", got, h.list())
		}
		if said := h.after(time.Minute); len(said) != 2 || said[1].GetText() != "Something went wrong when I tried to turn off the fan." {
			t.Errorf("got %v, want the failure second", said)
		}
		only(t, h.requests())
	})
}
