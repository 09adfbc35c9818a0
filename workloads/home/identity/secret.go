package identity

import (
	"context"
	"fmt"
)

// secretKind is which of a person's two secrets is meant.
type secretKind string

const (
	password secretKind = "password"
	pin      secretKind = "PIN"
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
