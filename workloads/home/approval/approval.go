// Package approval shows what waits for an adult's tap, takes the tap, and tells the room what came of it.
package approval

import (
	"context"
	"log/slog"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	approvalv1 "nova.home.arpa/nova/api/proto/nova/approval/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/gate"
)

// Callers says who may use the service. Whatever hears or interprets words is not among them.
var Callers = rpc.Callers{
	approvalv1.ApprovalService_ListApprovals_FullMethodName: {pki.Dashboard},
	approvalv1.ApprovalService_Watch_FullMethodName:         {pki.Dashboard},
	approvalv1.ApprovalService_Approve_FullMethodName:       {pki.Dashboard},
	approvalv1.ApprovalService_Decline_FullMethodName:       {pki.Dashboard},
}

// Service implements ApprovalService.
type Service struct {
	approvalv1.UnimplementedApprovalServiceServer
	Gate  *gate.Gate
	House *latest.Value[*house.House]
	// Proposals are told to owners on the same stream.
	Proposals *latest.Value[[]string]
	Announce  func(context.Context, *announcementv1.AnnounceRequest) (*announcementv1.AnnounceResponse, error)
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { approvalv1.RegisterApprovalServiceServer(server, s) }

// ListApprovals implements ApprovalService.
func (s *Service) ListApprovals(ctx context.Context, _ *approvalv1.ListApprovalsRequest) (*approvalv1.ListApprovalsResponse, error) {
	return &approvalv1.ListApprovalsResponse{Approvals: s.shown(ctx, s.Gate.Waiting.Now())}, nil
}

// Watch implements ApprovalService.
func (s *Service) Watch(_ *approvalv1.WatchRequest, stream approvalv1.ApprovalService_WatchServer) error {
	for ctx := stream.Context(); ; {
		waiting, asked := s.Gate.Waiting.Get()
		var proposals []string
		var proposed <-chan struct{}
		if rpc.May(ctx, accessv1.Right_RIGHT_ADMINISTER) {
			proposals, proposed = s.Proposals.Get()
		}
		if err := stream.Send(&approvalv1.WatchResponse{Approvals: s.shown(ctx, waiting), Proposals: proposals}); err != nil {
			return err
		}
		select {
		case <-asked:
		case <-proposed:
		case <-ctx.Done():
			return nil
		}
	}
}

// shown names those who asked only to a visitor who may see the activity.
func (s *Service) shown(ctx context.Context, waiting []*approvalv1.Approval) (shown []*approvalv1.Approval) {
	for _, approval := range waiting {
		approval = proto.CloneOf(approval)
		person := rpc.PersonIn(approval.GetAskedBy())
		// What a program typed must not pass for its person's own request.
		if strings.Contains(approval.GetAskedBy(), " with token ") {
			approval.Channel = housev1.Channel_CHANNEL_AGENT
		}
		approval.AskedBy = ""
		if compiled := s.Gate.Compiled.Now(); compiled != nil && rpc.May(ctx, accessv1.Right_RIGHT_ACTIVITY) {
			approval.AskedBy = compiled.PersonName(person)
		}
		shown = append(shown, approval)
	}
	return shown
}

// Approve implements ApprovalService.
func (s *Service) Approve(ctx context.Context, request *approvalv1.ApproveRequest) (*approvalv1.ApproveResponse, error) {
	if rpc.Visitor(ctx).GetToken() != "" {
		return nil, status.Error(codes.PermissionDenied, "a token cannot approve; an adult taps on a panel or a phone")
	}
	asked, response, err := s.Gate.Approve(ctx, request.GetId(), rpc.Person(ctx))
	if err != nil {
		return nil, err
	}
	s.tell(ctx, asked, tell(s.House.Now(), response.GetOutcomes()))
	return &approvalv1.ApproveResponse{Outcomes: response.GetOutcomes()}, nil
}

// Decline implements ApprovalService.
func (s *Service) Decline(ctx context.Context, request *approvalv1.DeclineRequest) (*approvalv1.DeclineResponse, error) {
	asked, err := s.Gate.Decline(request.GetId())
	if err != nil {
		return nil, err
	}
	s.tell(ctx, asked, "That wasn't approved.")
	return &approvalv1.DeclineResponse{}, nil
}

// tell answers where the words were spoken. A phone that was in no zone must not set the whole house talking.
func (s *Service) tell(ctx context.Context, asked *housev1.ExecuteRequest, text string) {
	if _, signedIn := rpc.CutVoice(asked.GetPrincipal()); asked.GetChannel() != housev1.Channel_CHANNEL_VOICE || asked.GetZone() == "" && signedIn != "" {
		return
	}
	if _, err := s.Announce(context.WithoutCancel(ctx), &announcementv1.AnnounceRequest{Zone: asked.GetZone(), Text: text}); err != nil {
		slog.Warn("what came of an approval could not be announced", "error", err)
	}
}
