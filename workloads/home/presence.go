package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/presence"
)

func (h *Home) wirePresence(context.Context, Options) error {
	service := &presence.Service{House: &h.state.House, Compiled: &h.state.Compiled}
	h.presence = service
	h.account.StripProblem = service.StripProblem
	h.serve(service, presence.Callers)
	h.loops = append(h.loops, service.Run)
	return nil
}
