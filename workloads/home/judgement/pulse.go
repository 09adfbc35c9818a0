package judgement

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	pulseEvery = time.Minute
	// Home Assistant is slow once it has taken longer than slowAnswer for slowBeats in a row.
	slowAnswer, slowBeats = 2 * time.Second, 3
)

// Pulse times Home Assistant's answers, since readings that come late are not to be acted on.
type Pulse struct {
	Ping func(context.Context) error
	slow atomic.Int64
}

// Slow reports whether the last few answers were all late. One that is absent is not slow.
func (p *Pulse) Slow() bool { return p.slow.Load() >= slowBeats }

// Run asks until ctx ends.
func (p *Pulse) Run(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pulseEvery):
		}
		waiting, cancel := context.WithTimeout(ctx, slowAnswer)
		if p.Ping(waiting) != nil && waiting.Err() != nil {
			p.slow.Add(1)
		} else {
			p.slow.Store(0)
		}
		cancel()
	}
}
