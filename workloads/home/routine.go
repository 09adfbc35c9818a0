package home

import (
	"context"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/workloads/home/gate"
	"nova.home.arpa/nova/workloads/home/purge"
	"nova.home.arpa/nova/workloads/home/routine"
	"nova.home.arpa/nova/workloads/home/routine/lighting"
)

func (h *Home) wireRoutine(ctx context.Context, _ Options) error {
	lamps, err := lighting.New(ctx, h.db, lighting.Deps{House: &h.state.House, Compiled: &h.state.Compiled, Execute: h.gate.Execute, Journal: h.journal})
	if err != nil {
		return err
	}
	var routines *routine.Service
	publish := h.link.Own("routine", func(ctx context.Context, action *housev1.Action) error {
		return routines.Handle(ctx, gate.RequestOf(ctx), action)
	})
	routines, err = routine.New(ctx, h.db, routine.Deps{
		House: &h.state.House, Compiled: &h.state.Compiled, Execute: h.gate.Execute,
		Announce: h.announcements.Announce, Send: h.send, AddMood: h.presence.AddMood, Publish: publish, Lamps: lamps.Lamps, Restored: h.restored,
	})
	if err != nil {
		return err
	}
	h.account.Judges = append(h.account.Judges, routines.Judge)
	h.serve(routines, routine.Callers)
	h.erasers = append(h.erasers, purge.Eraser{What: "records of their whereabouts and of routines that they started", Erase: routines.Purge})
	h.loops = append(h.loops, routines.Run, lamps.Run)
	return nil
}
