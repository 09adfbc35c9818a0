// Package house is the model that every workload shares: zones, devices and their capabilities.
package house

import (
	"iter"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// The limits past which Nova refuses a house.
const (
	MaxDevices   = 20_000
	MaxZones     = 2_000
	MaxZoneDepth = 16
)

// Layout is the shape of a house: which zones and devices exist and how they nest. Houses that
// differ only in device state share one *Layout, so it serves as the key for a derived index.
type Layout struct {
	zones       []*housev1.Zone
	zoneByID    map[string]*housev1.Zone
	deviceIndex map[string]int
}

// House is an immutable view of the household at one moment. Callers must not change the messages
// that it returns.
type House struct {
	*Layout
	devices []*housev1.Device
	link    *housev1.Link
}

// New indexes zones and devices, which it takes over.
func New(zones []*housev1.Zone, devices []*housev1.Device, link *housev1.Link) *House {
	layout := &Layout{
		zones:       zones,
		zoneByID:    make(map[string]*housev1.Zone, len(zones)),
		deviceIndex: make(map[string]int, len(devices)),
	}
	for _, zone := range zones {
		layout.zoneByID[zone.GetId()] = zone
	}
	for i, device := range devices {
		layout.deviceIndex[device.GetId()] = i
	}
	return &House{Layout: layout, devices: devices, link: link}
}

// Updated returns the house with new states for devices that it already has. A change to a
// device's name, zone or list of capabilities needs New.
func (h *House) Updated(changed []*housev1.Device, link *housev1.Link) *House {
	next := &House{Layout: h.Layout, devices: slices.Clone(h.devices), link: link}
	for _, device := range changed {
		if i, known := h.deviceIndex[device.GetId()]; known {
			next.devices[i] = device
		}
	}
	return next
}

// Link says whether the readings are live.
func (h *House) Link() *housev1.Link { return h.link }

// Devices lists every device, in an order that is fixed for the layout.
func (h *House) Devices() []*housev1.Device { return h.devices }

// Device returns nil for an unknown id.
func (h *House) Device(id string) *housev1.Device {
	if i, known := h.deviceIndex[id]; known {
		return h.devices[i]
	}
	return nil
}

// IsOwn reports whether one of Nova's own features stands behind the device, and not Home Assistant.
func IsOwn(device *housev1.Device) bool { return strings.HasPrefix(device.GetEntityId(), OwnPrefix) }

// Zones lists every zone.
func (l *Layout) Zones() []*housev1.Zone { return l.zones }

// Zone returns nil for an unknown id.
func (l *Layout) Zone(id string) *housev1.Zone { return l.zoneByID[id] }

// FindZone returns the zone with that id, or else that name or alias in any letter case, or nil.
func (l *Layout) FindZone(idOrName string) *housev1.Zone {
	if zone := l.Zone(idOrName); zone != nil || idOrName == "" {
		return zone
	}
	same := func(name string) bool { return strings.EqualFold(name, idOrName) }
	for _, zone := range l.zones {
		if same(zone.GetName()) || zone.GetSourceId() == idOrName || slices.ContainsFunc(zone.GetAliases(), same) {
			return zone
		}
	}
	return nil
}

// Lineage yields a zone and then each zone around it.
func (l *Layout) Lineage(id string) iter.Seq[*housev1.Zone] {
	return func(yield func(*housev1.Zone) bool) {
		zone := l.Zone(id)
		for depth := 0; zone != nil && depth < MaxZoneDepth && yield(zone); depth++ {
			zone = l.Zone(zone.GetParent())
		}
	}
}

// Within reports whether inner is outer or lies inside it. An empty outer is the whole house.
func (l *Layout) Within(inner, outer string) bool {
	if outer == "" {
		return true
	}
	for zone := range l.Lineage(inner) {
		if zone.GetId() == outer {
			return true
		}
	}
	return false
}
