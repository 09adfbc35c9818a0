//go:build !js

package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrInUse means that another process holds the database.
var ErrInUse = errors.New("another Nova is using this data directory; stop it, or choose another with --data")

// Open opens or creates the database, and keeps every other process out until it is closed. There
// is one connection, so read all of a query's rows before the next statement. A commit is synced.
func Open(ctx context.Context, path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	// secure_delete makes an expired transcript really leave the file.
	pragmas := url.Values{"_pragma": {"locking_mode(EXCLUSIVE)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)", "secure_delete(ON)"}}
	db := sql.OpenDB(connector(uri(path, pragmas)))
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, "BEGIN EXCLUSIVE; COMMIT"); err != nil {
		db.Close()
		if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code()&0xff == sqlite3.SQLITE_BUSY {
			err = ErrInUse
		}
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

func uri(path string, query url.Values) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String()
}

// Lock keeps other Novas out of a data directory. Unlike the database's own lock, it holds while
// the database is damaged or being replaced.
func Lock(dataDir string) (io.Closer, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	lock := flock.New(filepath.Join(dataDir, "nova.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = ErrInUse
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", dataDir, err)
	}
	return lock, nil
}

// Stored reads the versions in a database that nobody has open, and changes no byte of it, as Open
// would. A missing database has none.
func Stored(ctx context.Context, path string) (Versions, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	query := url.Values{"immutable": {"1"}}
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		// A Nova that was killed left its last commits in the log, which is read through an index.
		query = url.Values{"mode": {"ro"}}
		defer os.Remove(path + "-shm")
	}
	db := sql.OpenDB(connector(uri(path, query)))
	defer db.Close()
	versions, err := versionsIn(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return versions, nil
}
