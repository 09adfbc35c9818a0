package backup

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/version"
	"nova.home.arpa/nova/workloads/home/identity"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

// write adds a snapshot of the database to a backup, and writes its archive.
func (d Directory) write(ctx context.Context, out io.Writer, db *sql.DB, backup *archive.Backup) error {
	dir, err := d.scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	backup.Database = filepath.Join(dir, realDatabase)
	if err := store.Snapshot(ctx, db, backup.Database); err != nil {
		return err
	}
	backup.Nova, backup.Taken = version.Version, time.Now().UTC().Truncate(time.Second)
	if err := prepareSnapshot(ctx, backup); err != nil {
		return err
	}
	return archive.Write(out, backup)
}

// prepareSnapshot works on the copy alone, so no command waits for it. It fails for a damaged
// database, whose backups would otherwise push the sound ones out.
func prepareSnapshot(ctx context.Context, backup *archive.Backup) (err error) {
	stored, err := store.Stored(ctx, backup.Database)
	if err != nil {
		return err
	}
	snapshot, err := store.Open(ctx, backup.Database)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, snapshot.Close()) }()
	if _, err := snapshot.ExecContext(ctx, `PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA user_version = 1`); err != nil {
		return err
	}
	// A first start that was cut short leaves a database without a journal.
	if stored["journal"] > 0 {
		err = journal.DropWords(ctx, snapshot)
	}
	if err == nil && !backup.Secrets {
		err = identity.DropSecrets(ctx, snapshot)
	}
	if err != nil {
		return fmt.Errorf("leave words and secrets out of the copy: %w", err)
	}
	return checkIntegrity(ctx, snapshot)
}

func checkIntegrity(ctx context.Context, db *sql.DB) error {
	var verdict string
	if err := db.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict); err != nil {
		return fmt.Errorf("check the database: %w", err)
	}
	if verdict != "ok" {
		return fmt.Errorf("the database is damaged: %q", verdict)
	}
	return nil
}
