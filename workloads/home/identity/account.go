package identity

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// GetAccount gives one person's sessions, tokens and lock-outs.
func (s *Service) GetAccount(ctx context.Context, request *identityv1.GetAccountRequest) (*identityv1.GetAccountResponse, error) {
	who, err := s.subject(ctx, request.GetPerson())
	if err != nil {
		return nil, err
	}
	response := &identityv1.GetAccountResponse{}
	if response.Account, err = s.account(ctx, who); err != nil {
		return nil, err
	}
	response.AsksCurrentPassword, err = s.asksCurrentPassword(ctx)
	return response, err
}

// ListAccounts gives the wall panels, and to an owner every account too.
func (s *Service) ListAccounts(ctx context.Context, _ *identityv1.ListAccountsRequest) (*identityv1.ListAccountsResponse, error) {
	h, response := s.household(), &identityv1.ListAccountsResponse{}
	panels, err := s.sessions(ctx, `panel != ''`)
	if err != nil {
		return nil, err
	}
	for _, panel := range panels {
		listed := panel.listed()
		listed.Panel = h.panelName(panel.panel)
		response.Panels = append(response.Panels, listed)
	}
	for _, declared := range h.panels {
		response.DeclaredPanels = append(response.DeclaredPanels, declared.Name)
	}
	if !rpc.May(ctx, accessv1.Right_RIGHT_ADMINISTER) {
		return response, nil
	}
	for _, who := range h.people {
		account, err := s.account(ctx, who)
		if err != nil {
			return nil, err
		}
		response.Accounts = append(response.Accounts, account)
	}
	return response, nil
}

func (s *Service) account(ctx context.Context, who person) (*identityv1.Account, error) {
	account := &identityv1.Account{Person: who.name, DisplayName: who.displayName, Role: who.accessRole(), Until: ifAhead(who.until.Unix())}
	var passwordLock, pinLock int64
	if err := s.db.QueryRowContext(ctx, `SELECT
		EXISTS (SELECT 1 FROM identity_secrets WHERE person = ?1 AND kind = ?2),
		EXISTS (SELECT 1 FROM identity_secrets WHERE person = ?1 AND kind = ?3),
		(SELECT coalesce(max(locked_until), 0) FROM identity_failures WHERE person = ?1 AND kind = ?2),
		(SELECT coalesce(max(locked_until), 0) FROM identity_failures WHERE person = ?1 AND kind = ?3)`,
		who.name, password, pin).Scan(&account.HasPassword, &account.HasPin, &passwordLock, &pinLock); err != nil {
		return nil, fmt.Errorf("read the account of %s: %w", who.name, err)
	}
	account.PasswordLockedUntil, account.PinLockedUntil = ifAhead(passwordLock), ifAhead(pinLock)
	sessions, err := s.sessions(ctx, `person = ?`, who.name)
	for _, one := range sessions {
		listed := one.listed()
		if one.way == identityv1.Way_WAY_TOKEN {
			listed.Rights = one.scoped(who.accessRole().Rights())
		}
		account.SignIns = append(account.SignIns, listed)
	}
	return account, err
}

func ifAhead(seconds int64) *timestamppb.Timestamp {
	if seconds <= time.Now().Unix() {
		return nil
	}
	return &timestamppb.Timestamp{Seconds: seconds}
}

func (r *session) listed() *identityv1.SignIn {
	listed := &identityv1.SignIn{
		Id: r.id, Way: r.way, Label: r.label,
		StartedAt: &timestamppb.Timestamp{Seconds: r.startedAt}, UsedAt: &timestamppb.Timestamp{Seconds: r.usedAt},
	}
	if r.way == identityv1.Way_WAY_TOKEN && r.expiresAt != never {
		listed.ExpiresAt = ifAhead(r.expiresAt)
	}
	return listed
}

// Revoke ends one session or token.
func (s *Service) Revoke(ctx context.Context, request *identityv1.RevokeRequest) (*identityv1.RevokeResponse, error) {
	found, err := s.sessions(ctx, `id = ?`, request.GetId())
	switch {
	case err != nil:
	case len(found) == 0:
		err = status.Errorf(codes.NotFound, "no session or token has the id %.40q; it may have ended already", request.GetId())
	case found[0].panel != "":
		if err = rpc.Require(ctx, accessv1.Right_RIGHT_CONFIGURE); err == nil {
			return &identityv1.RevokeResponse{}, s.unpair(ctx, request.GetId(), found[0].panel)
		}
	case found[0].person != rpc.Visitor(ctx).GetPerson():
		err = rpc.Require(ctx, accessv1.Right_RIGHT_ADMINISTER)
	}
	if err != nil {
		return nil, err
	}
	return &identityv1.RevokeResponse{}, s.end(ctx, request.GetId())
}

// Unlock forgets a person's failed attempts.
func (s *Service) Unlock(ctx context.Context, request *identityv1.UnlockRequest) (*identityv1.UnlockResponse, error) {
	who, err := s.subject(ctx, request.GetPerson())
	if err != nil {
		return nil, err
	}
	if _, err := s.db.ExecContext(ctx, `DELETE FROM identity_failures WHERE person = ?`, who.name); err != nil {
		return nil, fmt.Errorf("lift the lock on %s: %w", who.name, err)
	}
	return &identityv1.UnlockResponse{}, nil
}
