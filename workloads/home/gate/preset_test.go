package gate_test

import (
	"slices"
	"testing"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

func apply(zone, preset string) *housev1.Action {
	return &housev1.Action{Target: &housev1.Action_Scope{Scope: &housev1.Scope{Zone: zone, Preset: preset}}}
}

func dimTo(level float64) *housev1.Setting {
	return &housev1.Setting{Kind: house.KindLight, Capability: house.Brightness, Value: house.Number(level)}
}

func houseWithPresets() *house.House {
	evening := func(settings ...*housev1.Setting) []*housev1.Preset {
		return []*housev1.Preset{{Name: "Evening", Settings: settings}}
	}
	return house.New(
		[]*housev1.Zone{
			{Id: "upstairs", Presets: evening(dimTo(30), &housev1.Setting{Device: "porch", Capability: house.Power, Value: on})},
			{Id: "hall", Parent: "upstairs"},
			{Id: "study", Parent: "upstairs", Presets: evening(dimTo(80), &housev1.Setting{Device: "desk", Capability: house.Power, Value: on})},
			{Id: "nursery", Parent: "upstairs", Excluded: true},
			{Id: "shed", Presets: []*housev1.Preset{{Name: "on", Settings: []*housev1.Setting{dimTo(10), {Device: "door", Capability: house.Locked, Value: off}}}}},
			{Id: "pantry"},
		},
		[]*housev1.Device{
			lamp("hall-lamp", "hall"), lamp("shelf", "study"), lamp("desk", "study"), lamp("night-light", "nursery"), lamp("porch", ""), lamp("bench", "shed"),
			with(lamp("capped", "hall"), func(d *housev1.Device) { d.Capabilities[1].Max = 20 }),
			with(lamp("fish-tank", "hall"), func(d *housev1.Device) { d.Excluded = true }),
			device("bulb", house.KindLight, "pantry", toggle(house.Power, false)),
			device("door", house.KindLock, "shed", guarded(toggle(house.Locked, true), on)),
		}, &housev1.Link{Up: true})
}

func TestPresetsFollowTheNearestZone(t *testing.T) {
	for name, test := range map[string]struct {
		action *housev1.Action
		want   []string
	}{
		"a floor honours its rooms' own, exclusions and limits": {apply("upstairs", "evening"),
			[]string{"porch power on VERIFIED", "hall-lamp brightness 30 VERIFIED", "shelf brightness 80 VERIFIED", "capped brightness 20 VERIFIED", "desk power on VERIFIED"}},
		"a room has its floor's, for itself alone": {apply("nursery", "Evening"), []string{"night-light brightness 30 VERIFIED"}},
		"On is built in": {apply("pantry", "On"), []string{"bulb power on VERIFIED"}},
		"a declared On replaces it, and is no way round a tap": {apply("shed", "On"), []string{"bench brightness 10 VERIFIED", "door locked off NEEDS_APPROVAL"}},
		"one that reaches nothing is refused":                  {apply("pantry", "Evening"), []string{"   REFUSED"}},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(t *testing.T, r *rig) {
				r.house.Set(houseWithPresets())
				response, err := r.gate.Execute(t.Context(), touched("r", test.action))
				var got []string
				for _, o := range response.GetOutcomes() {
					got = append(got, o.GetDevice()+" "+o.GetCapability()+" "+house.Format(o.GetWanted())+" "+o.GetVerdict().String()[len("VERDICT_"):])
				}
				if err != nil || !slices.Equal(got, test.want) {
					t.Errorf("got %q (%v), want %q", got, err, test.want)
				}
			})
		})
	}
}

func TestAZoneOffersThePresetsThatDoSomethingThere(t *testing.T) {
	names := houseWithPresets().PresetNames()
	for zone, want := range map[string][]string{
		"": {"On", "Bright", "Soft", "Evening"}, "nursery": {"On", "Bright", "Soft", "Evening"}, "pantry": {"On", "Bright"}, "shed": {"On", "Bright", "Soft"},
	} {
		if !slices.Equal(names[zone], want) {
			t.Errorf("%q offers %v, want %v", zone, names[zone], want)
		}
	}
}
