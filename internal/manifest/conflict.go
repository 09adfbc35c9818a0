package manifest

import (
	"fmt"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// Conflict is something wrong among objects that are each valid.
type Conflict struct {
	Field, Message, Remedy string
	// Involved are the objects that share in it, the one most to blame first.
	Involved []Entry
	// Surplus is how many of them must change or go to end it.
	Surplus int
}

// Blame reports the conflict at one of the objects involved.
func (c Conflict) Blame(entry Entry) *resourcesv1.Problem {
	return entry.Problem(c.Field, c.Message, c.Remedy)
}

// CheckSet finds duplicates, cycles, too deep a nesting and too many objects. It blames later
// objects before earlier ones.
func CheckSet(objects []*resourcesv1.Object) []*resourcesv1.Problem {
	var reader Reader
	for _, object := range objects {
		if object.GetName() != "" {
			reader.add(Entry{Key: KeyOf(object), Object: object}, nil)
		}
	}
	_, problems := reader.Finish()
	return problems
}

func conflictProblems(entries []Entry) []*resourcesv1.Problem {
	var problems []*resourcesv1.Problem
	for _, conflict := range Conflicts(entries) {
		problems = append(problems, conflict.Blame(conflict.Involved[0]))
	}
	return problems
}

// Conflicts finds too many objects of a kind, cycles and too deep a nesting, among entries that
// hold no duplicates.
func Conflicts(entries []Entry) []Conflict {
	// Refusing these first also bounds the work on zones.
	if conflicts := overLimits(entries); len(conflicts) > 0 {
		return conflicts
	}
	return nesting(ofKind(entries, v1.KindZone))
}

// ofKind lists the latest entry first.
func ofKind(entries []Entry, kind string) []Entry {
	var found []Entry
	for _, entry := range slices.Backward(entries) {
		if entry.Kind == kind {
			found = append(found, entry)
		}
	}
	return found
}

func overLimits(entries []Entry) []Conflict {
	var conflicts []Conflict
	for _, limit := range []struct {
		kind string
		most int
	}{{v1.KindZone, house.MaxZones}, {v1.KindDevice, house.MaxDevices}, {v1.KindSatellite, MaxSatellites}} {
		if all := ofKind(entries, limit.kind); len(all) > limit.most {
			conflicts = append(conflicts, Conflict{
				Message:  fmt.Sprintf("there are %d %s, and a household may have %d", len(all), Plural(limit.kind), limit.most),
				Remedy:   fmt.Sprintf("remove %d", len(all)-limit.most),
				Involved: all, Surplus: len(all) - limit.most,
			})
		}
	}
	return conflicts
}

func nesting(zones []Entry) []Conflict {
	byName := make(map[string]Entry, len(zones))
	parents := make(map[string]string, len(zones))
	for _, zone := range zones {
		byName[zone.Name], parents[zone.Name] = zone, Text(zone.Object, "spec.parent")
	}
	var conflicts []Conflict
	report := func(names []string, message, remedy string) {
		conflict := Conflict{Field: "spec.parent", Message: message, Remedy: remedy, Surplus: 1}
		for _, name := range names {
			if zone, declared := byName[name]; declared {
				conflict.Involved = append(conflict.Involved, zone)
			}
		}
		conflicts = append(conflicts, conflict)
	}
	inCycle := map[string]bool{}
	for _, zone := range zones {
		switch chain, next := lineage(zone.Name, parents); {
		case next == zone.Name && !inCycle[zone.Name]:
			for _, name := range chain {
				inCycle[name] = true
			}
			report(chain, "a cycle: "+inside(append(chain, zone.Name)), "change or remove the parent of one of these zones")
		// Zones further down are too deep for the same reason, and are not reported again.
		case next == "" && len(chain) == house.MaxZoneDepth+1:
			report(chain, fmt.Sprintf("nested too deep, past the limit of %d: %s", house.MaxZoneDepth, inside(chain)), "give one of these zones a parent nearer the top")
		}
	}
	return conflicts
}

// lineage follows parents until they end, or until the next one would repeat.
func lineage(name string, parents map[string]string) (chain []string, next string) {
	seen := map[string]bool{}
	for next = name; next != "" && !seen[next]; next = parents[next] {
		seen[next] = true
		chain = append(chain, next)
	}
	return chain, next
}

func inside(names []string) string {
	if len(names) > 8 {
		names = slices.Concat(names[:4], []string{"…"}, names[len(names)-2:])
	}
	return strings.Join(names, " in ")
}
