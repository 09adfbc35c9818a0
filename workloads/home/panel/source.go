package panel

import (
	"context"

	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
)

// Source is a feature with things that come due.
type Source interface {
	// Due lists what a panel at rest should show now.
	Due(context.Context) ([]*panelv1.Due, error)
	// Changed returns a channel that closes when that next changes, other than by the clock.
	Changed() <-chan struct{}
}
