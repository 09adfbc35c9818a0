// Package precedence lets turns go before all other work on an engine.
package precedence

import (
	"context"
	"errors"
	"sync"
	"time"
)

// lull is how long an engine must have been left alone before spare work starts. A reply comes a
// sentence at a time.
const lull = time.Second

var errGaveWay = errors.New("a turn needs the engine")

// Order keeps spare work, such as a preview, out of the way of turns. Its zero value is ready.
type Order struct {
	mu    sync.Mutex
	turns int
	// freeAt is the end of the lull after the last turn's work.
	freeAt time.Time
	// stop is set while spare work runs, of which there is one piece at a time.
	stop context.CancelCauseFunc
}

// Claim stops any spare work at once, and lets none start until it is released.
func (p *Order) Claim() (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.turns++
	if p.stop != nil {
		p.stop(errGaveWay)
	}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.turns, p.freeAt = p.turns-1, time.Now().Add(lull)
	}
}

// Spare runs work when no turn needs the engine, and from the start again whenever one stopped it.
func (p *Order) Spare(ctx context.Context, work func(context.Context) error) error {
	for {
		if err := p.attempt(ctx, work); !errors.Is(err, errGaveWay) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lull / 10):
		}
	}
}

func (p *Order) attempt(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p.mu.Lock()
	if p.turns > 0 || p.stop != nil || time.Now().Before(p.freeAt) {
		p.mu.Unlock()
		return errGaveWay
	}
	p.stop = stop
	p.mu.Unlock()

	err := work(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stop = nil
	if err != nil && errors.Is(context.Cause(ctx), errGaveWay) {
		return errGaveWay
	}
	return err
}
