// Package journal is the lasting record of what was asked of the house and what came of it.
package journal

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Journal reads and writes requests, changes and turns.
type Journal struct {
	db *sql.DB
	// Settling is set each time that an entry has been settled.
	Settling latest.Value[struct{}]
	// forgetting keeps retention from running in the middle of a verification.
	forgetting sync.Mutex
}

// Open migrates the journal's tables.
func Open(ctx context.Context, db *sql.DB) (*Journal, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "journal", files); err != nil {
		return nil, err
	}
	j := &Journal{db: db}
	return j, j.sealOlder(ctx)
}

// Forget deletes the words of turns before one time, and whole entries before another.
func (j *Journal) Forget(ctx context.Context, wordsBefore, entriesBefore time.Time) error {
	j.forgetting.Lock()
	defer j.forgetting.Unlock()
	err := j.transact(ctx, func(tx *sql.Tx) error {
		if err := shorten(ctx, tx, entriesBefore); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx,
			`DELETE FROM transcripts WHERE at < ?1; DELETE FROM traces WHERE at < ?2; DELETE FROM requests WHERE at < ?2`,
			wordsBefore.UnixMicro(), entriesBefore.UnixMicro())
		return err
	})
	if err == nil {
		// The write-ahead log would otherwise keep the deleted words.
		_, err = j.db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	if err != nil {
		return fmt.Errorf("forget old entries: %w", err)
	}
	return nil
}

// DropWords deletes all that was said from a copy of the database, which retention will never reach.
func DropWords(ctx context.Context, snapshot *sql.DB) error {
	_, err := snapshot.ExecContext(ctx, `DELETE FROM transcripts`)
	return err
}

func (j *Journal) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := j.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It only fails after a commit.
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// collect runs a query and reads each row with scan.
func collect[T any](ctx context.Context, db *sql.DB, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, fmt.Errorf("read the journal: %w", err)
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, fmt.Errorf("read the journal: %w", err)
		}
		all = append(all, one)
	}
	return all, rows.Err()
}
