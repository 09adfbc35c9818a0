package judgement

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"slices"

	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// shelf holds the records of one kind, and knows which have changed since they were stored.
type shelf[T any] struct {
	records map[string]*T
	changed map[string]bool
}

func (s *shelf[T]) get(id string) *T { return s.records[id] }

// put also serves to say that a record has changed.
func (s *shelf[T]) put(id string, record *T) {
	if s.records == nil {
		s.records, s.changed = map[string]*T{}, map[string]bool{}
	}
	s.records[id], s.changed[id] = record, true
}

// discard removes those that match, and counts them.
func (s *shelf[T]) discard(matches func(id string, record *T) bool) (count int) {
	for id, record := range s.records {
		if matches(id, record) {
			delete(s.records, id)
			s.changed[id] = true
			count++
		}
	}
	return count
}

func (s *shelf[T]) remove(id string) {
	s.discard(func(other string, _ *T) bool { return other == id })
}

// all is in order of id.
func (s *shelf[T]) all() []*T {
	records := make([]*T, 0, len(s.records))
	for _, id := range slices.Sorted(maps.Keys(s.records)) {
		records = append(records, s.records[id])
	}
	return records
}

func (s *shelf[T]) decode(id string, encoded []byte) error {
	record := new(T)
	err := json.Unmarshal(encoded, record)
	if err == nil {
		s.put(id, record)
	}
	return err
}

// encode gives nil for a record that was discarded.
func (s *shelf[T]) encode(id string) ([]byte, error) {
	if s.records[id] == nil {
		return nil, nil
	}
	return json.Marshal(s.records[id])
}

func (s *shelf[T]) unstored() map[string]bool { return s.changed }

// shelves are by the name of their kind in the table.
type shelves map[string]interface {
	decode(id string, encoded []byte) error
	encode(id string) ([]byte, error)
	unstored() map[string]bool
}

func (all shelves) load(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	if err := store.Migrate(ctx, db, "judgement", files); err != nil {
		return err
	}
	rows, err := db.QueryContext(ctx, `SELECT kind, id, record FROM judgement_records`)
	if err != nil {
		return fmt.Errorf("read the alerts' records: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var kind, id string
		var encoded []byte
		if err := rows.Scan(&kind, &id, &encoded); err != nil {
			return fmt.Errorf("read the alerts' records: %w", err)
		}
		// The row stays as it is. To refuse to start would silence the smoke alarm.
		if all[kind] == nil || all[kind].decode(id, encoded) != nil {
			slog.Error("one of the alerts' records cannot be read, and is passed over", "kind", kind, "id", id)
		}
	}
	all.stored()
	return rows.Err()
}

func (all shelves) stored() {
	for _, s := range all {
		clear(s.unstored())
	}
}

// save writes what has changed, whether or not the caller is still waiting. After a failure it all stays to be written.
func (all shelves) save(ctx context.Context, db *sql.DB) error {
	changes := 0
	for _, s := range all {
		changes += len(s.unstored())
	}
	if changes == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for kind, s := range all {
		for id := range s.unstored() {
			encoded, err := s.encode(id)
			switch {
			case err != nil:
			case encoded == nil:
				_, err = tx.ExecContext(ctx, `DELETE FROM judgement_records WHERE kind = ? AND id = ?`, kind, id)
			default:
				_, err = tx.ExecContext(ctx, `REPLACE INTO judgement_records VALUES (?, ?, ?)`, kind, id, string(encoded))
			}
			if err != nil {
				return err
			}
		}
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	all.stored()
	return nil
}
