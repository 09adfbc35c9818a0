package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/identity"
	"nova.home.arpa/nova/workloads/home/purge"
)

func (h *Home) wireIdentity(ctx context.Context, _ Options) error {
	people, err := identity.New(ctx, h.db, &h.state.Compiled)
	if err != nil {
		return err
	}
	h.serve(people, identity.Callers)
	h.erasers = append(h.erasers, purge.Eraser{What: "sessions, tokens, links, passwords and PINs", Erase: people.Purge})
	h.loops = append(h.loops, people.Run)
	return nil
}
