package home

import (
	"context"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/workloads/home/judgement"
	"nova.home.arpa/nova/workloads/home/memory"
	"nova.home.arpa/nova/workloads/home/monitor"
	"nova.home.arpa/nova/workloads/home/purge"
)

func (h *Home) wireMonitors(ctx context.Context, options Options) error {
	deps := monitor.Deps{Observe: h.observeMonitor, Restored: h.restored, Record: func(ctx context.Context, fact monitor.Fact) error {
		_, err := h.memory.Observe(ctx, memory.Observation{Source: fact.Monitor, Subject: fact.Subject, Value: fact.Value, Person: fact.Person})
		return err
	}}
	if options.Outside != nil {
		deps.Sources, deps.Search = outsidev1.NewSourceServiceClient(options.Outside), outsidev1.NewSearchServiceClient(options.Outside)
	}
	monitors, err := monitor.New(ctx, h.db, deps)
	if err != nil {
		return err
	}
	h.serve(monitors, monitor.Callers)
	h.account.Judges = append(h.account.Judges, monitors.Judge)
	h.erasers = append(h.erasers, purge.Eraser{What: "monitors as last read", Erase: monitors.Purge})
	h.loops = append(h.loops, func(ctx context.Context) error {
		monitors.Run(ctx, func(yield func(monitor.Plan) bool) {
			for compiled := range h.state.Compiled.All(ctx) {
				if options.NoAdapters || !yield(monitor.Plan{Monitors: compiled.Monitors(), Outside: compiled.Spec.Household.Spec.Outside, Location: compiled.Location}) {
					return
				}
			}
		})
		return nil
	})
	return nil
}

func (h *Home) observeMonitor(ctx context.Context, o monitor.Observation) error {
	return h.judgement.Monitored(ctx, judgement.MonitorReport{Name: o.Monitor, Called: o.Title, Worked: o.Worked, News: o.Summary, Key: o.Key, People: o.To.People})
}
