package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/purge"
	"nova.home.arpa/nova/workloads/home/voice"
)

func (h *Home) wireVoice(ctx context.Context, options Options) error {
	service, err := voice.New(ctx, h.db)
	if err != nil {
		return err
	}
	h.erasers = append(h.erasers, purge.Eraser{What: "recorded voices that they added, which lose the name and stay", Erase: service.Purge})
	h.account.Recorded = service.Revision
	h.serve(service, voice.Callers)
	h.wireTrained(service, options)
	return nil
}
