// Package nodeagent looks after one node's hardware: it reports the cards and lends out the sound devices.
package nodeagent

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/nodeagent/accelerator"
	"nova.home.arpa/nova/workloads/nodeagent/gpu"
	"nova.home.arpa/nova/workloads/nodeagent/soundplugin"
)

// retryDelay matters only while a hung driver gives no new readings.
const retryDelay = 10 * time.Second

// Agent has parts that do not wait for one another: sound works without the API server or a driver.
type Agent struct {
	API   client.Client
	Node  string
	Cards gpu.Watcher
	Sound soundplugin.Options
}

// Run returns when ctx has ended.
func (a Agent) Run(ctx context.Context) {
	var readings latest.Value[*gpu.Reading]
	var parts sync.WaitGroup
	parts.Go(func() { soundplugin.Run(ctx, a.Sound) })
	parts.Go(func() { a.publish(ctx, &readings) })
	a.Cards.Run(ctx, func(reading gpu.Reading) {
		if last, _ := readings.Get(); last == nil || last.Problem != reading.Problem || len(last.Cards) != len(reading.Cards) {
			slog.Info("looked for cards", "found", len(reading.Cards), "driver", reading.DriverVersion, "problem", reading.Problem)
		}
		readings.Set(&reading)
	})
	parts.Wait()
}

// publish also repeats an unchanged reading, which retries what the API server missed.
func (a Agent) publish(ctx context.Context, readings *latest.Value[*gpu.Reading]) {
	publisher := accelerator.NewPublisher(a.API, a.Node)
	for failing := false; ctx.Err() == nil; {
		reading, changed := readings.Get()
		if reading != nil {
			err := publisher.Publish(ctx, *reading)
			if err != nil && !failing && ctx.Err() == nil {
				slog.Warn("cannot report the cards; trying again", "error", err)
			} else if err == nil && failing {
				slog.Info("reporting the cards again")
			}
			failing = err != nil
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(retryDelay):
		}
	}
}
