package identity

import (
	"context"
	"database/sql"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// unpair ends a wall panel's session, and keeps a kiosk from starting another by itself.
func (s *Service) unpair(ctx context.Context, id, panel string) error {
	defer s.changed.Set(struct{}{})
	if err := s.transact(ctx, func(tx *sql.Tx) error {
		return execAll(ctx, tx, []string{
			`INSERT OR IGNORE INTO identity_unpaired (panel) VALUES (:panel)`,
			`DELETE FROM identity_links WHERE panel = :panel`,
			`DELETE FROM identity_sessions WHERE id = :id`,
		}, sql.Named("panel", panel), sql.Named("id", id))
	}); err != nil {
		return fmt.Errorf("unpair %s: %w", panel, err)
	}
	return nil
}

func (s *Service) refuseUnpaired(ctx context.Context, panel string) error {
	var unpaired bool
	if err := s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM identity_unpaired WHERE panel = ?)`, panel).Scan(&unpaired); err != nil {
		return fmt.Errorf("read whether %s was unpaired: %w", panel, err)
	}
	if unpaired {
		return status.Errorf(codes.FailedPrecondition,
			"an adult unpaired this panel; to undo that, approve the code on its screen as %[1]s, or run `nova login-link --panel %[1]s`", panel)
	}
	return nil
}

func (s *Service) allowPairing(ctx context.Context, panel string) error {
	if _, err := s.db.ExecContext(ctx, `DELETE FROM identity_unpaired WHERE panel = ?`, panel); err != nil {
		return fmt.Errorf("let %s pair again: %w", panel, err)
	}
	return nil
}
