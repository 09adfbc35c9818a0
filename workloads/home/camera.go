package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/camera"
)

func (h *Home) wireCamera(context.Context, Options) error {
	cameras := &camera.Service{House: &h.state.House, Compiled: &h.state.Compiled, Ask: h.link.Ask}
	h.serve(cameras, camera.Callers)
	h.account.Judges = append(h.account.Judges, cameras.Judge)
	return nil
}
