package task

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// tapWindow is how long a sensitive call waits.
const tapWindow = 24 * time.Hour

func (r *record) lapsesAt() time.Time { return r.last().GetCreatedAt().AsTime().Add(tapWindow) }

// waiting lists the tasks whose last call can still be approved.
func (s *Service) waiting(ctx context.Context) ([]*record, error) {
	open, err := s.find(ctx, `open`)
	return slices.DeleteFunc(open, func(r *record) bool {
		return r.GetState() != taskv1.State_STATE_WAITING || !time.Now().Before(r.lapsesAt())
	}), err
}

// byHand refuses a token, whose holder may be a program.
func byHand(ctx context.Context) error {
	if rpc.Visitor(ctx).GetToken() != "" {
		return status.Error(codes.PermissionDenied, "a token cannot see or answer a waiting call; an adult taps on a panel or a phone")
	}
	return nil
}

// ListWaitingCalls implements TaskService.
func (s *Service) ListWaitingCalls(ctx context.Context, _ *taskv1.ListWaitingCallsRequest) (*taskv1.ListWaitingCallsResponse, error) {
	if err := byHand(ctx); err != nil {
		return nil, err
	}
	waiting, err := s.waiting(ctx)
	response := &taskv1.ListWaitingCallsResponse{}
	for _, r := range slices.Backward(waiting) {
		call := &taskv1.WaitingCall{Call: r.last(), ExpiresAt: timestamppb.New(r.lapsesAt())}
		if compiled := s.deps.Compiled.Now(); compiled != nil {
			call.AskedBy = compiled.PersonName(r.person)
		}
		response.Calls = append(response.Calls, call)
	}
	return response, err
}

// ApproveCall implements TaskService.
func (s *Service) ApproveCall(ctx context.Context, request *taskv1.ApproveCallRequest) (*taskv1.ApproveCallResponse, error) {
	return &taskv1.ApproveCallResponse{}, s.answer(ctx, request.GetId(), func(r *record) { r.allow(rpc.Person(ctx)) })
}

func (r *record) allow(adult string) {
	r.State, r.untold = taskv1.State_STATE_RUNNING, false
	r.last().State, r.last().ApprovedBy = taskv1.CallState_CALL_STATE_ALLOWED, adult
}

// DeclineCall implements TaskService.
func (s *Service) DeclineCall(ctx context.Context, request *taskv1.DeclineCallRequest) (*taskv1.DeclineCallResponse, error) {
	return &taskv1.DeclineCallResponse{}, s.answer(ctx, request.GetId(), func(r *record) {
		r.end(taskv1.State_STATE_FAILED, "An adult declined its use of "+r.last().GetTool()+".")
		r.untold = r.person != rpc.Visitor(ctx).GetPerson()
	})
}

func (s *Service) answer(ctx context.Context, callID string, change func(*record)) error {
	if err := byHand(ctx); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting, err := s.waiting(ctx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(waiting, func(r *record) bool { return r.last().GetId() == callID })
	if at < 0 {
		return status.Error(codes.NotFound, "that call no longer waits: it was answered, its task ended, or its time ran out")
	}
	change(waiting[at])
	return s.save(ctx, waiting[at])
}
