package parse

import (
	"cmp"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func (x *index) addPresets() {
	for _, zone := range x.layout.Zones() {
		for _, preset := range zone.GetPresets() {
			// "Turn the lounge on" means what it always does.
			words := x.lang.Words(preset.GetName())
			if _, state := x.lang.Devices.Take(language.State, words); state < len(words) {
				x.presets.Add(words, preset.GetName())
			}
		}
	}
}

// presetAt returns the longest name of a declared preset that the words begin with.
func (r *reader) presetAt(words []language.Word) (name string, length int) {
	for n, names := range r.index.presets.Starting(words) {
		name, length = names[0], n
	}
	return name, length
}

// preset reads "set the lounge to evening", where the household has declared a preset of that name.
func (r *reader) preset(words []language.Word) (out outcome) {
	named := false
	for at := range words {
		_, length := r.presetAt(words[at:])
		named = named || length > 0
	}
	if !named {
		return out
	}
	r.lang.Match("preset", words, func(slots language.Slots) bool {
		name, length := r.presetAt(slots["name"])
		if length < len(slots["name"]) {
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
