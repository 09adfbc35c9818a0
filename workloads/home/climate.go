package home

import (
	"context"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/climate"
)

func (h *Home) wireClimate(ctx context.Context, options Options) (err error) {
	var service *climate.Service
	deps := climate.Deps{
		House: &h.state.House, Compiled: &h.state.Compiled, Execute: h.gate.Execute, Silence: h.link.Silence,
		Publish: h.link.Own("climate", func(ctx context.Context, action *housev1.Action) error { return service.Handle(ctx, action) }),
	}
	if options.Demo {
		// The demo's thermometers have no batteries to run out, and its house renders no templates.
		deps.Silence = func(context.Context, string) (time.Duration, error) { return 0, nil }
	}
	if service, err = climate.New(ctx, h.db, deps); err != nil {
		return err
	}
	h.gate.Witnesses = append(h.gate.Witnesses, service.Witness)
	h.serve(service, climate.Callers)
	h.loops = append(h.loops, service.Run)
	return nil
}
