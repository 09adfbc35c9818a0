package home

import (
	"context"
	"time"

	"nova.home.arpa/nova/workloads/home/events"
)

// wireEvents comes before every feature, since any may publish or read.
func (h *Home) wireEvents(ctx context.Context) (err error) {
	h.events, err = events.Open(ctx, h.db, events.Deps{Journal: h.journal, House: &h.state.House, Restored: h.restored, Retention: func() time.Duration {
		if compiled := h.state.Compiled.Now(); compiled != nil {
			return compiled.Settings.GetJournalRetention().AsDuration()
		}
		return 0
	}})
	if err != nil {
		return err
	}
	h.gate.Publish = h.events.Publish
	h.serve(&events.Service{Log: h.events}, events.Callers)
	h.loops = append(h.loops, h.events.Run)
	return nil
}
