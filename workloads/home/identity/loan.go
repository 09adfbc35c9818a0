package identity

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/rpc"
)

const loanTime = 5 * time.Minute

var errWrongPIN = status.Error(codes.PermissionDenied, "that is not the PIN")

// loan is an adult's rights on a wall panel. It is never an owner's: a PIN is short, and typed in plain sight.
type loan struct {
	person string
	until  time.Time
}

// Borrow gives the calling wall panel an adult's rights for loanTime.
func (s *Service) Borrow(ctx context.Context, request *identityv1.BorrowRequest) (*identityv1.BorrowResponse, error) {
	panel, err := s.callingPanel(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(panel.GetLenders(), func(lender *identityv1.Lender) bool { return lender.GetPerson() == request.GetPerson() }) {
		return nil, status.Errorf(codes.FailedPrecondition, "%.80q is not an adult with a PIN; an adult sets one from the menu on their own device", request.GetPerson())
	}
	if err := s.guess(ctx, counter{person: request.GetPerson(), kind: pin}, request.GetPin(), errWrongPIN); err != nil {
		return nil, err
	}
	panel, err = s.lend(ctx, loan{person: request.GetPerson(), until: time.Now().Add(loanTime)})
	return &identityv1.BorrowResponse{Session: panel}, err
}

// GiveBack ends the calling panel's loan.
func (s *Service) GiveBack(ctx context.Context, _ *identityv1.GiveBackRequest) (*identityv1.GiveBackResponse, error) {
	panel, err := s.lend(ctx, loan{})
	return &identityv1.GiveBackResponse{Session: panel}, err
}

func (s *Service) lend(ctx context.Context, lent loan) (*identityv1.Session, error) {
	s.mu.Lock()
	s.loans[rpc.Visitor(ctx).GetSessionId()] = lent
	maps.DeleteFunc(s.loans, func(_ string, old loan) bool { return time.Now().After(old.until) })
	s.mu.Unlock()
	s.changed.Set(struct{}{})
	return s.callingPanel(ctx)
}

func (s *Service) callingPanel(ctx context.Context) (*identityv1.Session, error) {
	visitor := rpc.Visitor(ctx)
	if visitor.GetPanel() == "" {
		return nil, status.Error(codes.PermissionDenied, "a PIN works only on a paired wall panel")
	}
	used, err := s.use(ctx, `id = ?`, visitor.GetSessionId())
	if err != nil {
		return nil, err
	}
	return s.describe(ctx, s.household(), used)
}

// describeLoan adds a panel's rights, and who could or does lend it more.
func (s *Service) describeLoan(ctx context.Context, h household, panel *identityv1.Session) error {
	withPIN, err := collect(ctx, s.db, func(name *string) []any { return []any{name} }, `SELECT person FROM identity_secrets WHERE kind = ?`, pin)
	if err != nil {
		return fmt.Errorf("read who has a PIN: %w", err)
	}
	s.mu.Lock()
	lent := s.loans[panel.GetId()]
	s.mu.Unlock()
	panel.Rights = accessv1.OrdinaryRights()
	for _, p := range h.people {
		if !p.adult() || !slices.Contains(withPIN, p.name) {
			continue
		}
		lender := &identityv1.Lender{Person: p.name, DisplayName: p.displayName}
		panel.Lenders = append(panel.Lenders, lender)
		if p.name == lent.person && time.Now().Before(lent.until) {
			panel.LentBy, panel.LentUntil, panel.Rights = lender, timestamppb.New(lent.until), accessv1.Role_ROLE_ADULT.Rights()
		}
	}
	return nil
}

func (s *Service) endLoansOf(person string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.loans, func(_ string, lent loan) bool { return lent.person == person })
}
