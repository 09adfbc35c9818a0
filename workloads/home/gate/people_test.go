package gate_test

import (
	"context"
	"crypto/rand"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/hass"
)

// declare makes kit the household's one Person. Its clock is two hours ahead, so a test begins on a Saturday at 02:00.
func (r *rig) declare(spec v1.PersonSpec) {
	people := []v1.Person{{ObjectMeta: metav1.ObjectMeta{Name: "kit"}, Spec: spec}}
	r.gate.Compiled.Set(&config.Compiled{Spec: &config.Spec{People: people}, Location: time.FixedZone("", 2*60*60)})
}

func confirmed(principal string, actions ...*housev1.Action) *housev1.ExecuteRequest {
	return &housev1.ExecuteRequest{
		RequestId: rand.Text(), Actions: actions, Principal: principal, Channel: housev1.Channel_CHANNEL_PANEL, Assurance: housev1.Assurance_ASSURANCE_CONFIRMED,
	}
}

func TestAChildKeepsToTheirRoomsAndHours(t *testing.T) {
	inRig(t, func(_ *testing.T, r *rig) {
		fridayNight := []v1.Hours{{From: "22:00", Until: "03:00", Days: []v1.RoutineDay{"friday"}}}
		r.declare(v1.PersonSpec{Limits: &v1.PersonLimits{Zones: []string{"nursery"}, Hours: fridayNight}})
		r.execute(confirmed("kit", set("all-lamps", house.Power, on)), "lamp REFUSED", "night-light VERIFIED", "fish-tank REFUSED")
		r.execute(confirmed("kit with token Phone", set("private", house.Power, on), set("evening", house.Activate, nil)), "private REFUSED", "evening REFUSED")
		time.Sleep(time.Hour)
		r.execute(confirmed("kit", set("night-light", house.Brightness, house.Number(5))), "night-light REFUSED")
		r.execute(confirmed("kit", set("night-light", house.Power, off)), "night-light VERIFIED")
		time.Sleep(23 * time.Hour)
		r.execute(confirmed("kit", set("night-light", house.Power, on)), "night-light REFUSED")

		r.declare(v1.PersonSpec{Limits: &v1.PersonLimits{Zones: []string{"upstairs"}}})
		r.execute(confirmed("kit", set("evening", house.Activate, nil)), "evening VERIFIED", "dead UNREACHABLE")
		r.change("evening", func(d *housev1.Device) { d.Members = append(d.Members, "ghost") })
		r.execute(confirmed("kit", set("evening", house.Activate, nil)), "evening REFUSED")
	})
}

func TestAChildsVoiceBringsTheirLimitsAndNotTheirGrants(t *testing.T) {
	inRig(t, func(_ *testing.T, r *rig) {
		r.declare(v1.PersonSpec{
			Limits: &v1.PersonLimits{Zones: []string{"nursery"}, Hours: []v1.Hours{{From: "01:00", Until: "03:00"}}},
			Grants: []v1.Grant{{Name: "Lamp", Capability: house.Power, Devices: []string{"lamp"}}},
		})
		said := func(principal string, action *housev1.Action) *housev1.ExecuteRequest {
			request := confirmed(principal, action)
			request.Channel, request.Assurance = housev1.Channel_CHANNEL_VOICE, housev1.Assurance_ASSURANCE_HEARD
			return request
		}
		for _, principal := range []string{"voice of kit", "after the voice of kit", "voice of kit through owner", "voice of kit through panel hall"} {
			r.execute(said(principal, lampOn), "lamp REFUSED")
		}
		r.execute(said("voice of owner through kit", set("fish-tank", house.Power, on)), "fish-tank REFUSED")
		r.execute(said("voice of kit through kit", lampOn), "lamp VERIFIED")
		r.execute(said("voice of kit", set("night-light", house.Power, on)), "night-light VERIFIED")
		time.Sleep(time.Hour)
		r.execute(said("voice of kit", set("night-light", house.Brightness, house.Number(5))), "night-light REFUSED")
	})
}

func TestADoorUnlockedForAWhileIsLockedAfterAChildsHours(t *testing.T) {
	inRig(t, func(_ *testing.T, r *rig) {
		r.declare(v1.PersonSpec{Limits: &v1.PersonLimits{Hours: []v1.Hours{{From: "00:00", Until: "01:00"}}}})
		r.execute(tapped("adult", unlock), "door VERIFIED")
		lock := set("door", house.Locked, on)
		r.execute(confirmed("kit", lock), "door REFUSED")
		due := heard("due", lock, lampOn, openGarage)
		due.Principal, due.Channel = "voice of kit", housev1.Channel_CHANNEL_SCHEDULE
		r.execute(due, "door VERIFIED", "lamp REFUSED", "garage REFUSED")
	})
}

func TestAGrantIsUsedOnlyByWhatGoesAheadAndStaysUsed(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		once := v1.PersonSpec{Grants: []v1.Grant{{Name: "Parcel", Capability: house.Locked, Devices: []string{"door"}, Uses: new(int32(1))}}}
		r.declare(once)
		r.behave = func(context.Context, hass.Command) error { return hass.ErrNotSent }
		r.execute(confirmed("kit", unlock), "door UNREACHABLE")
		r.journal.full.Store(true)
		r.execute(confirmed("kit", unlock), "door REFUSED")
		r.journal.full.Store(false)
		r.execute(confirmed("kit", set("door", house.Locked, on)), "door ALREADY")

		r.behave = func(context.Context, hass.Command) error { return nil }
		var racing sync.WaitGroup
		for range 5 {
			racing.Go(func() { _, _ = r.gate.Execute(t.Context(), confirmed("kit", unlock)) })
		}
		racing.Wait()
		r.wantSent("door", "door")

		if err := r.journal.Forget(t.Context(), time.Now(), time.Now()); err != nil {
			t.Fatal(err)
		}
		r.restart()
		r.declare(once)
		const want = "the grant Parcel is used up, and it needs a tap from a signed-in adult"
		if got := r.execute(confirmed("kit", unlock), "door NEEDS_APPROVAL").GetOutcomes()[0].GetReason(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
