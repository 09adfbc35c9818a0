package hass

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass/entity"
)

// maxObjectName is Kubernetes' limit.
const maxObjectName = 253

// Inventory is the house as Home Assistant has it.
type Inventory struct {
	Name, TimeZone, TemperatureUnit, Currency string
	Latitude, Longitude                       float64
	Zones                                     []*housev1.Zone
	// Devices holds every entity that Nova observes, sorted by id.
	Devices []Imported
	// LeftOut is sorted by source id. It also names the devices that are not shown or not spoken.
	LeftOut []LeftOut
}

// Imported is a device and the identity that outlasts a change of its entity id.
type Imported struct {
	Device *housev1.Device
	// RegistryID is empty for an entity without a registry entry.
	RegistryID string
}

// LeftOut says why a floor, area or entity is missing from Nova, its panels or its speech.
type LeftOut struct{ SourceID, Reason string }

func (m *mirror) inventory() Inventory {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.registries
	inventory := Inventory{
		Name: r.config.Name, TimeZone: r.config.TimeZone, TemperatureUnit: cmp.Or(m.units.Household, m.units.System),
		Currency: r.config.Currency, Latitude: r.config.Latitude, Longitude: r.config.Longitude,
		Zones: m.zones.zones, LeftOut: slices.Clone(m.zones.leftOut),
	}
	leaveOut := func(id, reason string) { inventory.LeftOut = append(inventory.LeftOut, LeftOut{id, reason}) }
	for id, registered := range r.entries {
		if registered.DisabledBy != "" && m.entities[id] == nil {
			leaveOut(id, "it is disabled in Home Assistant")
		}
	}
	owners := make(map[string]string, len(m.entities))
	for _, t := range m.byImportance() {
		t.listed = false
		id, registered := t.device.GetId(), r.entry(t.ID)
		switch {
		case owners[id] != "":
			leaveOut(t.ID, collision(id, owners[id]))
		case len(owners) == house.MaxDevices:
			leaveOut(t.ID, fmt.Sprintf("Nova takes at most %d entities; disable some in Home Assistant", house.MaxDevices))
		default:
			owners[id], t.listed = t.ID, true
			inventory.Devices = append(inventory.Devices, Imported{t.device, registered.ID})
			if reason := whyLimited(t, registered); reason != "" {
				leaveOut(t.ID, reason)
			}
		}
	}
	slices.SortFunc(inventory.Devices, func(a, b Imported) int { return strings.Compare(a.Device.GetId(), b.Device.GetId()) })
	slices.SortFunc(inventory.LeftOut, func(a, b LeftOut) int { return strings.Compare(a.SourceID, b.SourceID) })
	return inventory
}

// byImportance orders the described entities so that a limit cuts those that matter least.
func (m *mirror) byImportance() []*tracked {
	rank := func(t *tracked) int {
		switch {
		case t.device.GetSpoken():
			return 0
		case t.device.GetShown():
			return 1
		}
		return 2
	}
	described := make([]*tracked, 0, len(m.entities))
	for _, t := range m.entities {
		if t.device != nil {
			described = append(described, t)
		}
	}
	slices.SortFunc(described, func(a, b *tracked) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.ID, b.ID)) })
	return described
}

func whyNotShown(t *tracked, registered *entry) string {
	switch {
	case registered.HiddenBy != "":
		return "it is hidden in Home Assistant"
	case registered.Category != "":
		return "it is a " + registered.Category + " entity"
	case !entity.Known(t.Domain()):
		return "Nova has no controls for the " + t.Domain() + " domain"
	}
	return ""
}

func whyLimited(t *tracked, registered *entry) string {
	var reasons []string
	if why := whyNotShown(t, registered); why != "" {
		reasons = append(reasons, "not shown: "+why)
	}
	if !t.device.GetSpoken() {
		reasons = append(reasons, "not spoken: expose it under Settings, Voice assistants in Home Assistant")
	}
	return strings.Join(reasons, "; ")
}

func collision(id, owner string) string {
	return fmt.Sprintf("its id %s is taken by %s; give one of them another id in Home Assistant", id, owner)
}

// zoning is the floors and areas as zones.
type zoning struct {
	zones   []*housev1.Zone
	byArea  map[string]string // zone ids
	leftOut []LeftOut
}

func importZones(r *registries) zoning {
	z := zoning{byArea: map[string]string{}}
	owners := map[string]string{}
	add := func(id, kind, sourceID string, p place) *housev1.Zone {
		switch {
		case owners[id] != "":
			z.leftOut = append(z.leftOut, LeftOut{sourceID, collision(id, owners[id])})
		case len(owners) == house.MaxZones:
			z.leftOut = append(z.leftOut, LeftOut{sourceID, fmt.Sprintf("Nova takes at most %d zones; remove some in Home Assistant", house.MaxZones)})
		default:
			owners[id] = kind + " " + sourceID
			z.zones = append(z.zones, &housev1.Zone{Id: id, Name: p.Name, Aliases: slices.Sorted(slices.Values(p.Aliases)), SourceId: sourceID})
			return z.zones[len(z.zones)-1]
		}
		return nil
	}
	byFloor := map[string]string{}
	for _, floor := range r.floors {
		byFloor[floor.FloorID] = add(objectName("floor_"+floor.FloorID), "floor", floor.FloorID, floor).GetId()
	}
	for _, area := range r.areas {
		if zone := add(objectName(area.AreaID), "area", area.AreaID, area); zone != nil {
			zone.Parent, z.byArea[area.AreaID] = byFloor[area.FloorID], zone.GetId()
		}
	}
	return z
}

// objectName turns one of Home Assistant's ids into a valid Kubernetes object name. It depends on
// that id alone, so no other change to the house moves it.
func objectName(sourceID string) string {
	labels := strings.Split(strings.ToLower(sourceID), ".")
	for i, label := range labels {
		words := strings.FieldsFunc(label, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
		labels[i] = cmp.Or(strings.Join(words, "-"), "unnamed")
	}
	name := strings.Join(labels, ".")
	if len(name) > maxObjectName {
		name = fmt.Sprintf("%s%08x", name[:maxObjectName-8], crc32.ChecksumIEEE([]byte(sourceID)))
	}
	return name
}

func nameFromID(entityID string) string {
	_, object, _ := strings.Cut(entityID, ".")
	return strings.ReplaceAll(object, "_", " ")
}
