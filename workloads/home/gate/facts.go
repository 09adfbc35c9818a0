package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/authority"
	"nova.home.arpa/nova/workloads/home/config"
)

// askerOf finds the person behind a request, and their terms as the manifests stand now. The
// principal is whoever is signed in, if anyone is, with the voice that was recognised, if one was.
func (g *Gate) askerOf(request *housev1.ExecuteRequest) authority.Asker {
	principal := request.GetPrincipal()
	if channel := request.GetChannel(); channel == housev1.Channel_CHANNEL_ROUTINE || channel == housev1.Channel_CHANNEL_CLIMATE {
		principal = request.GetStarter().GetPrincipal()
	}
	asker := authority.Asker{At: time.Now(), Assurance: request.GetAssurance(), Spoke: request.GetStarter().GetSpoke(), Name: rpc.PersonIn(principal)}
	asker.OutsideText = request.GetOutsideText()
	compiled := g.Compiled.Now()
	if compiled == nil {
		return asker
	}
	asker.At = asker.At.In(compiled.Location)
	if voice, _ := rpc.CutVoice(principal); voice.Person != asker.Name {
		if asker.Voice = voice.Person; voice.Person != rpc.Owner {
			asker.VoiceLimits = compiled.Spec.Person(voice.Person).Limits
		}
	}
	if asker.Name != rpc.Owner {
		person := compiled.Spec.Person(asker.Name)
		asker.Limits, asker.Grants = person.Limits, person.Grants
		if person.Until != nil {
			asker.Until = person.Until.Time
		}
	}
	return asker
}

// countUses fills in how often the asker's grants were used. Until release is called no other
// request reads the counts, so that two cannot share a last use.
func (g *Gate) countUses(ctx context.Context, asker *authority.Asker) (release func()) {
	if len(asker.Grants) == 0 {
		return func() {}
	}
	g.counting.Lock()
	var err error
	if asker.Used, err = g.journal.Uses(ctx, asker.Name); err != nil {
		slog.Error("grants with a number of uses allow nothing for now", "error", err)
	}
	return g.counting.Unlock
}

// actOf gathers what the rules ask about one outcome. A group's own risk binds as well as its member's.
func (h *hearing) actOf(outcome *housev1.Outcome, reached target) authority.Act {
	name, value := outcome.GetCapability(), outcome.GetWanted()
	act := authority.Act{
		Device: outcome.GetDevice(), Capability: name,
		Routine:     reached.device.GetKind() == config.RoutineKind && name == house.Activate,
		Unexposed:   reached.device != nil && !reached.named.GetSpoken(),
		Sensitive:   house.NeedsTap(house.Capability(reached.device, name), value) || house.NeedsTap(house.Capability(reached.named, name), value),
		SwitchesOff: house.SwitchesOff(name, value),
		WrongWay:    cmp.Or(house.WrongWay(reached.device, name, value), house.WrongWay(reached.named, name, value)),
	}
	if reached.named != reached.device {
		act.Through = reached.named.GetId()
	}
	members, complete := h.house.Members(reached.device)
	// A group that none of its members can stand in for is sent whole, and Home Assistant translates
	// for each: to a garage, "on" means open.
	if reached.device.GetKind() != house.KindScene && house.Capability(reached.device, name) != nil {
		for _, member := range members {
			act.Sensitive = act.Sensitive || slices.ContainsFunc(member.GetCapabilities(), (*housev1.Capability).GetSensitive)
			act.WrongWay = cmp.Or(act.WrongWay, house.WrongWay(member, name, value))
		}
	}
	act.SecuresLater = h.delayed && !act.Sensitive && house.Capability(reached.device, name).GetSensitive()
	if act.Sensitive || h.asker.OutsideText {
		act.ApprovedBy = h.approver(outcome)
	}
	if complete && (h.asker.Limits != nil || h.asker.VoiceLimits != nil || len(h.asker.Grants) > 0) {
		if len(members) == 0 && reached.device.GetKind() != house.KindScene {
			members = append(members, reached.device)
		}
		for _, member := range members {
			var place []string
			for zone := range h.house.Lineage(member.GetZone()) {
				place = append(place, zone.GetId())
			}
			act.Places = append(act.Places, place)
		}
	}
	return act
}

// grounds is what the journal keeps so that the decisions can be replayed.
func (h *hearing) grounds(outcomes []*housev1.Outcome) []byte {
	grounds := authority.Grounds{Asker: h.asker}
	for _, outcome := range outcomes {
		grounds.Cases = append(grounds.Cases, h.cases[outcome])
	}
	encoded, err := json.Marshal(grounds)
	if err != nil {
		slog.Error("a decision is journalled without its grounds", "error", err)
	}
	return encoded
}
