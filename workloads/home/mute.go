package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/mute"
	"nova.home.arpa/nova/workloads/home/purge"
)

func (h *Home) wireMute(ctx context.Context, _ Options) error {
	service, err := mute.New(ctx, h.db, mute.Deps{House: &h.state.House, Compiled: &h.state.Compiled, Report: h.presence.Reported})
	if err != nil {
		return err
	}
	h.account.Muted = service.Muted
	h.serve(service, mute.Callers)
	h.erasers = append(h.erasers, purge.Eraser{What: "mutes, which lose the name and still hold", Erase: service.Purge})
	h.loops = append(h.loops, service.Run)
	return nil
}
