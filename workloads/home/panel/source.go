package panel

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
)

// Source is a feature with things that come due.
type Source interface {
	// Due lists what a panel at rest should show now. It is asked several times a second, so it
	// answers from memory.
	Due(context.Context) ([]*panelv1.Due, error)
	// Changed returns a channel that closes when that next changes, other than by the clock.
	Changed() <-chan struct{}
}

// addDue merges the sources' into a glance: outstanding ones first, then the soonest, then paused ones.
func addDue(ctx context.Context, glance *panelv1.Glance, sources []Source) {
	for _, source := range sources {
		// A source in trouble must not take the controls with it; its own service says so.
		due, _ := source.Due(ctx)
		glance.Due = append(glance.Due, due...)
	}
	rank := func(due *panelv1.Due) int64 {
		switch {
		case due.GetOutstanding():
			return math.MinInt64
		case due.GetAt() == nil:
			return math.MaxInt64
		}
		return due.GetAt().AsTime().UnixMilli()
	}
	slices.SortStableFunc(glance.GetDue(), func(a, b *panelv1.Due) int { return cmp.Compare(rank(a), rank(b)) })
}

// follow signals after any source has changed, until it is stopped.
func follow(ctx context.Context, sources []Source) (changed <-chan struct{}, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	signal := make(chan struct{}, 1)
	var following sync.WaitGroup
	for _, source := range sources {
		next := source.Changed()
		following.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case <-next:
					next = source.Changed()
				}
				select {
				case signal <- struct{}{}:
				default:
				}
			}
		})
	}
	return signal, func() {
		cancel()
		following.Wait()
	}
}
