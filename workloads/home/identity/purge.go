package identity

import (
	"context"
	"database/sql"
)

// Purge signs a person out everywhere, and forgets their password, their PIN and that they ever signed in.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, err error) {
	defer s.changed.Set(struct{}{})
	s.endLoansOf(person)
	err = s.transact(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM identity_sessions WHERE person = ?1) +
			(SELECT count(*) FROM identity_links WHERE person = ?1) + (SELECT count(*) FROM identity_secrets WHERE person = ?1)`, person).Scan(&count); err != nil {
			return err
		}
		return execAll(ctx, tx, []string{
			`DELETE FROM identity_links WHERE person = ?`, `DELETE FROM identity_sessions WHERE person = ?`,
			`DELETE FROM identity_secrets WHERE person = ?`, `DELETE FROM identity_browsers WHERE person = ?`,
			`DELETE FROM identity_failures WHERE person = ?`,
			// That someone has signed in still tells the household from a first run.
			`UPDATE OR REPLACE identity_first_sign_ins SET person = '' WHERE person = ?`,
		}, person)
	})
	return count, err
}
