package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/voice"
)

func (h *Home) wireVoice(ctx context.Context, _ Options) error {
	service, err := voice.New(ctx, h.db)
	if err != nil {
		return err
	}
	h.account.Recorded = service.Revision
	h.serve(service, voice.Callers)
	return nil
}
