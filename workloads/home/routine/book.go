package routine

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
)

// The kinds of record.
const (
	kindRun    = "run"
	kindWatch  = "watch"
	kindPerson = "person"
)

type recordKey struct{ kind, id string }

// book gathers changes and writes them together, so that a trigger is never stored as having fired
// without its run, nor the run without that.
type book struct {
	db *sql.DB
	// unwritten holds nil for a record to delete.
	unwritten map[recordKey]any
	// order keeps new records in the order of their making.
	order []recordKey
}

// put takes a pointer, and stores what it points to at the next commit.
func (b *book) put(kind, id string, record any) {
	key := recordKey{kind, id}
	if _, waiting := b.unwritten[key]; !waiting {
		b.order = append(b.order, key)
	}
	b.unwritten[key] = record
}

// commit keeps the changes for the next attempt when it fails.
func (b *book) commit(ctx context.Context) error {
	if len(b.order) == 0 {
		return nil
	}
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after the commit.
	for _, key := range b.order {
		if err := write(ctx, tx, key, b.unwritten[key]); err != nil {
			return fmt.Errorf("store the %s %s: %w", key.kind, key.id, err)
		}
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	clear(b.unwritten)
	b.order = nil
	return nil
}

func write(ctx context.Context, tx *sql.Tx, key recordKey, record any) error {
	if record == nil {
		_, err := tx.ExecContext(ctx, `DELETE FROM routine_records WHERE kind = ? AND id = ?`, key.kind, key.id)
		return err
	}
	encoded, err := json.Marshal(record)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO routine_records (kind, id, record) VALUES (?, ?, ?)
		ON CONFLICT (kind, id) DO UPDATE SET record = excluded.record`, key.kind, key.id, string(encoded))
	return err
}

// load hands over the records of one kind, oldest first.
func load[T any](ctx context.Context, db *sql.DB, kind string, take func(id string, record *T)) error {
	rows, err := db.QueryContext(ctx, `SELECT id, record FROM routine_records WHERE kind = ? ORDER BY rowid`, kind)
	if err != nil {
		return fmt.Errorf("read routines' records: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		var encoded []byte
		record := new(T)
		if err := rows.Scan(&id, &encoded); err != nil {
			return fmt.Errorf("read a routine's %s: %w", kind, err)
		}
		if err := json.Unmarshal(encoded, record); err != nil {
			return fmt.Errorf("read the %s %s: %w", kind, id, err)
		}
		take(id, record)
	}
	return rows.Err()
}
