package mute

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	longest = 30 * 24 * time.Hour
	// confirmLimit is how long the satellites have to confirm a mute before it is answered as it stands.
	confirmLimit = 2 * time.Second
)

// Callers says who may use the service. Whatever is said or typed comes through turn, which may not unmute.
var Callers = rpc.Callers{
	mutev1.MuteService_ListMutes_FullMethodName: {pki.Turn, pki.Dashboard, pki.CLI},
	mutev1.MuteService_Mute_FullMethodName:      {pki.Turn, pki.Dashboard, pki.CLI},
	mutev1.MuteService_Unmute_FullMethodName:    {pki.Dashboard, pki.CLI},
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { mutev1.RegisterMuteServiceServer(server, s) }

func (s *Service) compiled() (*config.Compiled, error) {
	if compiled := s.deps.Compiled.Now(); compiled != nil {
		return compiled, nil
	}
	return nil, status.Error(codes.Unavailable, "home is waiting for the household's manifests")
}

// ListMutes implements MuteService.
func (s *Service) ListMutes(ctx context.Context, _ *mutev1.ListMutesRequest) (*mutev1.ListMutesResponse, error) {
	compiled, err := s.compiled()
	if err != nil {
		return nil, err
	}
	report, _ := s.deps.Report()
	response, all := &mutev1.ListMutesResponse{}, s.current(compiled)
	for _, zone := range all.zones() {
		described, _ := all[zone].describe(zone, s.deps.House.Now().Layout, compiled.Spec, report.GetSources())
		if rpc.May(ctx, accessv1.Right_RIGHT_ACTIVITY) {
			described.By = all[zone].By
		}
		response.Mutes = append(response.Mutes, described)
	}
	return response, nil
}

// Mute implements MuteService.
func (s *Service) Mute(ctx context.Context, request *mutev1.MuteRequest) (*mutev1.MuteResponse, error) {
	compiled, zone, until, err := s.admit(request.GetZone(), request.GetDuration())
	if err != nil {
		return nil, err
	}
	by := rpc.Person(ctx)
	if rpc.Caller(ctx).Role == pki.Turn {
		by = cmp.Or(request.GetPrincipal(), "a voice")
	}
	m, err := s.lengthen(ctx, compiled, zone, until, by)
	if err != nil {
		return nil, status.Errorf(codes.FailedPrecondition, "the mute holds for now, but a restart would end it, since it cannot be stored: %v", err)
	}
	patience, cancel := context.WithTimeout(ctx, confirmLimit)
	defer cancel()
	for {
		report, changed := s.deps.Report()
		described, settled := m.describe(zone, s.deps.House.Now().Layout, compiled.Spec, report.GetSources())
		if settled || patience.Err() != nil {
			return &mutev1.MuteResponse{Mute: described}, nil
		}
		select {
		case <-changed:
		case <-patience.Done():
		}
	}
}

// lengthen mutes even when that cannot be stored.
func (s *Service) lengthen(ctx context.Context, compiled *config.Compiled, zone string, until time.Time, by string) (mute, error) {
	s.editing.Lock()
	defer s.editing.Unlock()
	all := s.current(compiled)
	if m, muted := all[zone]; !muted || !m.Until.IsZero() && !m.outlasts(until) {
		m.Until, m.By = until, by
		all[zone] = m
		slog.Info("microphones are muted", "zone", zone, "until", until, "by", by)
	}
	all = all.inForce(time.Now(), s.deps.House.Now().Layout, compiled.Spec)
	s.mutes.Set(all)
	return all[zone], s.store(ctx, all)
}

// Unmute implements MuteService.
func (s *Service) Unmute(ctx context.Context, request *mutev1.UnmuteRequest) (*mutev1.UnmuteResponse, error) {
	if rpc.Visitor(ctx).GetToken() != "" {
		return nil, status.Error(codes.PermissionDenied, "no token may unmute; an adult must, signed in or with their PIN")
	}
	compiled, zone, until, err := s.admit(request.GetZone(), request.GetAfter())
	if err != nil {
		return nil, err
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	all := s.current(compiled)
	switch m, muted := all[zone]; {
	case !muted:
		return &mutev1.UnmuteResponse{}, s.refuseIfCovered(all, zone)
	case until.IsZero():
		delete(all, zone)
	case m.outlasts(until):
		m.Until, m.By = until, rpc.Person(ctx)
		all[zone] = m
	}
	if err := s.store(ctx, all); err != nil {
		return nil, status.Errorf(codes.FailedPrecondition, "the mute stays, since its end cannot be stored: %v", err)
	}
	s.mutes.Set(all)
	slog.Info("a mute is ended or shortened", "zone", zone, "after", request.GetAfter().AsDuration(), "by", rpc.Person(ctx))
	return &mutev1.UnmuteResponse{}, nil
}

// refuseIfCovered keeps someone from believing that they have unmuted a zone that an outer mute holds.
func (s *Service) refuseIfCovered(all mutes, zone string) error {
	layout := s.deps.House.Now().Layout
	for _, outer := range all.zones() {
		if covers(layout, outer, zone) {
			return status.Errorf(codes.FailedPrecondition, "that zone is muted as part of %s; unmute that", cmp.Or(layout.Zone(outer).GetName(), "the whole house"))
		}
	}
	return nil
}

// admit reads a request's zone, which may be one that was deleted while muted, and its length. Without
// a length, until is zero.
func (s *Service) admit(idOrName string, length *durationpb.Duration) (compiled *config.Compiled, zone string, until time.Time, err error) {
	if compiled, err = s.compiled(); err != nil {
		return nil, "", until, err
	}
	zone = idOrName
	if _, muted := s.mutes.Now()[zone]; !muted && zone != "" {
		if zone = s.deps.House.Now().FindZone(idOrName).GetId(); zone == "" {
			return nil, "", until, status.Errorf(codes.InvalidArgument, "there is no zone %q; nova discover lists them", idOrName)
		}
	}
	if length == nil {
		return compiled, zone, until, nil
	}
	if length.AsDuration() < time.Second || length.AsDuration() > longest {
		return nil, "", until, status.Error(codes.InvalidArgument, "a timed mute lasts from a second to 30 days")
	}
	return compiled, zone, time.Now().Add(length.AsDuration()).UTC(), nil
}
