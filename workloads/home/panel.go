package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/activity"
	"nova.home.arpa/nova/workloads/home/panel"
)

func (h *Home) wirePanel(ctx context.Context, _ Options) error {
	changes, err := activity.New(ctx, h.db, activity.Deps{House: &h.state.House, Compiled: &h.state.Compiled, Journal: h.journal, Publish: h.events.Publish})
	if err != nil {
		return err
	}
	h.gate.OnSend = changes.Expect
	h.serve(changes, activity.Callers)
	h.serve(&panel.Service{House: &h.state.House, Compiled: &h.state.Compiled, Timers: h.timers, Sources: h.due}, panel.Callers)
	h.loops = append(h.loops, changes.Run)
	return nil
}
