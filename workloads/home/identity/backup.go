package identity

import (
	"context"
	"database/sql"
)

// DropSecrets deletes the hashes of passwords and PINs from a copy of the database. Whoever has a
// PIN's hash soon has the PIN.
func DropSecrets(ctx context.Context, snapshot *sql.DB) error {
	_, err := snapshot.ExecContext(ctx, `DELETE FROM identity_secrets`)
	return err
}
