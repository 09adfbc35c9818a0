package gate_test

import (
	"context"
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/journal"
)

var (
	on, off = house.On(true), house.On(false)
	lampOn  = set("lamp", house.Power, on)
)

func inRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) { test(t, newRig(t)) })
}

func TestEachRequestGetsItsVerdicts(t *testing.T) {
	broadGroup := set("all-lamps", house.Power, on)
	broadGroup.Broad = true
	for name, test := range map[string]struct {
		request    *housev1.ExecuteRequest
		want, sent []string
	}{
		"a lamp obeys":                       {heard("r", lampOn), []string{"lamp VERIFIED"}, []string{"lamp"}},
		"it is off already":                  {heard("r", set("lamp", house.Power, off)), []string{"lamp ALREADY"}, nil},
		"a small step is still sent":         {heard("r", set("lamp", house.Brightness, house.Number(51))), []string{"lamp VERIFIED"}, []string{"lamp"}},
		"an unreachable lamp is named":       {heard("r", set("dead", house.Power, on), lampOn), []string{"dead UNREACHABLE", "lamp VERIFIED"}, []string{"lamp"}},
		"a one-way device is never believed": {heard("r", set("radio-lamp", house.Power, off)), []string{"radio-lamp UNVERIFIED"}, []string{"radio-lamp"}},
		"no such device":                     {heard("r", set("ghost", house.Power, on)), []string{"ghost REFUSED"}, nil},
		"no such capability":                 {heard("r", set("freezer", house.Brightness, house.Number(5))), []string{"freezer REFUSED"}, nil},
		"past the range":                     {heard("r", set("lamp", house.Brightness, house.Number(101))), []string{"lamp REFUSED"}, nil},
		"not a number":                       {heard("r", set("lamp", house.Brightness, house.Number(math.NaN()))), []string{"lamp REFUSED"}, nil},
		"the wrong shape":                    {heard("r", set("lamp", house.Power, house.Text("on"))), []string{"lamp REFUSED"}, nil},
		"speech keeps to what is exposed":    {heard("r", set("private", house.Power, on)), []string{"private REFUSED"}, nil},
		"a tap does not":                     {tapped("r", set("private", house.Power, on)), []string{"private VERIFIED"}, []string{"private"}},
		"nor does a touch":                   {touched("r", set("private", house.Power, on)), []string{"private VERIFIED"}, []string{"private"}},
		"a touch cannot unlock":              {touched("r", set("door", house.Locked, off)), []string{"door NEEDS_APPROVAL"}, nil},
		"a voice cannot unlock":              {heard("r", set("door", house.Locked, off), lampOn), []string{"door NEEDS_APPROVAL", "lamp VERIFIED"}, []string{"lamp"}},
		"no assurance is no tap":             {&housev1.ExecuteRequest{RequestId: "r", Actions: []*housev1.Action{set("door", house.Locked, off)}}, []string{"door NEEDS_APPROVAL"}, nil},
		"a tap unlocks":                      {tapped("r", set("door", house.Locked, off)), []string{"door VERIFIED"}, []string{"door"}},
		"a voice closes the garage":          {heard("r", set("garage", house.Position, house.Number(0))), []string{"garage VERIFIED"}, []string{"garage"}},
		"a group is no way round a risk":     {heard("r", set("covers", house.Position, house.Number(50))), []string{"blind VERIFIED", "garage NEEDS_APPROVAL"}, []string{"blind"}},
		"a named group reaches all of it":    {heard("r", set("all-lamps", house.Power, on)), []string{"lamp VERIFIED", "night-light VERIFIED", "fish-tank VERIFIED"}, []string{"lamp", "night-light", "fish-tank"}},
		"a group is no way round exclusion":  {heard("r", broadGroup), []string{"lamp VERIFIED"}, []string{"lamp"}},
		"everything spares the freezer":      {heard("r", switchOn("upstairs", "")), []string{"dead UNREACHABLE", "lamp VERIFIED"}, []string{"lamp"}},
		"an excluded zone answers its name":  {heard("r", switchOn("nursery", house.KindLight)), []string{"night-light VERIFIED"}, []string{"night-light"}},
		"a zone with nothing to reach":       {heard("r", switchOn("cellar", "")), []string{" REFUSED"}, nil},
		"a scene names its lost member":      {heard("r", set("evening", house.Activate, nil)), []string{"evening VERIFIED", "dead UNREACHABLE"}, []string{"evening"}},
		"the later value wins":               {heard("r", lampOn, set("lamp", house.Power, off)), []string{"lamp ALREADY"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(_ *testing.T, r *rig) {
				r.execute(test.request, test.want...)
				r.wantSent(test.sent...)
			})
		})
	}
}

func TestVerificationFollowsTheDevice(t *testing.T) {
	blindUp := set("blind", house.Position, house.Number(100))
	for name, test := range map[string]struct {
		action *housev1.Action
		behave func(*rig, hass.Command) error
		want   string
		took   time.Duration
	}{
		"it answers late": {lampOn, func(r *rig, c hass.Command) error {
			time.AfterFunc(3*time.Second, func() { r.obey(c) })
			return nil
		}, "lamp VERIFIED", 3 * time.Second},
		"it never does, though the call succeeds": {lampOn, func(*rig, hass.Command) error { return nil }, "lamp UNVERIFIED", 8 * time.Second},
		"the call hangs after the device obeyed": {lampOn, func(r *rig, c hass.Command) error {
			r.obey(c)
			time.Sleep(7 * time.Second)
			return nil
		}, "lamp VERIFIED", 0},
		"the answer is lost, and the device obeys": {lampOn, func(r *rig, c hass.Command) error {
			time.AfterFunc(time.Second, func() { r.obey(c) })
			return context.DeadlineExceeded
		}, "lamp VERIFIED", time.Second},
		"Home Assistant declines": {lampOn, func(*rig, hass.Command) error { return &hass.RefusedError{Reason: "no"} }, "lamp REFUSED", 0},
		"the call never left":     {lampOn, func(*rig, hass.Command) error { return hass.ErrNotSent }, "lamp UNREACHABLE", 0},
		"it drops off": {lampOn, func(r *rig, _ hass.Command) error {
			r.change("lamp", func(d *housev1.Device) { d.Available = false })
			return nil
		}, "lamp UNREACHABLE", 0},
		"a blind sets off": {blindUp, func(r *rig, _ hass.Command) error {
			r.change("blind", func(d *housev1.Device) { d.Moving = true })
			return nil
		}, "blind MOVING", 400 * time.Millisecond},
		"it chatters before it arrives": {blindUp, func(r *rig, c hass.Command) error {
			for step := range 90 {
				time.Sleep(20 * time.Millisecond)
				r.obey(hass.Command{EntityID: c.EntityID, Capability: c.Capability, Value: house.Number(float64(step))})
			}
			r.obey(c)
			return nil
		}, "blind VERIFIED", 2300 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(t *testing.T, r *rig) {
				r.behave = func(_ context.Context, c hass.Command) error { return test.behave(r, c) }
				start := time.Now()
				r.execute(heard("r", test.action), test.want)
				if took := time.Since(start); took < test.took || took > test.took+test.took/4 {
					t.Errorf("took %v on the simulated clock, want about %v", took, test.took)
				}
				r.wantSent(test.action.GetDevice())
			})
		})
	}
}

func TestARepeatedRequestIsSentOnce(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.behave = func(_ context.Context, c hass.Command) error {
			time.Sleep(time.Second)
			r.obey(c)
			return nil
		}
		var racing sync.WaitGroup
		for range 5 {
			racing.Go(func() { r.execute(heard("once", lampOn), "lamp VERIFIED") })
		}
		racing.Wait()
		r.obey(hass.Command{EntityID: "lamp", Capability: house.Power, Value: off})
		r.restart()
		if !r.execute(heard("once", lampOn), "lamp VERIFIED").GetRepeated() {
			t.Error("the result is not marked as repeated")
		}
		r.wantSent("lamp")
	})
}

func TestAnIntentLeftByACrashIsReadAndNeverResent(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		intent := &housev1.ExecuteResponse{AuthorizedAt: timestamppb.Now(), Outcomes: []*housev1.Outcome{
			{Device: "lamp", Capability: house.Power, Wanted: on},
			{Device: "freezer", Capability: house.Power, Wanted: on},
		}}
		if err := r.journal.Write(t.Context(), journal.Entry{Request: heard("cut", lampOn), Response: intent}); err != nil {
			t.Fatal(err)
		}
		r.obey(hass.Command{EntityID: "lamp", Capability: house.Power, Value: on})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := r.gate.Run(ctx); err != nil {
			t.Fatal(err)
		}
		if changes, err := r.journal.Changes(t.Context(), "freezer", 5); err != nil || len(changes) != 1 {
			t.Errorf("the journal has %v (%v), want the freezer's settled outcome", changes, err)
		}
		r.execute(heard("cut", lampOn), "lamp VERIFIED", "freezer UNVERIFIED")
		r.wantSent()
	})
}

func TestTheIntentIsStoredBeforeAnythingIsSent(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.behave = func(ctx context.Context, c hass.Command) error {
			if entry, err := r.journal.Find(ctx, "r"); entry == nil || entry.Settled {
				t.Errorf("at sending the journal has %v (%v), want an open entry", entry, err)
			}
			r.obey(c)
			return nil
		}
		r.execute(heard("r", lampOn), "lamp VERIFIED")
	})
}

func TestAChangeOfMindIsNotMistakenForAlreadySo(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.behave = func(_ context.Context, c hass.Command) error {
			time.Sleep(time.Second)
			r.obey(c)
			return nil
		}
		go r.execute(heard("on", lampOn), "lamp VERIFIED")
		time.Sleep(100 * time.Millisecond)
		r.execute(heard("off", set("lamp", house.Power, off)), "lamp VERIFIED")
		if house.Capability(r.house.Now().Device("lamp"), house.Power).GetValue().GetOn() {
			t.Error("the lamp was left on")
		}
	})
}

func TestAFullDiskStopsOnlySensitiveActions(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		r.journal.full.Store(true)
		for range 2 {
			r.execute(tapped("r", lampOn, set("door", house.Locked, off)), "lamp VERIFIED", "door REFUSED")
		}
		r.wantSent("lamp")
		if r.gate.JournalError() == nil {
			t.Error("the loss is not reported")
		}
	})
}

func TestNothingIsSentLateOrWithoutALink(t *testing.T) {
	inRig(t, func(_ *testing.T, r *rig) {
		late := heard("late", lampOn)
		late.Deadline = timestamppb.New(time.Now().Add(-time.Second))
		r.execute(late, "lamp REFUSED")
		r.house.Set(r.house.Now().Updated(nil, &housev1.Link{}))
		r.execute(heard("stale", set("lamp", house.Power, off)), "lamp UNREACHABLE")
		r.wantSent()
	})
}

func TestACallerThatLeavesDoesNotStopVerification(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		ctx, leave := context.WithCancel(t.Context())
		r.behave = func(_ context.Context, c hass.Command) error {
			leave()
			time.AfterFunc(time.Second, func() { r.obey(c) })
			return nil
		}
		_, _ = r.gate.Execute(ctx, heard("r", lampOn))
		r.execute(heard("r", lampOn), "lamp VERIFIED")
		r.wantSent("lamp")
	})
}

func TestAMalformedRequestIsRefusedWhole(t *testing.T) {
	inRig(t, func(t *testing.T, r *rig) {
		for _, request := range []*housev1.ExecuteRequest{heard("", lampOn), heard("r"), heard("r", lampOn, set("", house.Power, on))} {
			if _, err := r.gate.Execute(t.Context(), request); status.Code(err) != codes.InvalidArgument {
				t.Errorf("%v: got %v, want InvalidArgument", request, err)
			}
		}
		r.wantSent()
	})
}
