package plan

import (
	"cmp"
	"slices"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// placement says which engines start, stop, move or no longer fit, and which take over a role.
func (p *planner) placement() {
	seatOf := func(seats []*resourcesv1.Seat, other *resourcesv1.Seat) *resourcesv1.Seat {
		if i := slices.IndexFunc(seats, func(seat *resourcesv1.Seat) bool { return manifest.KeyOf(seat) == manifest.KeyOf(other) }); i >= 0 {
			return seats[i]
		}
		return nil
	}
	for _, after := range p.Preview.GetSeatsAfter() {
		p.reseat(seatOf(p.Preview.GetSeatsBefore(), after), after)
	}
	for _, before := range p.Preview.GetSeatsBefore() {
		if before.GetPlace() != "" && seatOf(p.Preview.GetSeatsAfter(), before) == nil {
			p.note(topicPlacement, "%s stops running on %s.", engineName(before), before.GetPlace())
		}
	}
	before, after := activeEngines(p.Before.Settings), activeEngines(p.After.Settings)
	for role, name := range inOrder(before) {
		if after[role] == "" {
			p.warn(topicPlacement, "Nova is left with no engine for %s; it uses %s now.", role, name)
		}
	}
	for role, name := range inOrder(after) {
		if before[role] != name {
			p.note(topicPlacement, "Nova uses %s for %s, in place of %s.", name, role, cmp.Or(before[role], "none"))
		}
	}
}

// reseat takes nil for before when the engine is new.
func (p *planner) reseat(before, after *resourcesv1.Seat) {
	name, moved := engineName(after), before.GetPlace() != after.GetPlace()
	switch refused := after.GetRefusal() != ""; {
	case refused && (moved || before.GetRefusal() == ""):
		verb := "does not fit"
		if before != nil && before.GetRefusal() == "" {
			verb = "no longer fits"
		}
		outcome := "It will not run."
		if after.GetPlace() != "" {
			outcome = "It is started on " + after.GetPlace() + "."
		}
		p.warn(topicPlacement, "%s %s: %s. %s", name, verb, after.GetRefusal(), outcome)
	case moved && before.GetPlace() == "":
		p.note(topicPlacement, "%s starts on %s.", name, after.GetPlace())
	case moved:
		p.note(topicPlacement, "%s moves from %s to %s, where its model loads again.", name, before.GetPlace(), after.GetPlace())
	case !refused && before.GetRefusal() != "":
		p.note(topicPlacement, "%s now fits on %s.", name, after.GetPlace())
	}
}

func engineName(seat *resourcesv1.Seat) string {
	if seat.GetForeign() {
		return "Another household's engine"
	}
	return manifest.KeyOf(seat).String()
}

func activeEngines(settings *householdv1.Settings) map[string]string {
	byRole := map[string]string{}
	for _, engine := range settings.GetEngines() {
		if engine.GetActive() {
			byRole[engine.GetRole()] = engine.GetName()
		}
	}
	return byRole
}
