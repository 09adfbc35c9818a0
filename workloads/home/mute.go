package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/mute"
)

func (h *Home) wireMute(ctx context.Context, _ Options) error {
	service, err := mute.New(ctx, h.db, mute.Deps{House: &h.state.House, Compiled: &h.state.Compiled, Report: h.presence.Reported})
	if err != nil {
		return err
	}
	h.account.Muted = service.Muted
	h.serve(service, mute.Callers)
	h.loops = append(h.loops, service.Run)
	return nil
}
