package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/purge"
	"nova.home.arpa/nova/workloads/home/workspace"
)

func (h *Home) wireWorkspace(context.Context, Options) error {
	service := &workspace.Service{Resources: h.resources, Live: &h.state.Compiled, House: &h.state.House, Compiler: h.state.Compiler, Health: h.account}
	h.serve(service, workspace.Callers)
	h.proposals = &service.Waiting
	h.loops = append(h.loops, service.Expire)
	h.erasers = append(h.erasers, purge.Eraser{What: "changes that agents had proposed", Erase: service.Purge})
	return nil
}
