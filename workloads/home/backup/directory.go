// Package backup copies home's data while it runs, and puts a copy back.
package backup

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Names within a data directory.
const (
	realDatabase = "nova.db"
	// Sample reminders must not ring in a real house that later uses the directory.
	demoDatabase = "demo.db"
	// scratchDir holds work under way, which nothing needs after a restart.
	scratchDir    = "scratch"
	migrationsDir = "before-migration"
)

// keepBeforeMigration bounds how long such a backup holds what its people have since deleted.
const keepBeforeMigration = 30 * 24 * time.Hour

// Directory is a data directory. The caller of any method but Resume holds its store.Lock.
type Directory struct {
	Path  string
	Known store.Versions
}

func (d Directory) at(elements ...string) string {
	return filepath.Join(d.Path, filepath.Join(elements...))
}

func databaseName(demo bool) string {
	if demo {
		return demoDatabase
	}
	return realDatabase
}

// Open finishes any restore, refuses a newer database and backs up an older one. It also returns when
// home last started from a backup, which is zero if it never has.
func (d Directory) Open(ctx context.Context, demo bool) (*sql.DB, time.Time, error) {
	if _, err := d.Finish(); err != nil {
		return nil, time.Time{}, err
	}
	path := d.at(databaseName(demo))
	stored, err := store.Stored(ctx, path)
	if err == nil {
		err = d.Known.Admit(stored)
	}
	if err != nil {
		return nil, time.Time{}, err
	}
	db, err := store.Open(ctx, path)
	if err != nil {
		return nil, time.Time{}, err
	}
	_ = os.RemoveAll(d.at(scratchDir)) // What stays only takes room.
	if !demo && stored.Sum() > 0 && stored.Sum() < d.Known.Sum() {
		err = d.backUpBeforeMigration(ctx, db, stored)
	}
	var restored time.Time
	if err == nil {
		restored, err = noteRestore(ctx, db)
	}
	if err != nil {
		return nil, time.Time{}, errors.Join(err, db.Close())
	}
	return db, restored, nil
}

func (d Directory) scratch() (string, error) {
	if err := os.MkdirAll(d.at(scratchDir), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(d.at(scratchDir), "")
}

// backUpBeforeMigration names the file after the versions, so that a migration which fails halfway,
// however often, never replaces the backup from before it.
func (d Directory) backUpBeforeMigration(ctx context.Context, db *sql.DB, stored store.Versions) error {
	path := d.at(migrationsDir, fmt.Sprintf("nova-schema-%d.tar.gz", stored.Sum()))
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = archive.Save(path, nil, func(out io.Writer) error {
			return d.write(ctx, out, db, &archive.Backup{Description: archive.Description{Secrets: true}})
		})
	}
	if err != nil {
		return fmt.Errorf("the database was not migrated, since it cannot be backed up first: %w", err)
	}
	slog.Info("backed up the database before migrating it", "file", path)
	return nil
}

func (d Directory) expireBeforeMigration(now time.Time) {
	entries, _ := os.ReadDir(d.at(migrationsDir)) // Most directories have none.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > keepBeforeMigration {
			_ = os.Remove(d.at(migrationsDir, entry.Name())) // It is tried again tomorrow.
		}
	}
}

// noteRestore knows a backup's database by its mark, and so also one that was unpacked by hand.
func noteRestore(ctx context.Context, db *sql.DB) (time.Time, error) {
	files, _ := fs.Sub(migrations, "migrations") // They are compiled in.
	if err := store.Migrate(ctx, db, "backup", files); err != nil {
		return time.Time{}, err
	}
	now := time.Now()
	var marked bool
	var last sql.NullInt64
	err := db.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&marked)
	if err == nil && marked {
		_, err = db.ExecContext(ctx, `INSERT INTO backup_restores VALUES (?); PRAGMA user_version = 0`, now.UnixMicro())
	}
	if err == nil {
		err = db.QueryRowContext(ctx, `SELECT (SELECT at FROM backup_restores ORDER BY rowid DESC LIMIT 1)`).Scan(&last)
	}
	if err != nil {
		return time.Time{}, fmt.Errorf("read whether the database was restored: %w", err)
	}
	if !last.Valid {
		return time.Time{}, nil
	}
	// A clock that ran ahead at the restore must not silence the house until then.
	return time.UnixMicro(min(last.Int64, now.UnixMicro())), nil
}
