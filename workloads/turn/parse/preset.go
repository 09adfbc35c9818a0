package parse

import (
	"cmp"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func (x *index) addPresets() {
	x.presets[language.Join(x.lang.Words(house.PresetSoft))] = house.PresetSoft
	x.presets[language.Join(x.lang.Words(house.PresetBright))] = house.PresetBright
	for _, zone := range x.layout.Zones() {
		for _, preset := range zone.GetPresets() {
			x.presets[language.Join(x.lang.Words(preset.GetName()))] = preset.GetName()
		}
	}
}

// preset reads "set the lounge to evening".
func (r *reader) preset(words []language.Word) (out outcome) {
	r.lang.Match("preset", words, func(slots language.Slots) bool {
		name := r.index.presets[language.Join(slots["name"])]
		if name == "" {
			return false
		}
		zone, ok := r.oneZone(slots["where"])
		if zone = cmp.Or(zone, r.Zone); !ok || zone == "" {
			return false
		}
		step := plan.Step{Preset: name, Zone: zone}
		for _, a := range r.House.PresetActions(zone, name) {
			if r.House.Device(a.GetDevice()).GetSpoken() {
				// A later setting has the last word.
				step.Actions = slices.DeleteFunc(step.Actions, func(earlier plan.Action) bool { return sameSetting(earlier, a) })
				step.Actions = append(step.Actions, plan.Action{Device: a.GetDevice(), Capability: a.GetCapability(), Value: a.GetValue()})
			}
		}
		if len(step.Actions) > 0 {
			out = closed(done(step))
		}
		return out.grade == settled
	})
	return out
}

func sameSetting(a plan.Action, b *housev1.Action) bool {
	return a.Device == b.GetDevice() && a.Capability == b.GetCapability()
}

// oneZone returns the zone that the words name, and for no words none.
func (r *reader) oneZone(words []language.Word) (zone string, ok bool) {
	if zones := r.zonesOf(words); len(zones) == 1 {
		return zones[0], true
	}
	return "", len(words) == 0
}
