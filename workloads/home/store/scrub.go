package store

import (
	"context"
	"database/sql"
)

// Scrub leaves no trace of deleted rows in the database's files. secure_delete alone misses the copies
// that stay behind in a page when rows move, so the file is written afresh. Every other statement waits.
func Scrub(ctx context.Context, db *sql.DB) error {
	// A temporary file would hold the database outside the data directory.
	_, err := db.ExecContext(ctx, `PRAGMA temp_store = MEMORY; VACUUM; PRAGMA temp_store = DEFAULT; PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
