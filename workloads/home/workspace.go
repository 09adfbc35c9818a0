package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/workspace"
)

func (h *Home) wireWorkspace(context.Context, Options) error {
	h.serve(&workspace.Service{Resources: h.resources, Live: &h.state.Compiled, House: &h.state.House, Compiler: h.state.Compiler, Health: h.account}, workspace.Callers)
	return nil
}
