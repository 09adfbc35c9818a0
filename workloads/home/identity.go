package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/identity"
)

func (h *Home) wireIdentity(ctx context.Context, _ Options) error {
	people, err := identity.New(ctx, h.db, &h.state.Compiled)
	if err != nil {
		return err
	}
	h.serve(people, identity.Callers)
	h.loops = append(h.loops, people.Run)
	return nil
}
