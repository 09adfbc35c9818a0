package store

import (
	"database/sql"
	"path/filepath"
	"testing"
)

func TestASnapshotLetsWritesInAndHoldsThemWhole(t *testing.T) {
	dir := t.TempDir()
	open := func(name string) *sql.DB {
		db, err := Open(t.Context(), filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { db.Close() })
		return db
	}
	db := open("nova.db")
	exec := func(statement string) {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	exec(`CREATE TABLE jars (id INTEGER PRIMARY KEY, coins INTEGER, filling BLOB);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) INSERT INTO jars SELECT i, 0, zeroblob(3000) FROM n`)
	const moves = 9
	for move := range moves {
		if more, err := copySome(t.Context(), db, filepath.Join(dir, "copy.db")); err != nil || !more {
			t.Fatalf("step %d: got %v and more: %v; want more to copy", move, err, more)
		}
		// The first jar is copied long before the last.
		exec(`UPDATE jars SET coins = coins + iif(id = 1, 1, -1) WHERE id IN (1, 1000)`)
		if move == moves-2 {
			// The pool closes the connection in the middle of the copy, as after a cancelled query.
			db.SetMaxIdleConns(0)
			db.SetMaxIdleConns(1)
		}
	}
	if err := Snapshot(t.Context(), db, filepath.Join(dir, "copy.db")); err != nil {
		t.Fatal(err)
	}
	var moved, total int
	if err := open("copy.db").QueryRow(`SELECT max(coins), sum(coins) FROM jars`).Scan(&moved, &total); err != nil || total != 0 || moved != moves {
		t.Errorf("the copy has %d moves and a sum of %d (%v), want %d and 0", moved, total, err, moves)
	}
}
