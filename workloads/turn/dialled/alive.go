package dialled

import (
	"context"
	"time"
)

const (
	// PingEvery keeps a connection from falling silent.
	PingEvery = 5 * time.Second
	// Patience is the silence after which a connection is dead.
	Patience = 20 * time.Second
)

// Converse repeats read until it fails, and pings meanwhile.
func Converse(ctx context.Context, ping, read func() error) error {
	ctx, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	defer func() {
		stop()
		<-stopped
	}()
	go func() {
		defer close(stopped)
		// A connection that cannot be written to also fails to be read.
		for ping() == nil {
			select {
			case <-ctx.Done():
				return
			case <-time.After(PingEvery):
			}
		}
	}()
	for {
		if err := read(); err != nil {
			return err
		}
	}
}
