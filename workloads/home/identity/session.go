package identity

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// idleLifetime counts from the last use, so a panel on the wall stays signed in.
	idleLifetime = 90 * 24 * time.Hour
	// renewInterval keeps a synced write out of all but one request a day.
	renewInterval = 24 * time.Hour
)

var errSignedOut = status.Error(codes.Unauthenticated,
	"this browser is not signed in; run `nova login-link` and open the link here")

// GetSession says whose session this is.
func (s *Service) GetSession(ctx context.Context, request *identityv1.GetSessionRequest) (*identityv1.GetSessionResponse, error) {
	session, err := s.use(ctx, request.GetSessionToken())
	if err != nil {
		return nil, err
	}
	return &identityv1.GetSessionResponse{Session: session}, nil
}

// WatchSession sends the session, keeps it alive, and fails when it is revoked.
func (s *Service) WatchSession(request *identityv1.WatchSessionRequest, stream grpc.ServerStreamingServer[identityv1.WatchSessionResponse]) error {
	ctx := stream.Context()
	for first := true; ; first = false {
		_, revoked := s.revoked.Get()
		session, err := s.use(ctx, request.GetSessionToken())
		if err == nil && first {
			err = stream.Send(&identityv1.WatchSessionResponse{Session: session})
		}
		if err != nil {
			return err
		}
		select {
		case <-revoked:
		case <-time.After(renewInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Service) use(ctx context.Context, token string) (*identityv1.Session, error) {
	now := time.Now()
	var person string
	var startedAt, expiresAt int64
	err := s.db.QueryRowContext(ctx, `SELECT person, started_at, expires_at FROM identity_sessions WHERE digest = ? AND expires_at > ?`,
		digest(token), now.Unix()).Scan(&person, &startedAt, &expiresAt)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errSignedOut
	}
	if err != nil {
		return nil, fmt.Errorf("read a session: %w", err)
	}
	if renewed := now.Add(idleLifetime); renewed.Sub(time.Unix(expiresAt, 0)) >= renewInterval {
		// A full disk must not lock the household out.
		if _, err := s.db.ExecContext(ctx, `UPDATE identity_sessions SET expires_at = ? WHERE digest = ?`, renewed.Unix(), digest(token)); err != nil {
			slog.WarnContext(ctx, "a session was not renewed", "error", err)
		}
	}
	return &identityv1.Session{Person: person, StartedAt: timestamppb.New(time.Unix(startedAt, 0))}, nil
}

// Logout ends one session.
func (s *Service) Logout(ctx context.Context, request *identityv1.LogoutRequest) (*identityv1.LogoutResponse, error) {
	defer s.revoked.Set(struct{}{})
	if _, err := s.db.ExecContext(ctx, `DELETE FROM identity_sessions WHERE digest = ?`, digest(request.GetSessionToken())); err != nil {
		return nil, fmt.Errorf("end a session: %w", err)
	}
	return &identityv1.LogoutResponse{}, nil
}

// RevokeAll ends every session and link of the calling person.
func (s *Service) RevokeAll(ctx context.Context, _ *identityv1.RevokeAllRequest) (*identityv1.RevokeAllResponse, error) {
	person := rpc.Person(ctx)
	if person == "" {
		return nil, errSignedOut
	}
	defer s.revoked.Set(struct{}{})
	var ended int64
	err := s.transact(ctx, func(tx *sql.Tx) error {
		if err := forgetExpired(ctx, tx, time.Now()); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM identity_links WHERE person = ?`, person); err != nil {
			return err
		}
		result, err := tx.ExecContext(ctx, `DELETE FROM identity_sessions WHERE person = ?`, person)
		if err == nil {
			ended, err = result.RowsAffected()
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("end the sessions of %s: %w", person, err)
	}
	return &identityv1.RevokeAllResponse{Sessions: uint32(ended)}, nil
}

// GetSignIns says whether the household has signed in yet.
func (s *Service) GetSignIns(ctx context.Context, _ *identityv1.GetSignInsRequest) (*identityv1.GetSignInsResponse, error) {
	response := &identityv1.GetSignInsResponse{}
	err := s.db.QueryRowContext(ctx,
		`SELECT EXISTS (SELECT 1 FROM identity_first_sign_ins), (SELECT count(*) FROM identity_sessions WHERE expires_at > ?)`,
		time.Now().Unix()).Scan(&response.Ever, &response.Active)
	if err != nil {
		return nil, fmt.Errorf("count sessions: %w", err)
	}
	return response, nil
}
