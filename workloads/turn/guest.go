package turn

import (
	"context"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/machine"
)

// guest is the principal of whoever calls over Wyoming, which names nobody. No Person's name has a space.
const guest = "Wyoming caller"

// converseAsGuest runs a turn with the rights of a voice in a room. That room is the zone of the
// entity that heard it, or else the one that the Household names.
func (t *Turn) converseAsGuest(ctx context.Context, text, entityID string) *turnv1.Turn {
	zone := t.Settings.Now().GetWyomingServer().GetZone()
	if view := t.House.Now(); view != nil && entityID != "" {
		for _, device := range view.Devices() {
			if device.GetEntityId() == entityID && device.GetZone() != "" {
				zone = device.GetZone()
			}
		}
	}
	request := machine.Request{Satellite: "wyoming", Utterance: dialogue.Utterance{Text: text, Zone: zone, Principal: guest, Channel: housev1.Channel_CHANNEL_VOICE}}
	return t.machine.Run(ctx, t.addressed(request))
}
