// Package audit verifies the journal, and replays its decisions.
package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	auditv1 "nova.home.arpa/nova/api/proto/nova/audit/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/authority"
	"nova.home.arpa/nova/workloads/home/journal"
)

const (
	defaultRequests = 20
	maxRequests     = 200
)

var headForm = regexp.MustCompile(`^([1-9][0-9]{0,17}:[0-9a-f]{64})?$`)

// Callers says who may use the service.
var Callers = rpc.Callers{
	auditv1.AuditService_Verify_FullMethodName: {pki.CLI},
	auditv1.AuditService_Replay_FullMethodName: {pki.CLI},
}

// Service implements AuditService.
type Service struct {
	auditv1.UnimplementedAuditServiceServer
	Journal *journal.Journal
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { auditv1.RegisterAuditServiceServer(server, s) }

// Verify implements AuditService.
func (s *Service) Verify(ctx context.Context, request *auditv1.VerifyRequest) (*auditv1.VerifyResponse, error) {
	head := strings.ToLower(strings.TrimSpace(request.GetHead()))
	if !headForm.MatchString(head) {
		return nil, status.Error(codes.InvalidArgument, "give the head as it was printed: a number, a colon and 64 hexadecimal digits")
	}
	return s.Journal.Verify(ctx, head)
}

// Replay implements AuditService.
func (s *Service) Replay(ctx context.Context, request *auditv1.ReplayRequest) (*auditv1.ReplayResponse, error) {
	limit := min(cmp.Or(request.GetLimit(), defaultRequests), maxRequests)
	entries, err := s.Journal.Requests(ctx, request.GetDevice(), time.UnixMicro(math.MaxInt64), int(limit))
	if err != nil {
		return nil, err
	}
	response := &auditv1.ReplayResponse{}
	for _, entry := range entries {
		replayed, err := replay(entry, request.GetDevice())
		if err != nil {
			return nil, err
		}
		response.Requests = append(response.Requests, replayed)
	}
	return response, nil
}

func replay(entry journal.Entry, device string) (*auditv1.Replayed, error) {
	request := entry.Request
	replayed := &auditv1.Replayed{
		RequestId: request.GetRequestId(), At: entry.Response.GetAuthorizedAt(), Principal: request.GetPrincipal(),
		Channel: request.GetChannel(), Assurance: request.GetAssurance(), Zone: request.GetZone(),
	}
	var grounds authority.Grounds
	if len(entry.Grounds) > 0 {
		if err := json.Unmarshal(entry.Grounds, &grounds); err != nil {
			return nil, fmt.Errorf("read the grounds of request %q; nova journal verify may say why: %w", request.GetRequestId(), err)
		}
	}
	for i, outcome := range entry.Response.GetOutcomes() {
		if device != "" && outcome.GetDevice() != device {
			continue
		}
		decision := &auditv1.Decision{Outcome: outcome}
		if i < len(grounds.Cases) && grounds.Cases[i] != nil {
			ruling := authority.Decide(grounds.Asker, grounds.Cases[i].Act)
			if decision.Ruling = ruling.String(); ruling != grounds.Cases[i].Ruling {
				decision.Was = grounds.Cases[i].Ruling.String()
			}
		}
		replayed.Decisions = append(replayed.Decisions, decision)
	}
	return replayed, nil
}
