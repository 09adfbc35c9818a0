package duck_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/duck"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// watchLag is how long after the gate's answer its news of the change arrives.
const watchLag = 10 * time.Millisecond

type home struct {
	housev1.HouseServiceClient
	*duck.Ducker
	// step is the size of the players' volume steps.
	step float64
	mu   sync.Mutex
	sent []string
}

func player(id, zone, playback string) *housev1.Device {
	return &housev1.Device{Id: id, Zone: zone, Kind: house.KindMediaPlayer, Spoken: true, Capabilities: []*housev1.Capability{
		{Name: house.Playback, Value: house.Text(playback)}, {Name: house.Volume, Value: house.Number(50), Tolerance: 1},
	}}
}

func atHome(t *testing.T, test func(*testing.T, *home)) {
	synctest.Test(t, func(t *testing.T) {
		h := &home{step: 1}
		h.Ducker = &duck.Ducker{Gate: h, House: &latest.Value[*house.House]{}, Settings: &latest.Value[*householdv1.Settings]{}}
		h.House.Set(house.New(nil, []*housev1.Device{player("radio", "kitchen", "playing"), player("tv", "kitchen", "paused"), player("hifi", "lounge", "playing")}, nil))
		h.Settings.Set(&householdv1.Settings{Profile: &householdv1.Profile{DuckBy: 0.7}})
		test(t, h)
	})
}

func (h *home) Execute(_ context.Context, request *housev1.ExecuteRequest, _ ...grpc.CallOption) (*housev1.ExecuteResponse, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	action := request.GetActions()[0]
	h.sent = append(h.sent, fmt.Sprint(action.GetDevice(), " ", action.GetValue().GetNumber()))
	reached := h.step * float64(int(action.GetValue().GetNumber()/h.step))
	time.AfterFunc(watchLag, func() { h.set(action.GetDevice(), reached) })
	return &housev1.ExecuteResponse{Outcomes: []*housev1.Outcome{{After: house.Number(reached)}}}, nil
}

func (h *home) set(id string, volume float64) {
	device := proto.CloneOf(h.House.Now().Device(id))
	house.Capability(device, house.Volume).Value = house.Number(volume)
	h.House.Set(h.House.Now().Updated([]*housev1.Device{device}, nil))
}

func (h *home) hold(zone string) (release func()) {
	defer time.Sleep(time.Second)
	return h.Hold(zone)
}

func (h *home) wantSent(t *testing.T, want ...string) {
	t.Helper()
	if h.Wait(); !slices.Equal(h.sent, want) {
		t.Errorf("sent %q, want %q", h.sent, want)
	}
}

func TestOnlyWhatPlaysInTheRoomGoesDownUntilTheLastListenerIsDone(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		first, second := h.hold("kitchen"), h.hold("kitchen")
		first()
		h.wantSent(t, "radio 15")
		if chosen := house.Capability(h.AsChosen(h.House.Now()).Device("radio"), house.Volume).GetValue().GetNumber(); chosen != 50 {
			t.Errorf("a turn would take the volume for %v", chosen)
		}
		second()
		h.wantSent(t, "radio 15", "radio 50")
	})
}

func TestTwoQuickExchangesEndAtTheChosenVolume(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		for range 2 {
			release := h.Hold("kitchen")
			h.Wait()
			release()
			h.Wait()
		}
		h.wantSent(t, "radio 15", "radio 50", "radio 15", "radio 50")
	})
}

func TestAPlayerComesBackBeforeItIsSwitchedOff(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		release := h.hold("kitchen")
		h.Yield(plan.Plan{Steps: []plan.Step{{Actions: []plan.Action{{Device: "radio", Capability: house.Power}}}}})
		h.wantSent(t, "radio 15", "radio 50")
		release()
		h.wantSent(t, "radio 15", "radio 50")
	})
}

func TestAPlayerThatWentAwayWhileDownComesBackAfterTheNextExchange(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		release, away := h.hold("kitchen"), player("radio", "kitchen", "playing")
		house.Capability(away, house.Volume).Value = nil
		h.House.Set(h.House.Now().Updated([]*housev1.Device{away}, nil))
		release()
		h.wantSent(t, "radio 15")
		h.set("radio", 15)
		h.hold("kitchen")()
		h.wantSent(t, "radio 15", "radio 50")
	})
}

func TestAPlayerWithCoarseStepsComesBack(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.step = 10
		h.hold("kitchen")()
		h.wantSent(t, "radio 15", "radio 50")
	})
}

func TestAVolumeThatSomeoneSetsMeanwhileStays(t *testing.T) {
	for _, volume := range []float64{80, 15} {
		atHome(t, func(t *testing.T, h *home) {
			release := h.hold("kitchen")
			h.Yield(plan.Plan{Steps: []plan.Step{{Actions: []plan.Action{{Device: "radio", Capability: house.Volume, Value: house.Number(volume)}}}}})
			h.set("radio", volume)
			second := h.hold("kitchen")
			second()
			release()
			h.wantSent(t, "radio 15")
		})
	}
}

func TestAProfileCanLeaveMediaAlone(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.Settings.Set(&householdv1.Settings{})
		h.hold("kitchen")()
		h.wantSent(t)
	})
}
