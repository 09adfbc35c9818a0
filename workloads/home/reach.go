package home

import (
	"context"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/workloads/home/lookup"
	"nova.home.arpa/nova/workloads/home/purge"
	"nova.home.arpa/nova/workloads/home/task"
)

func (h *Home) wireReach(ctx context.Context, options Options) error {
	lookups := &lookup.Service{Compiled: &h.state.Compiled, House: &h.state.House}
	deps := task.Deps{Compiled: &h.state.Compiled, Send: h.send, Announce: h.announcements.Announce, Restored: h.restored}
	// A rehearsal's phrases must reach neither the web nor the owner's tools.
	if options.Outside != nil && !options.NoAdapters {
		lookups.Search, deps.Tools = outsidev1.NewSearchServiceClient(options.Outside), outsidev1.NewToolServiceClient(options.Outside)
	}
	tasks, err := task.New(ctx, h.db, deps)
	if err != nil {
		return err
	}
	h.serve(lookups, lookup.Callers)
	h.serve(tasks, task.Callers)
	h.account.Losses = append(h.account.Losses, lookups.Loss)
	h.account.Judges = append(h.account.Judges, tasks.Judge)
	h.erasers = append(h.erasers, purge.Eraser{What: "background tasks", Erase: tasks.Purge})
	h.loops = append(h.loops, tasks.Run)
	return nil
}
