package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/search"
)

var errStarting = status.Error(codes.Unavailable, "home is waiting for the household's manifests")

// standing is how far someone's teaching is believed.
type standing int

const (
	// guest teaches nothing.
	guest standing = iota
	// stranger may be anyone, so what they teach waits for an adult.
	stranger
	// junior changes only what is their own, or what they or nobody known taught.
	junior
	// trusted changes whatever is the household's.
	trusted
)

// viewer is whoever is behind a call.
type viewer struct {
	// own is the Person whose own memories they reach, and by the one who is credited with what they teach.
	own, by string
	// outsider sees nothing of the household's, and overseer also its warnings, gaps and what waits.
	outsider, overseer bool
	standing           standing
	origin             memoryv1.Origin
	token              string
}

func roleOf(compiled *config.Compiled, person string) v1.Role {
	spec := compiled.Spec.Person(person)
	switch {
	case person == rpc.Owner:
		return v1.RoleOwner
	case spec.Until != nil && !spec.Until.After(time.Now()):
		return v1.RoleGuest
	}
	return cmp.Or(spec.Role, v1.RoleGuest)
}

func standingOf(role v1.Role) standing {
	return map[v1.Role]standing{v1.RoleOwner: trusted, v1.RoleAdult: trusted, v1.RoleChild: junior}[role]
}

func hasGuest(compiled *config.Compiled) bool {
	return slices.ContainsFunc(compiled.Spec.People, func(p v1.Person) bool {
		return roleOf(compiled, p.Name) == v1.RoleGuest && (p.Spec.Until == nil || p.Spec.Until.After(time.Now()))
	})
}

// visitor is whoever is signed in behind a route. To change anything they must be known.
func (s *Service) visitor(ctx context.Context, changing bool) (viewer, error) {
	compiled, visitor := s.deps.Compiled.Now(), rpc.Visitor(ctx)
	if compiled == nil {
		return viewer{}, errStarting
	}
	v := viewer{by: visitor.GetPerson(), token: visitor.GetToken(), origin: memoryv1.Origin_ORIGIN_ENTERED, overseer: rpc.May(ctx, accessv1.Right_RIGHT_ACTIVITY)}
	owners := search.OwnersFor(ctx, compiled)
	switch {
	case !slices.Contains(owners, search.Household):
		return v, status.Error(codes.PermissionDenied, "the household's memory is not open to guests")
	case changing && v.by == "":
		return v, status.Error(codes.PermissionDenied, "on a wall panel this needs an adult's PIN")
	case v.token != "":
		v.origin = memoryv1.Origin_ORIGIN_AGENT
	case slices.Contains(owners, v.by):
		v.own = v.by
	}
	if v.standing = junior; rpc.May(ctx, accessv1.Right_RIGHT_CONFIGURE) {
		v.standing = trusted
	}
	return v, nil
}

// teller is whoever is behind some words.
func (s *Service) teller(teller *memoryv1.Teller) (viewer, error) {
	compiled := s.deps.Compiled.Now()
	if compiled == nil {
		return viewer{}, errStarting
	}
	voice, session := rpc.CutVoice(teller.GetPrincipal())
	signedIn := rpc.PersonIn(session)
	v := viewer{by: cmp.Or(voice.Person, signedIn), origin: memoryv1.Origin_ORIGIN_TOLD}
	if v.by == "" {
		// Where no voice is known, whoever calls Nova is taken to live there, until there is a guest.
		if v.standing = trusted; teller.GetVoicesKnown() || hasGuest(compiled) {
			v.standing = stranger
		}
		return v, nil
	}
	v.standing = standingOf(roleOf(compiled, v.by))
	if signedIn != "" {
		// A voice only narrows what a sign-in may do.
		v.standing = min(v.standing, standingOf(roleOf(compiled, signedIn)))
		v.outsider = roleOf(compiled, signedIn) == v1.RoleGuest
	}
	_, v.token, _ = strings.Cut(session, " with token ")
	switch recognised := voice.Person != "" && !voice.Presumed; {
	case v.token != "":
		v.origin, v.standing = memoryv1.Origin_ORIGIN_AGENT, min(v.standing, junior)
	case signedIn != "" && signedIn != v.by:
	case recognised, rpc.IsOwnDevice(session):
		v.own = v.by
	}
	return v, nil
}

// owners lists whose memories the viewer reaches.
func (v viewer) owners() (all []string) {
	if !v.outsider {
		all = append(all, search.Household)
	}
	if v.own != "" {
		all = append(all, v.own)
	}
	return all
}

func (v viewer) sees(e entry) bool {
	return slices.Contains(v.owners(), e.GetPerson()) && (e.GetPerson() != "" || v.overseer || !e.noticed() && !e.GetWaiting())
}

// seen is sees as a condition, with its arguments.
func (v viewer) seen() (string, []any) {
	return `(person = ? AND person != '' OR person = '' AND ? AND (? OR NOT waiting AND kind NOT IN (?, ?)))`, []any{v.own, !v.outsider, v.overseer, kindWarning, kindGap}
}

// mayChange returns a refusal that can be spoken.
func (v viewer) mayChange(e entry) error {
	agents := e.GetProvenance().GetOrigin() == memoryv1.Origin_ORIGIN_AGENT
	switch {
	case v.standing == guest:
		return errGuest
	case v.standing == stranger:
		return status.Error(codes.FailedPrecondition, "I can't tell who you are; an adult can do that in the workspace, under Memory")
	case v.standing == trusted, e.GetPerson() != "":
		return nil
	case v.token != "" && (!agents || e.by() != v.by):
		return status.Error(codes.FailedPrecondition, "that would change what someone else taught me, for which a token needs the right to configure and the memory's own route")
	case e.by() != v.by && e.GetProvenance().GetOrigin() != memoryv1.Origin_ORIGIN_TOLD || e.by() != v.by && e.by() != "":
		return status.Error(codes.FailedPrecondition, "someone else taught me that, so only an adult can change it")
	}
	return nil
}

var errGuest = status.Error(codes.FailedPrecondition, "I only learn from people who live here")
