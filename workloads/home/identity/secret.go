package identity

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// secretKind is which of a person's two secrets is meant.
type secretKind string

const (
	password secretKind = "password"
	pin      secretKind = "PIN"

	minPassword, maxPassword = 8, 256
	// counting holds every PIN that counts up or down.
	counting = "01234567890 09876543210"
	// resetWindow is how long after a link is opened a forgotten password can be replaced.
	resetWindow = time.Hour
)

var (
	pinForm = regexp.MustCompile(`^[0-9]{4,8}$`)

	errNotCurrent = status.Error(codes.InvalidArgument, "that is not your present password; if you have forgotten it, sign in with a new link")
)

// secret returns the stored hash, which is empty when there is none.
func (s *Service) secret(ctx context.Context, person string, kind secretKind) (string, error) {
	var hash string
	err := s.db.QueryRowContext(ctx, `SELECT coalesce((SELECT hash FROM identity_secrets WHERE person = ? AND kind = ?), '')`, person, kind).Scan(&hash)
	if err != nil {
		return "", fmt.Errorf("read a %s: %w", kind, err)
	}
	return hash, nil
}

// setSecret lifts any lock-out with it. An empty secret removes the old one.
func (s *Service) setSecret(ctx context.Context, person string, kind secretKind, secret string) error {
	defer s.changed.Set(struct{}{})
	statements := []string{
		`DELETE FROM identity_failures WHERE person = :person AND kind = :kind`,
		`DELETE FROM identity_secrets WHERE person = :person AND kind = :kind`,
	}
	var hash string
	if secret != "" {
		if err := s.insiders.run(ctx, func() error { hash = hashSecret(secret); return nil }); err != nil {
			return err
		}
		statements = append(statements, `INSERT INTO identity_secrets (person, kind, hash) VALUES (:person, :kind, :hash)`)
	}
	if kind == pin {
		s.endLoansOf(person)
	} else if secret != "" {
		statements = append(statements, `DELETE FROM identity_sessions WHERE person = :person AND way != :token AND id != :own`)
	}
	if err := s.transact(ctx, func(tx *sql.Tx) error {
		return execAll(ctx, tx, statements, sql.Named("person", person), sql.Named("kind", kind), sql.Named("hash", hash),
			sql.Named("token", identityv1.Way_WAY_TOKEN), sql.Named("own", rpc.Visitor(ctx).GetSessionId()))
	}); err != nil {
		return fmt.Errorf("store a %s: %w", kind, err)
	}
	return nil
}

// asksCurrentPassword keeps someone who finds a browser signed in from taking the account.
func (s *Service) asksCurrentPassword(ctx context.Context) (bool, error) {
	visitor := rpc.Visitor(ctx)
	hash, err := s.secret(ctx, visitor.GetPerson(), password)
	if err != nil || hash == "" {
		return false, err
	}
	fresh, err := s.sessions(ctx, `id = ? AND way = ? AND started_at > ?`,
		visitor.GetSessionId(), identityv1.Way_WAY_LINK, time.Now().Add(-resetWindow).Unix())
	return len(fresh) == 0, err
}

// SetPassword sets the caller's password, and signs their other browsers out.
func (s *Service) SetPassword(ctx context.Context, request *identityv1.SetPasswordRequest) (*identityv1.SetPasswordResponse, error) {
	if length := utf8.RuneCountInString(request.GetPassword()); length < minPassword || length > maxPassword {
		return nil, status.Errorf(codes.InvalidArgument, "a password needs %d to %d characters; a few unrelated words make a good one", minPassword, maxPassword)
	}
	visitor := rpc.Visitor(ctx)
	asks, err := s.asksCurrentPassword(ctx)
	if err == nil && asks {
		err = s.guess(ctx, counter{visitor.GetPerson(), password, visitor.GetSessionId()}, request.GetCurrentPassword(), errNotCurrent)
	}
	if err != nil {
		return nil, err
	}
	return &identityv1.SetPasswordResponse{}, s.setSecret(ctx, visitor.GetPerson(), password, request.GetPassword())
}

// SetPin sets or removes the caller's PIN.
func (s *Service) SetPin(ctx context.Context, request *identityv1.SetPinRequest) (*identityv1.SetPinResponse, error) {
	switch digits := request.GetPin(); {
	case digits == "":
	case !pinForm.MatchString(digits):
		return nil, status.Error(codes.InvalidArgument, "a PIN is 4 to 8 digits")
	case strings.Count(digits, digits[:1]) == len(digits), strings.Contains(counting, digits):
		return nil, status.Error(codes.InvalidArgument, "that PIN is the first that anyone would try; choose digits that neither repeat nor count")
	}
	return &identityv1.SetPinResponse{}, s.setSecret(ctx, rpc.Visitor(ctx).GetPerson(), pin, request.GetPin())
}

// ForgetSecrets removes a person's password and PIN.
func (s *Service) ForgetSecrets(ctx context.Context, request *identityv1.ForgetSecretsRequest) (*identityv1.ForgetSecretsResponse, error) {
	who, err := s.subject(ctx, request.GetPerson())
	for _, kind := range []secretKind{password, pin} {
		if err == nil {
			err = s.setSecret(ctx, who.name, kind, "")
		}
	}
	return &identityv1.ForgetSecretsResponse{}, err
}
