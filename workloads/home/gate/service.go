package gate

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/journal"
)

const (
	defaultChanges = 20
	maxChanges     = 200
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	housev1.HouseService_GetHouse_FullMethodName:    {pki.Turn, pki.Dashboard, pki.CLI},
	housev1.HouseService_Watch_FullMethodName:       {pki.Turn, pki.Dashboard, pki.CLI},
	housev1.HouseService_Execute_FullMethodName:     {pki.Turn, pki.Dashboard, pki.CLI},
	housev1.HouseService_ListChanges_FullMethodName: {pki.Turn, pki.Dashboard, pki.CLI},
}

// Service is the house as other workloads see it.
type Service struct {
	housev1.UnimplementedHouseServiceServer
	Gate    *Gate
	Journal *journal.Journal
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { housev1.RegisterHouseServiceServer(server, s) }

// GetHouse implements HouseService.
func (s *Service) GetHouse(context.Context, *housev1.GetHouseRequest) (*housev1.GetHouseResponse, error) {
	now := s.Gate.house.Now()
	return &housev1.GetHouseResponse{Zones: now.Zones(), Devices: now.Devices(), Link: now.Link()}, nil
}

// Watch implements HouseService. It keeps no queue: each message is the difference between the
// house that the caller last got and the house now.
func (s *Service) Watch(_ *housev1.WatchRequest, stream housev1.HouseService_WatchServer) error {
	var sent *house.House
	for now := range s.Gate.house.All(stream.Context()) {
		if err := stream.Send(now.Since(sent)); err != nil {
			return err
		}
		sent = now
	}
	return nil
}

// Execute implements HouseService.
func (s *Service) Execute(ctx context.Context, request *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error) {
	request.Starter, request.OutsideText = nil, request.GetOutsideText() || rpc.HasOutsideText(ctx)
	switch caller, person := rpc.Caller(ctx).Role, rpc.Person(ctx); {
	case caller == pki.Turn:
		request.Assurance = housev1.Assurance_ASSURANCE_HEARD
		if request.GetChannel() != housev1.Channel_CHANNEL_CHAT {
			request.Channel = housev1.Channel_CHANNEL_VOICE
		}
	case person == "":
		return nil, status.Error(codes.Unauthenticated, "sign in to change the house")
	case request.GetChannel() == housev1.Channel_CHANNEL_AGENT && rpc.Visitor(ctx).GetToken() != "":
		request.Principal, request.Assurance = person, housev1.Assurance_ASSURANCE_TOUCHED
	default:
		request.Principal, request.Channel = person, housev1.Channel_CHANNEL_PANEL
		request.Assurance = AssuranceOf(rpc.Visitor(ctx).GetRights(), request.GetAssurance())
		// Nobody saw a program confirm, and a grant must not give its token a right that was withheld.
		if request.GetAssurance() == housev1.Assurance_ASSURANCE_CONFIRMED && rpc.Visitor(ctx).GetToken() != "" {
			request.Assurance = housev1.Assurance_ASSURANCE_TOUCHED
		}
		if caller == pki.CLI {
			request.Channel = housev1.Channel_CHANNEL_CLI
		}
	}
	return s.Gate.Execute(ctx, request)
}

// AssuranceOf lets a visitor ask for less than their rights give, and never for more.
func AssuranceOf(rights []accessv1.Right, asked housev1.Assurance) housev1.Assurance {
	switch asked {
	case housev1.Assurance_ASSURANCE_UNSPECIFIED, housev1.Assurance_ASSURANCE_TAPPED:
		if slices.Contains(rights, accessv1.Right_RIGHT_SENSITIVE) {
			return housev1.Assurance_ASSURANCE_TAPPED
		}
		return housev1.Assurance_ASSURANCE_CONFIRMED
	case housev1.Assurance_ASSURANCE_TOUCHED, housev1.Assurance_ASSURANCE_CONFIRMED:
		return asked
	default:
		return housev1.Assurance_ASSURANCE_HEARD
	}
}

// ListChanges implements HouseService.
func (s *Service) ListChanges(ctx context.Context, request *housev1.ListChangesRequest) (*housev1.ListChangesResponse, error) {
	changes, err := s.Journal.Changes(ctx, request.GetDevice(), int(min(cmp.Or(request.GetLimit(), defaultChanges), maxChanges)))
	return &housev1.ListChangesResponse{Changes: changes}, err
}
