package home

import (
	"context"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/workloads/home/document"
	"nova.home.arpa/nova/workloads/home/purge"
)

func (h *Home) wireDocument(ctx context.Context, options Options) error {
	deps := document.Deps{Index: h.index, Compiled: &h.state.Compiled, InCluster: options.ManifestsDir == ""}
	if options.Outside != nil {
		deps.Extractor = outsidev1.NewExtractServiceClient(options.Outside)
	}
	documents, err := document.New(ctx, h.db, deps)
	if err != nil {
		return err
	}
	h.serve(documents, document.Callers)
	h.loops = append(h.loops, documents.Run)
	h.account.Losses = append(h.account.Losses, documents.Loss)
	h.erasers = append(h.erasers, purge.Eraser{What: "documents", Erase: documents.Purge})
	return nil
}
