package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/memory"
)

// wireMemory comes before whatever records facts.
func (h *Home) wireMemory(ctx context.Context, _ Options) (err error) {
	h.memory, err = memory.New(ctx, h.db)
	return err
}
