package house

import (
	"iter"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// Reaches reports whether a broad command to a zone gets to the device: it lies within the zone,
// and neither it nor a zone on the way is excluded. An empty zone is the whole house.
func (l *Layout) Reaches(zoneID string, device *housev1.Device) bool {
	return !device.GetExcluded() && l.reachesZone(zoneID, device.GetZone())
}

func (l *Layout) reachesZone(outer, inner string) bool {
	for id := range l.Reaching(inner) {
		if id == outer {
			return true
		}
	}
	return false
}

// Reaching yields each zone from which a broad command gets to this one, itself first. The whole
// house, whose id is empty, comes last.
func (l *Layout) Reaching(zoneID string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for zone := range l.Lineage(zoneID) {
			if !yield(zone.GetId()) || zone.GetExcluded() {
				return
			}
		}
		yield("")
	}
}

// InEverything reports whether a command that names no kind of device applies to this one. Plain
// switches stay out unless the owner includes them, because one of them is the freezer. So does
// whatever an adapter brings, since it chooses its own kind.
func InEverything(device *housev1.Device) bool {
	switch device.GetKind() {
	case KindLight, KindFan, KindMediaPlayer:
		return !IsAdapted(device) || device.GetInEverything()
	default:
		return device.GetInEverything()
	}
}

// InScope lists the shown devices with the capability that a broad command reaches.
func (h *House) InScope(scope *housev1.Scope, capability string) []*housev1.Device {
	var reached []*housev1.Device
	for _, device := range h.devices {
		ofKind := device.GetKind() == scope.GetKind() || scope.GetKind() == "" && InEverything(device)
		if ofKind && device.GetShown() && Capability(device, capability) != nil && h.Reaches(scope.GetZone(), device) {
			reached = append(reached, device)
		}
	}
	return reached
}

// Members lists the devices that a group or scene finally acts on, through nested groups, each
// once. Complete is false when Nova does not know one of them.
func (h *House) Members(group *housev1.Device) (members []*housev1.Device, complete bool) {
	complete = true
	seen := map[string]bool{group.GetId(): true}
	var walk func(*housev1.Device)
	walk = func(parent *housev1.Device) {
		for _, id := range parent.GetMembers() {
			if seen[id] {
				continue
			}
			seen[id] = true
			switch member := h.Device(id); {
			case member == nil:
				complete = false
			case len(member.GetMembers()) > 0:
				walk(member)
			default:
				members = append(members, member)
			}
		}
	}
	walk(group)
	return members, complete
}
