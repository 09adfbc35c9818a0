package parse

import (
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// climate reads a request to resume control of a zone's temperature, or to cancel its off-timer.
func (r *reader) climate(words []language.Word) (out outcome) {
	if len(r.index.held) == 0 {
		return out
	}
	for _, form := range []struct {
		key string
		op  plan.Op
	}{{"climate.resume", plan.OpResume}, {"climate.cancel", plan.OpCancel}} {
		if r.lang.Match(form.key, words, func(slots language.Slots) bool {
			zones := r.heldZones(slots["where"], false)
			if zones != nil {
				out = done(plan.Step{Climate: &plan.Climate{Op: form.op, Zones: zones}})
			}
			return zones != nil
		}) {
			break
		}
	}
	return out
}

// heldZones lists the zones with a thermostat of Nova's own that the words mean. With no words they
// are the speaker's, or else all. Where the room has some other thermostat, a question is about that.
func (r *reader) heldZones(where []language.Word, asks bool) []string {
	zone, ok := r.oneZone(where)
	if !ok {
		return nil
	}
	within := func(zone string) []string {
		held := slices.DeleteFunc(slices.Clone(r.index.held), func(id string) bool { return !r.House.Within(id, zone) && !r.House.Within(zone, id) })
		if zone == "" || len(held) == 0 {
			return nil
		}
		return held
	}
	if zone != "" {
		return within(zone)
	}
	if here := within(r.Zone); here != nil {
		return here
	}
	if asks && r.Zone != "" && slices.ContainsFunc(r.index.byKind[house.KindClimate], func(at int32) bool { return slices.Contains(r.index.byZone[r.Zone], at) }) {
		return nil
	}
	return r.index.held
}

// namesHeldTarget reports whether a bare zone and a bare number are a temperature for Nova to hold
// there: "set the study to 20".
func (r *reader) namesHeldTarget(f *frame, t *target) bool {
	if len(r.index.held) == 0 || !f.amount.set || f.amount.unit != "" || f.amount.by || f.wanted() != "" || f.act != "" || f.color != "" || t.described() || t.everything {
		return false
	}
	zone := namedZone(t)
	return slices.Contains(r.index.held, zone) && slices.ContainsFunc(r.House.Devices(), func(device *housev1.Device) bool {
		if device.GetZone() != zone || !plan.IsZoneThermostat(device) {
			return false
		}
		limits := house.Capability(device, house.TargetTemperature)
		return f.amount.value >= limits.GetMin() && f.amount.value <= limits.GetMax()
	})
}

// preferHeld lets a zone's own thermostat answer for the equipment that it runs, since setting that
// directly would suspend control. Equipment that is called what the speaker said answers for itself.
func (r *reader) preferHeld(matches *[]match, t *target, noun string) {
	if len(r.index.held) == 0 || noun != nounThermostat && noun != nounHeating && noun != nounCooling && noun != "" {
		return
	}
	for _, own := range slices.Clone(*matches) {
		if !plan.IsZoneThermostat(own.device) || own.fit == unable {
			continue
		}
		rival := func(m match) bool {
			kind := m.device.GetKind()
			return m.device != own.device && m.device.GetZone() == own.device.GetZone() && (kind == house.KindClimate || kind == house.KindSwitch && noun != "")
		}
		named := func(m match) bool {
			return rival(m) && slices.ContainsFunc(t.terms, func(t term) bool {
				return t.Role != language.Place && len(t.words) > 0 && !own.inName(&t) && (t.Role == language.Name || r.lang.Listed("equipment", language.Join(t.words))) && m.inName(&t)
			})
		}
		direct := slices.ContainsFunc(*matches, named)
		*matches = slices.DeleteFunc(*matches, func(m match) bool {
			return !named(m) && (rival(m) || direct && (m.device == own.device || own.device.GetZone() == r.Zone))
		})
	}
}
