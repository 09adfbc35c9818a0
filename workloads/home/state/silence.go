package state

import (
	"context"
	"time"

	"nova.home.arpa/nova/workloads/home/hass"
)

// Silence is hass.Client.Silence on the current connection.
func (l *Link) Silence(ctx context.Context, entityID string) (time.Duration, error) {
	if client := l.client.Load(); client != nil {
		return client.Silence(ctx, entityID)
	}
	return 0, hass.ErrNotSent
}
