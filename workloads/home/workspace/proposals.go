package workspace

import (
	"context"
	"crypto/rand"
	"log/slog"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// A proposal waits for proposalLife, and its outcome can be read for as long again.
	proposalLife = time.Hour
	mostWaiting  = 16
	mostKept     = 64
	longestWait  = 50 * time.Second

	waiting = workspacev1.ProposalState_PROPOSAL_STATE_WAITING
)

var (
	errNoProposal = status.Error(codes.NotFound, "there is no such proposal of yours; one ends when Nova restarts, so make the change again")
	errNotWaiting = status.Error(codes.NotFound, "that no longer waits: it was answered, or its time ran out")
	errOutdated   = status.Error(codes.Aborted, "the household has changed since this was asked for, so nothing was written; the agent can ask again")
)

// proposal is a token's change that awaits an owner's tap. Only memory holds it, so a restart ends it.
type proposal struct {
	shown *workspacev1.Proposal
	// asker and session are the token's principal and id.
	asker, session string
	// change names the versions that it was planned for. It is nil once the proposal has ended.
	change *resourcesv1.ApplyRequest
	ended  chan struct{}
}

func byToken(ctx context.Context) bool { return rpc.Visitor(ctx).GetToken() != "" }

func (p *proposal) askedBy(ctx context.Context) bool {
	return byToken(ctx) && p.asker == rpc.Person(ctx) && p.session == rpc.Visitor(ctx).GetSessionId()
}

func (p *proposal) visible(ctx context.Context) bool {
	return p.askedBy(ctx) || !byToken(ctx) && rpc.May(ctx, accessv1.Right_RIGHT_ADMINISTER)
}

// propose keeps a planned change for the owner. It needs mu.
func (s *Service) propose(ctx context.Context, change *resourcesv1.ApplyRequest, planned *workspacev1.Plan) (*workspacev1.Proposal, error) {
	s.review()
	at := slices.IndexFunc(s.proposals, func(p *proposal) bool {
		return p.change != nil && p.askedBy(ctx) && p.shown.GetPlan().GetDigest() == planned.GetDigest()
	})
	if at < 0 {
		if len(s.Waiting.Now()) >= mostWaiting {
			return nil, status.Errorf(codes.FailedPrecondition, "%d changes await the owner already; have some answered, or withdraw them", mostWaiting)
		}
		if len(s.proposals) >= mostKept {
			oldest := slices.IndexFunc(s.proposals, func(p *proposal) bool { return p.change == nil })
			s.proposals = slices.Delete(s.proposals, oldest, oldest+1)
		}
		visitor := rpc.Visitor(ctx)
		at, s.proposals = len(s.proposals), append(s.proposals, &proposal{
			asker: rpc.Person(ctx), session: visitor.GetSessionId(), change: change, ended: make(chan struct{}),
			shown: &workspacev1.Proposal{
				Id: rand.Text(), State: waiting, Token: visitor.GetToken(), Person: s.Live.Now().PersonName(visitor.GetPerson()),
				ExpiresAt: timestamppb.New(time.Now().Add(proposalLife)), Plan: planned,
			},
		})
		defer s.review()
	}
	brief := proto.CloneOf(s.proposals[at].shown)
	brief.Plan = nil
	return brief, nil
}

func (p *proposal) end(state workspacev1.ProposalState) {
	if p.change != nil {
		p.shown.State, p.change = state, nil
		close(p.ended)
	}
}

// review ends what has expired, and publishes the rest. It needs mu.
func (s *Service) review() {
	var ids []string
	s.proposals = slices.DeleteFunc(s.proposals, func(p *proposal) bool {
		overdue := time.Since(p.shown.GetExpiresAt().AsTime())
		if overdue >= 0 {
			p.end(workspacev1.ProposalState_PROPOSAL_STATE_EXPIRED)
		}
		if p.change != nil {
			ids = append(ids, p.shown.GetId())
		}
		return overdue >= proposalLife
	})
	if !slices.Equal(ids, s.Waiting.Now()) {
		s.Waiting.Set(ids)
	}
}

// Expire withdraws each proposal as its time runs out, until ctx ends.
func (s *Service) Expire(ctx context.Context) error {
	for ctx.Err() == nil {
		var due <-chan time.Time
		s.mu.Lock()
		s.review()
		ids, changed := s.Waiting.Get()
		if len(ids) > 0 {
			oldest := slices.IndexFunc(s.proposals, func(p *proposal) bool { return p.change != nil })
			due = time.After(time.Until(s.proposals[oldest].shown.GetExpiresAt().AsTime()))
		}
		s.mu.Unlock()
		select {
		case <-ctx.Done():
		case <-changed:
		case <-due:
		}
	}
	return nil
}

// find needs mu.
func (s *Service) find(ctx context.Context, id string) *proposal {
	s.review()
	if at := slices.IndexFunc(s.proposals, func(p *proposal) bool { return p.shown.GetId() == id && p.visible(ctx) }); at >= 0 {
		return s.proposals[at]
	}
	return nil
}

// ListProposals implements WorkspaceService.
func (s *Service) ListProposals(ctx context.Context, _ *workspacev1.ListProposalsRequest) (*workspacev1.ListProposalsResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.review()
	response := &workspacev1.ListProposalsResponse{}
	for _, p := range s.proposals {
		if p.change != nil && p.visible(ctx) {
			response.Proposals = append(response.Proposals, proto.CloneOf(p.shown))
		}
	}
	return response, nil
}

// GetProposal implements WorkspaceService.
func (s *Service) GetProposal(ctx context.Context, request *workspacev1.GetProposalRequest) (*workspacev1.GetProposalResponse, error) {
	s.mu.Lock()
	p := s.find(ctx, request.GetId())
	s.mu.Unlock()
	if p == nil {
		return nil, errNoProposal
	}
	select {
	case <-p.ended:
	case <-ctx.Done():
	case <-time.After(min(time.Duration(request.GetWaitSeconds())*time.Second, longestWait)):
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return &workspacev1.GetProposalResponse{Proposal: proto.CloneOf(p.shown)}, nil
}

// ApproveProposal implements WorkspaceService. One that fails for want of the manifests goes on waiting.
func (s *Service) ApproveProposal(ctx context.Context, request *workspacev1.ApproveProposalRequest) (*workspacev1.ApproveProposalResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.review()
	p := s.find(ctx, request.GetId())
	if p == nil || p.change == nil {
		return nil, errNotWaiting
	}
	// A closed tab must not leave a written change waiting.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestWait)
	defer cancel()
	response, err := s.try(ctx, p.change)
	same := err == nil && len(response.GetProblems()) == 0 && s.plan(response, p.change.GetFromWorkspace()).GetDigest() == p.shown.GetPlan().GetDigest()
	if same {
		response, err = s.write(ctx, p.change, p.asker+", approved by "+rpc.Person(ctx))
	}
	switch {
	case err != nil && status.Code(err) != codes.Aborted:
		return nil, err
	case err != nil || !same || len(response.GetProblems()) > 0:
		p.end(workspacev1.ProposalState_PROPOSAL_STATE_OUTDATED)
		return nil, errOutdated
	default:
		p.end(workspacev1.ProposalState_PROPOSAL_STATE_APPLIED)
		return &workspacev1.ApproveProposalResponse{}, nil
	}
}

// DeclineProposal implements WorkspaceService.
func (s *Service) DeclineProposal(ctx context.Context, request *workspacev1.DeclineProposalRequest) (*workspacev1.DeclineProposalResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.review()
	p := s.find(ctx, request.GetId())
	if p == nil || p.change == nil {
		return nil, errNotWaiting
	}
	p.end(workspacev1.ProposalState_PROPOSAL_STATE_DECLINED)
	slog.Info("proposal declined", "asker", p.asker, "by", rpc.Person(ctx))
	return &workspacev1.DeclineProposalResponse{}, nil
}

// Purge forgets the proposals that a person's tokens made, and those that change the person.
func (s *Service) Purge(_ context.Context, person string, _ []string) (count int, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.review()
	s.proposals = slices.DeleteFunc(s.proposals, func(p *proposal) bool {
		named := rpc.Names(p.asker, person) || slices.ContainsFunc(p.shown.GetPlan().GetChanges(), func(change *workspacev1.ResourceChange) bool {
			return change.GetKind() == v1.KindPerson && change.GetName() == person
		})
		if named {
			p.end(workspacev1.ProposalState_PROPOSAL_STATE_DECLINED)
			count++
		}
		return named
	})
	return count, nil
}
