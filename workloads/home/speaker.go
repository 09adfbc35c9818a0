package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/purge"
	"nova.home.arpa/nova/workloads/home/speaker"
)

func (h *Home) wireSpeaker(ctx context.Context, _ Options) error {
	speakers, err := speaker.New(ctx, h.db, &h.state.Compiled)
	if err != nil {
		return err
	}
	h.serve(speakers, speaker.Callers)
	h.loops = append(h.loops, speakers.Run)
	h.erasers = append(h.erasers, purge.Eraser{What: "voice profiles", Erase: speakers.Purge})
	return nil
}
