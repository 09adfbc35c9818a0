package home

import (
	"context"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/workloads/home/webhook"
)

func (h *Home) wireWebhooks(ctx context.Context, options Options) error {
	deps := webhook.Deps{Log: h.events, Compiled: &h.state.Compiled}
	if options.Outside != nil {
		deps.Outside = outsidev1.NewHookServiceClient(options.Outside)
	}
	webhooks, err := webhook.New(ctx, h.db, deps)
	if err != nil {
		return err
	}
	h.serve(webhooks, webhook.Callers)
	h.account.Judges = append(h.account.Judges, webhooks.Judge)
	h.loops = append(h.loops, webhooks.Run)
	return nil
}
