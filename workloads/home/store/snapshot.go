//go:build !js

package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"net/url"

	"modernc.org/sqlite"
)

// pagesAtOnce is all that a command can wait behind, as a snapshot shares its one connection.
const pagesAtOnce = 64

// Snapshot copies the database to a new file, as it stands when the copy ends: SQLite carries over
// what is committed between steps. The copy is not synced.
func Snapshot(ctx context.Context, db *sql.DB, path string) error {
	var err error
	for more := true; more && err == nil; {
		more, err = copySome(ctx, db, path)
	}
	_ = withConnection(context.WithoutCancel(ctx), db, func(c *connection) error { // Without a connection there is no copy to end.
		c.endCopy(path)
		return nil
	})
	if err != nil {
		return fmt.Errorf("copy the database to %s: %w", path, err)
	}
	return nil
}

func copySome(ctx context.Context, db *sql.DB, path string) (more bool, err error) {
	err = withConnection(ctx, db, func(c *connection) (err error) {
		// The pool replaces a connection whose query was cancelled, and the copy then starts again.
		if c.copies[path] == nil {
			copying, err := c.NewBackup(uri(path, url.Values{"_pragma": {"journal_mode(MEMORY)", "synchronous(OFF)"}}))
			if err != nil {
				return err
			}
			c.copies[path] = copying
		}
		more, err = c.copies[path].Step(pagesAtOnce)
		return err
	})
	return more, err
}

func withConnection(ctx context.Context, db *sql.DB, use func(*connection) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error { return use(raw.(*connection)) })
}

// connector opens the database at a URI.
type connector string

func (connector) Driver() driver.Driver { return &sqlite.Driver{} }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.Driver().Open(string(c))
	if err != nil {
		return nil, err
	}
	return &connection{conn.(sqliteConn), map[string]*sqlite.Backup{}}, nil
}

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.SessionResetter
	driver.Validator
	NewBackup(uri string) (*sqlite.Backup, error)
}

// connection ends its copies before it closes. One that is left would keep the file locked for good.
type connection struct {
	sqliteConn
	copies map[string]*sqlite.Backup
}

func (c *connection) endCopy(path string) {
	if copying := c.copies[path]; copying != nil {
		_ = copying.Finish() // It only repeats the error of a step.
		delete(c.copies, path)
	}
}

func (c *connection) Close() error {
	for path := range c.copies {
		c.endCopy(path)
	}
	return c.sqliteConn.Close()
}
