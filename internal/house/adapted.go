package house

import (
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

const adapterPrefix = "adapter:"

// AdaptedIDs names an adapter's device. No entity can have either name: an entity id has no colon,
// and the id made of it has one dot.
func AdaptedIDs(adapter, device string) (id, entityID string) {
	return "adapter." + adapter + "." + device, adapterPrefix + adapter + "/" + device
}

// AdapterOf takes apart the entity id of an adapter's device. Both parts are empty for any other.
func AdapterOf(entityID string) (adapter, device string) {
	if address, adapted := strings.CutPrefix(entityID, adapterPrefix); adapted {
		adapter, device, _ = strings.Cut(address, "/")
	}
	return adapter, device
}

// IsAdapted reports whether a DeviceAdapter stands behind the device.
func IsAdapted(device *housev1.Device) bool {
	return strings.HasPrefix(device.GetEntityId(), adapterPrefix)
}

// Live reports whether what is known of the device is current: Home Assistant is connected, or has no part in it.
func (h *House) Live(device *housev1.Device) bool {
	return h.link.GetUp() || IsOwn(device) || IsAdapted(device)
}

// IsAdaptedID reports whether an id has the form that AdaptedIDs gives.
func IsAdaptedID(id string) bool {
	return strings.HasPrefix(id, "adapter.") && strings.Count(id, ".") == 2
}
