package house

import housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"

// Since is the message that brings a watcher from an earlier house, or from nil, to this one.
func (h *House) Since(earlier *House) *housev1.WatchResponse {
	if earlier == nil || earlier.Layout != h.Layout {
		return &housev1.WatchResponse{Replace: true, Zones: h.zones, Devices: h.devices, Link: h.link}
	}
	message := &housev1.WatchResponse{Link: h.link}
	for i, device := range h.devices {
		if device != earlier.devices[i] {
			message.Devices = append(message.Devices, device)
		}
	}
	return message
}

// After is the house once a message made by Since has been applied.
func (h *House) After(message *housev1.WatchResponse) *House {
	if message.GetReplace() {
		return New(message.GetZones(), message.GetDevices(), message.GetLink())
	}
	return h.Updated(message.GetDevices(), message.GetLink())
}
