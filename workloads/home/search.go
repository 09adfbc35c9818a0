package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/search"
)

// wireSearch comes before every feature that puts passages in the index.
func (h *Home) wireSearch(ctx context.Context, options Options) (err error) {
	if h.index, err = search.Open(ctx, h.db); err != nil {
		return err
	}
	engines := &search.Engines{Credentials: options.Credentials, SecretsDir: options.SecretsDir}
	h.serve(&search.Service{Index: h.index, Compiled: &h.state.Compiled}, search.Callers)
	h.loops = append(h.loops,
		func(ctx context.Context) error { return engines.Follow(ctx, &h.state.Compiled) },
		func(ctx context.Context) error { return h.index.Run(ctx, &engines.Current) })
	return nil
}
