package identity

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
)

// loan is an adult's rights on a wall panel. It is never an owner's: a PIN is short, and typed in plain sight.
type loan struct {
	person string
	until  time.Time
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
