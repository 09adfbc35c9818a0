// Package lookup decides whether a question may leave the house, and has it searched for once.
package lookup

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	lookupv1 "nova.home.arpa/nova/api/proto/nova/lookup/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

// Callers says who may use the service.
var Callers = rpc.Callers{lookupv1.LookupService_LookUp_FullMethodName: {pki.Turn}}

// Service implements LookupService. It stores no question.
type Service struct {
	lookupv1.UnimplementedLookupServiceServer
	Compiled *latest.Value[*config.Compiled]
	House    *latest.Value[*house.House]
	// Search is nil where the outside workload does not run.
	Search outsidev1.SearchServiceClient

	trouble latest.Value[string]
	mu      sync.Mutex
	// made holds the times of the last hour's lookups.
	made []time.Time
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { lookupv1.RegisterLookupServiceServer(server, s) }

// settings is nil while the lookup is off.
func (s *Service) settings(compiled *config.Compiled) *v1.OutsideSettings {
	if compiled == nil || s.Search == nil {
		return nil
	}
	if outside := compiled.Spec.Household.Spec.Outside; outside.SearchServer() != nil && outside.Lookup != nil {
		return outside
	}
	return nil
}

// LookUp implements LookupService.
func (s *Service) LookUp(ctx context.Context, request *lookupv1.LookUpRequest) (*lookupv1.LookUpResponse, error) {
	compiled := s.Compiled.Now()
	outside := s.settings(compiled)
	switch {
	case outside == nil:
		return &lookupv1.LookUpResponse{Refusal: lookupv1.Refusal_REFUSAL_OFF}, nil
	case !outside.Lookup.Askers.Include(compiled.AskerRole(request.GetAsker())):
		return &lookupv1.LookUpResponse{Refusal: lookupv1.Refusal_REFUSAL_ASKER}, nil
	case private(request.GetQuestion(), compiled, s.House.Now()):
		return &lookupv1.LookUpResponse{Refusal: lookupv1.Refusal_REFUSAL_PRIVATE}, nil
	case !s.spend(int(outside.Lookup.PerHour)):
		return &lookupv1.LookUpResponse{Refusal: lookupv1.Refusal_REFUSAL_TOO_MANY}, nil
	}
	response, err := s.Search.Search(ctx, &outsidev1.SearchRequest{
		Url: outside.Search.URL, Language: outside.Search.Language, AllowedAddresses: outside.AllowedAddresses,
		Query: request.GetQuestion(), Strict: !v1.AskersAdults.Include(compiled.AskerRole(request.GetAsker())),
	})
	if err != nil {
		if ctx.Err() == nil {
			slog.Warn("a web lookup failed", "error", err)
			s.trouble.Set(status.Convert(err).Message())
		}
		return nil, status.Error(codes.Aborted, status.Convert(err).Message())
	}
	s.trouble.Set("")
	return &lookupv1.LookUpResponse{Results: response.GetResults()}, nil
}

func (s *Service) spend(perHour int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.made = slices.DeleteFunc(s.made, func(at time.Time) bool { return time.Since(at) >= time.Hour }); len(s.made) >= perHour {
		return false
	}
	s.made = append(s.made, time.Now())
	return true
}

// Loss says why the last lookup failed, if it did.
func (s *Service) Loss() string {
	if trouble := s.trouble.Now(); trouble != "" && s.settings(s.Compiled.Now()) != nil {
		return "The last web lookup failed: " + trouble + "."
	}
	return ""
}
