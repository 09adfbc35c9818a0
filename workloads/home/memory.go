package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/memory"
	"nova.home.arpa/nova/workloads/home/purge"
)

// wireMemory comes after the search index, and before whatever records facts.
func (h *Home) wireMemory(ctx context.Context, _ Options) (err error) {
	if h.memory, err = memory.New(ctx, h.db, memory.Deps{Index: h.index, Compiled: &h.state.Compiled, House: &h.state.House}); err != nil {
		return err
	}
	h.serve(h.memory, memory.Callers)
	h.loops = append(h.loops, h.memory.Run)
	h.erasers = append(h.erasers, purge.Eraser{What: "memories that were theirs or name them", Erase: h.memory.Purge})
	return nil
}
