package config

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

func (c *Compiled) compileZones(imported []*housev1.Zone) []*resourcesv1.Verdict {
	zones := map[string]*housev1.Zone{}
	for _, zone := range imported {
		zones[zone.GetId()] = proto.CloneOf(zone)
	}
	verdicts := make([]*resourcesv1.Verdict, len(c.Spec.Zones))
	for i := range c.Spec.Zones {
		declared := &c.Spec.Zones[i]
		verdicts[i] = c.judge(v1.KindZone, declared, "Live")
		if zones[declared.Name] == nil && len(zones) >= house.MaxZones {
			Fail(verdicts[i], "TooManyZones", "a household has at most %d zones; delete another first", house.MaxZones)
		} else if zones[declared.Name] == nil {
			zones[declared.Name] = &housev1.Zone{Id: declared.Name, Name: nameFromID(declared.Name)}
		}
	}
	c.zoneIDs = make(map[string]bool, len(zones))
	for id := range zones {
		c.zoneIDs[id] = true
	}

	accepted, refused := acceptNesting(zones, c.Spec.Zones, c.Learned.Zones)
	c.Learned.Zones = accepted
	for i, declared := range c.Spec.Zones {
		if refused[declared.Name] {
			Fail(verdicts[i], "BadNesting", "spec.parent %q would put the zone inside itself, or nest zones more than %d deep; choose another parent. Its last accepted version stays live",
				declared.Spec.Parent, house.MaxZoneDepth)
		}
		c.requireZone(verdicts[i], "spec.parent", declared.Spec.Parent)
		if zone, spec := zones[declared.Name], accepted[declared.Name]; zone != nil {
			zone.Name = cmp.Or(spec.DisplayName, zone.GetName())
			zone.Aliases = joinAliases(zone.GetAliases(), spec.Aliases)
			zone.Excluded = spec.Excluded
			zone.Presets = compilePresets(verdicts[i], spec.Presets)
			zone.Parent = parentOf(zones, accepted, zone.GetId())
		}
	}
	for _, id := range slices.Sorted(maps.Keys(zones)) {
		c.Zones = append(c.Zones, zones[id])
	}
	return verdicts
}

// acceptNesting takes each declared spec that leaves the zones a tree. Any other keeps its
// previous spec. The API server sees one object at a time, so it cannot refuse a cycle.
func acceptNesting(zones map[string]*housev1.Zone, declared []v1.Zone, previous map[string]v1.ZoneSpec) (accepted map[string]v1.ZoneSpec, refused map[string]bool) {
	accepted, refused = map[string]v1.ZoneSpec{}, map[string]bool{}
	for _, zone := range declared {
		accepted[zone.Name] = zone.Spec
	}
	if isTree(zones, accepted) {
		return accepted, nil
	}
	for _, zone := range declared {
		if zone.Spec.Parent != previous[zone.Name].Parent {
			accepted[zone.Name], refused[zone.Name] = previous[zone.Name], true
		}
	}
	if !isTree(zones, accepted) {
		// Home Assistant's own floors moved under the old specs. Only the parents are to blame.
		for name, spec := range accepted {
			refused[name] = refused[name] || spec.Parent != ""
			spec.Parent = ""
			accepted[name] = spec
		}
	}
	// One move can make room for another, so go round until none is left that fits.
	for progress := true; progress; {
		progress = false
		for _, zone := range declared {
			if !refused[zone.Name] {
				continue
			}
			before := accepted[zone.Name]
			if accepted[zone.Name] = zone.Spec; isTree(zones, accepted) {
				refused[zone.Name], progress = false, true
			} else {
				accepted[zone.Name] = before
			}
		}
	}
	return accepted, refused
}

// parentOf is the declared parent if that exists, and otherwise the imported one.
func parentOf(zones map[string]*housev1.Zone, specs map[string]v1.ZoneSpec, id string) string {
	if parent := specs[id].Parent; zones[parent] != nil {
		return parent
	}
	return zones[id].GetParent()
}

// isTree needs no test for cycles: a zone in one is endlessly deep.
func isTree(zones map[string]*housev1.Zone, specs map[string]v1.ZoneSpec) bool {
	for id := range zones {
		for depth := 0; id != ""; depth++ {
			if depth == house.MaxZoneDepth {
				return false
			}
			id = parentOf(zones, specs, id)
		}
	}
	return true
}
