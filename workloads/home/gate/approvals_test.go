package gate_test

import (
	"context"
	"crypto/rand"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

var (
	unlock     = set("door", house.Locked, off)
	openGarage = set("garage", house.Position, house.Number(100))
)

func spoken(zone string, actions ...*housev1.Action) *housev1.ExecuteRequest {
	request := heard(rand.Text(), actions...)
	request.Channel, request.Zone = housev1.Channel_CHANNEL_VOICE, zone
	return request
}

// offered is the id of the one approval that waits.
func (r *rig) offered() string {
	r.t.Helper()
	waiting := r.gate.Waiting.Now()
	if len(waiting) != 1 {
		r.t.Fatalf("%v wait for approval, want one", waiting)
	}
	return waiting[0].GetId()
}

func (r *rig) approve(id string, want codes.Code) []*housev1.Outcome {
	r.t.Helper()
	_, response, err := r.gate.Approve(r.t.Context(), id, "sam")
	if status.Code(err) != want {
		r.t.Errorf("approving gave %v, want %v", err, want)
	}
	return response.GetOutcomes()
}

func (r *rig) relock() { r.obey(hass.Command{EntityID: "door", Capability: house.Locked, Value: on}) }

func TestATapDoesWhatWasHeldBackAndNothingElseOnce(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.execute(spoken("hall", lampOn, unlock, set("covers", house.Position, house.Number(50))),
			"lamp VERIFIED", "door NEEDS_APPROVAL", "blind VERIFIED", "garage NEEDS_APPROVAL")
		r.obey(hass.Command{EntityID: "lamp", Capability: house.Power, Value: off})
		id := r.offered()
		if outcomes := r.approve(id, codes.OK); len(outcomes) != 2 || outcomes[0].GetApprovedBy() != "sam" {
			t.Errorf("got %v, want the door and the garage, approved by sam", outcomes)
		}
		r.relock()
		r.approve(id, codes.NotFound)
		r.execute(spoken("hall", unlock), "door NEEDS_APPROVAL")
		r.wantSent("lamp", "blind", "door", "garage")
	})
}

func TestTapsAndWordsThatRaceSendOnce(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.behave = func(context.Context, hass.Command) error { return nil }
		r.execute(spoken("hall", unlock), "door NEEDS_APPROVAL")
		id := r.offered()
		var racing sync.WaitGroup
		for range 5 {
			racing.Go(func() { _, _, _ = r.gate.Approve(t.Context(), id, "sam") })
			racing.Go(func() { _, _ = r.gate.Execute(t.Context(), spoken("hall", unlock)) })
		}
		racing.Wait()
		r.approve(id, codes.NotFound)
		r.wantSent("door")
	})
}

func TestAnOfferEnds(t *testing.T) {
	for name, end := range map[string]func(*rig, string){
		"after a minute": func(*rig, string) { time.Sleep(time.Minute) },
		"when declined":  func(r *rig, id string) { _, _ = r.gate.Decline(id) },
		"at a restart":   func(r *rig, _ string) { r.restart() },
		"when a key did it, though the door is locked again": func(r *rig, _ string) {
			r.obey(hass.Command{EntityID: "door", Capability: house.Locked, Value: off})
			synctest.Wait()
			r.relock()
		},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(t *testing.T, r *rig) {
				keep := r.gate.KeepApprovals
				go func() { _ = keep(t.Context()) }()
				for range 2 {
					r.execute(spoken("hall", unlock), "door NEEDS_APPROVAL")
				}
				id := r.offered()
				end(r, id)
				if synctest.Wait(); len(r.gate.Waiting.Now()) > 0 {
					t.Error("it is still on offer")
				}
				r.approve(id, codes.NotFound)
				r.wantSent()
			})
		})
	}
}

func TestAStepThatCouldNotGoAheadStaysApprovedForAShortWhile(t *testing.T) {
	for name, test := range map[string]struct {
		wait  time.Duration
		again *housev1.ExecuteRequest
		want  string
	}{
		"the same words":    {29 * time.Second, spoken("hall", openGarage), "garage VERIFIED"},
		"too late":          {30 * time.Second, spoken("hall", openGarage), "garage NEEDS_APPROVAL"},
		"from another room": {0, spoken("nursery", openGarage), "garage NEEDS_APPROVAL"},
		"another value":     {0, spoken("hall", set("garage", house.Position, house.Number(50))), "garage NEEDS_APPROVAL"},
		"the spent step":    {0, spoken("hall", unlock), "door NEEDS_APPROVAL"},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(_ *testing.T, r *rig) {
				r.execute(spoken("hall", unlock, openGarage), "door NEEDS_APPROVAL", "garage NEEDS_APPROVAL")
				r.change("garage", func(d *housev1.Device) { d.Available = false })
				r.approve(r.offered(), codes.OK)
				r.wantSent("door")
				r.relock()
				r.change("garage", func(d *housev1.Device) { d.Available = true })
				time.Sleep(test.wait)
				r.execute(test.again, test.want)
			})
		})
	}
}

func TestATapIsNoWayRoundOneWay(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.execute(spoken("hall", openGarage), "garage NEEDS_APPROVAL")
		r.change("garage", func(d *housev1.Device) { d.OneWayByVoice = true })
		if got := r.approve(r.offered(), codes.OK); got[0].GetReason() != "by voice it can only be closed" {
			t.Errorf("got %v, want a refusal", got)
		}
		everyCover := &housev1.Action{Target: &housev1.Action_Scope{Scope: &housev1.Scope{Kind: house.KindCover}}, Capability: house.Position, Value: house.Number(100)}
		_, _ = r.gate.Execute(t.Context(), spoken("hall", everyCover))
		r.execute(spoken("hall", set("covers", house.Position, house.Number(50))), "blind VERIFIED", "garage REFUSED")
		r.wantSent("blind", "blind")
		r.execute(tapped("r", openGarage), "garage VERIFIED")
		r.execute(spoken("hall", set("garage", house.Position, house.Number(0))), "garage VERIFIED")
	})
}

func TestAGroupThatIsSentWholeIsAsGuardedAsItsMembers(t *testing.T) {
	inRig(t, func(_ *testing.T, r *rig) {
		r.change("freezer", func(d *housev1.Device) { d.Members = []string{"door", "garage"} })
		r.execute(spoken("hall", set("freezer", house.Power, on)), "freezer NEEDS_APPROVAL")
		r.change("garage", func(d *housev1.Device) { d.OneWayByVoice = true })
		r.execute(spoken("hall", set("freezer", house.Power, on)), "freezer REFUSED")
		r.wantSent()
	})
}
