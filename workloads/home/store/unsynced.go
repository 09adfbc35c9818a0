package store

import (
	"context"
	"database/sql"
	"errors"
)

// Unsynced commits work without waiting for the disk, so that a command which needs the one connection
// next does not wait for it either. The commit outlives a crash of Nova. A power cut may undo it,
// unless a synced commit has followed.
func Unsynced(ctx context.Context, db *sql.DB, work func(context.Context, *sql.Tx) error) (err error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// The connection must not go back unsynced.
	ctx = context.WithoutCancel(ctx)
	if _, err := conn.ExecContext(ctx, `PRAGMA synchronous = NORMAL`); err != nil {
		return err
	}
	defer func() {
		_, restoreErr := conn.ExecContext(ctx, `PRAGMA synchronous = FULL`)
		err = errors.Join(err, restoreErr)
	}()
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It only fails after a commit.
	if err := work(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}
