package state

import (
	"time"

	"nova.home.arpa/nova/workloads/home/hass"
)

// TakeForeign is hass.Client.TakeForeign on the current connection.
func (l *Link) TakeForeign(before time.Time) (changes []hass.Foreign, shared bool) {
	if client := l.client.Load(); client != nil {
		return client.TakeForeign(before)
	}
	return nil, false
}
