package home

import (
	"context"
	"log/slog"
	"time"

	"nova.home.arpa/nova/workloads/home/energy"
)

func (h *Home) wireEnergy(ctx context.Context, options Options) error {
	service, err := energy.New(ctx, h.db, energy.Deps{House: h.state.House.Now, Compiled: h.state.Compiled.Now, Now: time.Now})
	if err != nil {
		return err
	}
	h.serve(service, energy.Callers)
	h.account.Judges = append(h.account.Judges, service.Judge)
	h.loops = append(h.loops, func(ctx context.Context) error {
		if options.Demo {
			h.furnishEnergy(ctx, service)
		}
		// Losing the last minutes of history is no reason to report a failed shutdown.
		if err := service.Run(ctx); err != nil {
			slog.Warn("the last of the energy history is lost", "error", err)
		}
		return nil
	})
	return nil
}

// furnishEnergy waits for the house, whose time zone the samples follow.
func (h *Home) furnishEnergy(ctx context.Context, service *energy.Service) {
	for compiled := range h.state.Compiled.All(ctx) {
		if !compiled.HasEntities {
			continue
		}
		if err := service.Furnish(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("the demo has no energy history", "error", err)
		}
		return
	}
}
