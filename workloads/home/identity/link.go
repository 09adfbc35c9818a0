package identity

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// linkLifetime outlasts a first run's download of the speech models.
const linkLifetime = time.Hour

var errLinkSpent = status.Error(codes.Unauthenticated,
	"this link has been used or has expired; run `nova login-link` for a new one")

// CreateLoginLink makes a token that signs the owner in once.
func (s *Service) CreateLoginLink(ctx context.Context, _ *identityv1.CreateLoginLinkRequest) (*identityv1.CreateLoginLinkResponse, error) {
	token, now := rand.Text(), time.Now().Truncate(time.Second)
	expiry := now.Add(linkLifetime)
	err := s.transact(ctx, func(tx *sql.Tx) error {
		if err := forgetExpired(ctx, tx, now); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO identity_links (digest, person, expires_at) VALUES (?, ?, ?)`,
			digest(token), rpc.Owner, expiry.Unix())
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("store a login link: %w", err)
	}
	return &identityv1.CreateLoginLinkResponse{Token: token, ExpiresAt: timestamppb.New(expiry)}, nil
}

// Login spends a link and starts a session in one transaction, so a failure leaves the link usable.
func (s *Service) Login(ctx context.Context, request *identityv1.LoginRequest) (*identityv1.LoginResponse, error) {
	token, now := rand.Text(), time.Now().Truncate(time.Second)
	session := &identityv1.Session{StartedAt: timestamppb.New(now)}
	err := s.transact(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, `DELETE FROM identity_links WHERE digest = ? AND expires_at > ? RETURNING person`,
			digest(request.GetLinkToken()), now.Unix()).Scan(&session.Person); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO identity_sessions (digest, person, started_at, expires_at) VALUES (?, ?, ?, ?)`,
			digest(token), session.GetPerson(), now.Unix(), now.Add(idleLifetime).Unix()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO identity_first_sign_ins (person, at) VALUES (?, ?)`,
			session.GetPerson(), now.Unix())
		return err
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errLinkSpent
	}
	if err != nil {
		return nil, fmt.Errorf("start a session: %w", err)
	}
	return &identityv1.LoginResponse{SessionToken: token, Session: session}, nil
}

// forgetExpired runs whenever a link is made, since every row begins with one.
func forgetExpired(ctx context.Context, tx *sql.Tx, now time.Time) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM identity_links WHERE expires_at <= ?`, now.Unix()); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM identity_sessions WHERE expires_at <= ?`, now.Unix())
	return err
}
