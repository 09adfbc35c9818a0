package identity

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

const (
	// tokenPrefix lets people, and scanners of leaked secrets, recognise a token.
	tokenPrefix  = "nova_"
	maxTokens    = 64
	maxTokenName = 64
	// never is the last second of the year 9999.
	never = 253402300799
)

// CreateToken makes a bearer token.
func (s *Service) CreateToken(ctx context.Context, request *identityv1.CreateTokenRequest) (*identityv1.CreateTokenResponse, error) {
	who, err := s.subject(ctx, request.GetPerson())
	if err != nil {
		return nil, err
	}
	created, err := newToken(who, request)
	if err != nil {
		return nil, err
	}
	held, err := s.sessions(ctx, `person = ? AND way = ?`, who.name, identityv1.Way_WAY_TOKEN)
	if err != nil {
		return nil, err
	}
	if len(held) >= maxTokens {
		return nil, status.Errorf(codes.ResourceExhausted, "%s has %d tokens, which is the limit; revoke one first", who.displayName, maxTokens)
	}
	token := tokenPrefix + rand.Text()
	if err := s.transact(ctx, func(tx *sql.Tx) error { return created.insert(ctx, tx, token) }); err != nil {
		return nil, fmt.Errorf("store a token: %w", err)
	}
	return &identityv1.CreateTokenResponse{Token: token, Id: created.id}, nil
}

func newToken(who person, request *identityv1.CreateTokenRequest) (session, error) {
	token := newSession(identityv1.Way_WAY_TOKEN, strings.TrimSpace(request.GetName()))
	token.person, token.expiresAt = who.name, never
	if end := request.GetExpiresAt(); end != nil {
		token.expiresAt = min(end.GetSeconds(), never)
	}
	switch {
	case who.role == v1.RoleGuest:
		return token, status.Error(codes.PermissionDenied, "a guest cannot have tokens")
	case token.label == "" || utf8.RuneCountInString(token.label) > maxTokenName || strings.ContainsFunc(token.label, unicode.IsControl):
		return token, status.Errorf(codes.InvalidArgument, "give the token a name of one line and at most %d characters", maxTokenName)
	case len(request.GetRights()) == 0:
		return token, status.Error(codes.InvalidArgument, "give the token at least one right")
	case token.expiresAt <= time.Now().Unix():
		return token, status.Error(codes.InvalidArgument, "the token would have expired already; give a time ahead, or none")
	}
	for _, right := range request.GetRights() {
		if !slices.Contains(who.accessRole().Rights(), right) {
			return token, status.Errorf(codes.PermissionDenied, "%s lacks the right %q, so a token cannot have it", who.displayName, right.Word())
		}
		token.scope |= 1 << right
	}
	return token, nil
}
