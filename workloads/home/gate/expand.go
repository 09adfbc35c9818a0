package gate

import (
	"iter"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// target is a device that an action finally reaches.
type target struct {
	// device is nil when the action names one that does not exist.
	device *housev1.Device
	// named is what the action picked: the device itself, or a group that holds it.
	named *housev1.Device
}

// unfold yields each action under its index, and a preset as the actions that it stands for. One
// that stands for none stays, to be refused.
func unfold(now *house.House, actions []*housev1.Action) iter.Seq2[int, *housev1.Action] {
	return func(yield func(int, *housev1.Action) bool) {
		for i, action := range actions {
			parts := []*housev1.Action{action}
			if scope := action.GetScope(); scope.GetPreset() != "" {
				if settings := now.PresetActions(scope.GetZone(), scope.GetPreset()); len(settings) > 0 {
					parts = settings
				}
			}
			for _, part := range parts {
				if !yield(i, part) {
					return
				}
			}
		}
	}
}

// expand finds the devices that an action reaches, with groups replaced by their members.
func expand(now *house.House, action *housev1.Action) []target {
	scope := action.GetScope()
	picked := []*housev1.Device{now.Device(action.GetDevice())}
	if scope != nil {
		picked = now.InScope(scope, action.GetCapability())
	}
	var targets []target
	for _, named := range picked {
		members := actingMembers(now, named, action.GetCapability())
		if len(members) == 0 {
			targets = append(targets, target{device: named, named: named})
		}
		for _, member := range members {
			broad := scope != nil || action.GetBroad()
			everything := scope != nil && scope.GetKind() == ""
			if (!broad || !shielded(now, member, named)) && (!everything || house.InEverything(member)) {
				targets = append(targets, target{device: member, named: named})
			}
		}
	}
	return targets
}

// actingMembers are the members that take the action in a group's place. A scene acts by itself.
func actingMembers(now *house.House, group *housev1.Device, capability string) []*housev1.Device {
	if group.GetKind() == house.KindScene || house.Capability(group, capability) == nil {
		return nil
	}
	members, _ := now.Members(group)
	return slices.DeleteFunc(members, func(member *housev1.Device) bool {
		return house.Capability(member, capability) == nil
	})
}

// shielded reports whether a member is out of reach of a broad command that got as far as its group.
func shielded(now *house.House, member, group *housev1.Device) bool {
	for zone := range now.Lineage(member.GetZone()) {
		if zone.GetExcluded() && !now.Within(group.GetZone(), zone.GetId()) {
			return true
		}
	}
	return member.GetExcluded()
}
