package store

import (
	"context"
	"database/sql"
	"errors"
	"io"

	"github.com/ncruces/go-sqlite3/driver" // The host's driver has no port to WebAssembly.
	"github.com/ncruces/go-sqlite3/ext/fts5"
)

// Open makes a database in memory, which lasts as long as the browser's tab. There is one
// connection, as on a host.
func Open(_ context.Context, _ string) (*sql.DB, error) {
	db, err := driver.Open("file::memory:?_pragma=foreign_keys(ON)", fts5.Register)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return db, nil
}

// Lock has nobody to keep out.
func Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

// Stored finds nothing, since no database outlasts its tab.
func Stored(context.Context, string) (Versions, error) { return nil, nil }

// Snapshot needs files.
func Snapshot(context.Context, *sql.DB, string) error { return errors.ErrUnsupported }
