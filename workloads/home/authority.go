package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/approval"
	"nova.home.arpa/nova/workloads/home/audit"
)

func (h *Home) wireAuthority(context.Context, Options) error {
	h.gate.Compiled = &h.state.Compiled
	h.presence.Approvals = &h.gate.Waiting
	h.serve(&approval.Service{Gate: h.gate, House: &h.state.House, Proposals: h.proposals, Announce: h.announcements.Announce}, approval.Callers)
	h.serve(&audit.Service{Journal: h.journal}, audit.Callers)
	h.loops = append(h.loops, h.gate.KeepApprovals)
	return nil
}
