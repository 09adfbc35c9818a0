package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
)

// clash is several things that answer to one name.
type clash struct {
	// name is how one of them spells it.
	name string
	// zone holds them all. It is empty when they are in none, or apart.
	zone string
	// apart is true for devices in different zones, which the speaker's room can tell from each other.
	apart bool
	// areZones is false for devices.
	areZones bool
	// rivals describe each, by its entity or zone id.
	rivals map[string]string
}

// ambiguity says which spoken names come to mean several things, and which stop doing so.
func (p *planner) ambiguity() {
	before, after := clashesIn(p.Before.House), clashesIn(p.After.House)
	for key, c := range inOrder(after) {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(c.rivals)), func(id string) bool { return before[key].rivals[id] == "" }) {
			continue
		}
		name, rivals := quoted(c.name), listed(slices.Collect(maps.Values(c.rivals)))
		switch {
		case c.areZones:
			p.warn(topicAmbiguity, "%s becomes ambiguous: it names the zones %s.", name, rivals)
		case c.apart:
			p.note(topicAmbiguity, "%s names %s. In one of those rooms Nova takes the one there, and elsewhere it may ask which.", name, rivals)
		case c.zone == "":
			p.warn(topicAmbiguity, "%s becomes ambiguous: it names %s, and no room tells them apart.", name, rivals)
		default:
			p.warn(topicAmbiguity, "%s becomes ambiguous in %s: it names %s, so Nova has to guess, or ask which.", name, p.zoneName(c.zone), rivals)
		}
	}
	var settled []string
	for key, c := range before {
		if _, stays := after[key]; !stays && !c.apart {
			settled = append(settled, quoted(c.name))
		}
	}
	if len(settled) > 0 {
		p.note(topicAmbiguity, "%s %s no longer ambiguous.", listed(settled), agreeing(settled, "is", "are"))
	}
}

// stemsOf reads a name as the parser does: without case, accents, plurals, order, or minor words such as "the".
func stemsOf(name string) (stems []string) {
	english := language.English()
	words := english.Words(name)
	for i, word := range words {
		if !english.Listed("minor", word.Stem) || i == len(words)-1 {
			stems = append(stems, word.Stem)
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// bearer is a device under one of its names.
type bearer struct {
	*housev1.Device
	said string
}

func clashesIn(h *house.House) map[string]clash {
	clashes := zoneClashes(h)
	zoneWords := map[string][]string{}
	for _, zone := range h.Zones() {
		for _, name := range append([]string{zone.GetName()}, zone.GetAliases()...) {
			zoneWords[zone.GetId()] = append(zoneWords[zone.GetId()], stemsOf(name)...)
		}
	}
	anywhere, inRoom := map[string][]bearer{}, map[string][]bearer{}
	for _, device := range h.Devices() {
		if !device.GetSpoken() {
			continue
		}
		for _, name := range append([]string{device.GetName()}, device.GetAliases()...) {
			stems := stemsOf(name)
			if len(stems) == 0 {
				continue
			}
			whole := strings.Join(stems, " ")
			anywhere[whole] = append(anywhere[whole], bearer{device, name})
			// In its own room, the "Study Lamp" answers to "lamp".
			core := slices.DeleteFunc(stems, func(stem string) bool { return slices.Contains(zoneWords[device.GetZone()], stem) })
			key := device.GetZone() + "/" + cmp.Or(strings.Join(core, " "), whole)
			inRoom[key] = append(inRoom[key], bearer{device, name})
		}
	}
	for key, bearers := range inRoom {
		if rivals := rivalsAmong(bearers); len(rivals) > 1 {
			c := clashOf(rivals, func(b bearer) string { return b.GetName() + " (" + b.GetEntityId() + ")" })
			c.zone = rivals[0].GetZone()
			clashes["room/"+key] = c
		}
	}
	for key, bearers := range anywhere {
		rivals := rivalsAmong(bearers)
		if slices.ContainsFunc(rivals, func(b bearer) bool { return b.GetZone() != rivals[0].GetZone() }) {
			c := clashOf(rivals, func(b bearer) string { return b.GetName() + " in " + cmp.Or(h.Zone(b.GetZone()).GetName(), "no zone") })
			c.apart = true
			clashes["house/"+key] = c
		}
	}
	return clashes
}

func clashOf(rivals []bearer, describe func(bearer) string) clash {
	c := clash{name: slices.MinFunc(rivals, func(a, b bearer) int { return len(a.said) - len(b.said) }).said, rivals: map[string]string{}}
	for _, rival := range rivals {
		c.rivals[rival.GetEntityId()] = describe(rival)
	}
	return c
}

// rivalsAmong keeps those that one request could be meant for. The verb tells the others apart: nobody
// unlocks the door's sensor.
func rivalsAmong(bearers []bearer) []bearer {
	bearers = slices.CompactFunc(slices.Clone(bearers), func(a, b bearer) bool { return a.Device == b.Device })
	serving := map[string]int{}
	for _, b := range bearers {
		for _, use := range usesOf(b.Device) {
			serving[use]++
		}
	}
	return slices.DeleteFunc(bearers, func(b bearer) bool {
		return !slices.ContainsFunc(usesOf(b.Device), func(use string) bool { return serving[use] > 1 })
	})
}

// usesOf lists what can be set on a device or, for a sensor, what it measures.
func usesOf(device *housev1.Device) (uses []string) {
	for _, capability := range device.GetCapabilities() {
		if capability.GetShape() != housev1.Shape_SHAPE_READING {
			uses = append(uses, capability.GetName())
		}
	}
	if len(uses) == 0 {
		return []string{device.GetKind() + "/" + device.GetClass()}
	}
	return uses
}

func zoneClashes(h *house.House) map[string]clash {
	clashes := map[string]clash{}
	for _, zone := range h.Zones() {
		for _, name := range append([]string{zone.GetName()}, zone.GetAliases()...) {
			// A zone's name is matched as a phrase, in order.
			if words := language.English().Words(name); len(words) > 0 {
				key := "zone/" + language.Join(words)
				if clashes[key].rivals == nil {
					clashes[key] = clash{name: name, areZones: true, rivals: map[string]string{}}
				}
				clashes[key].rivals[zone.GetId()] = zone.GetName() + " (" + zone.GetId() + ")"
			}
		}
	}
	maps.DeleteFunc(clashes, func(_ string, c clash) bool { return len(c.rivals) < 2 })
	return clashes
}
