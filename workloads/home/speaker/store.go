package speaker

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"
	"slices"

	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

func load(ctx context.Context, db *sql.DB) (all profiles, err error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "speaker", files); err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT id, profile FROM speaker_profiles ORDER BY rowid`)
	if err != nil {
		return nil, fmt.Errorf("read the voice profiles: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var id, encoded string
		if err := rows.Scan(&id, &encoded); err != nil {
			return nil, fmt.Errorf("read the voice profiles: %w", err)
		}
		var one profile
		if err := json.Unmarshal([]byte(encoded), &one); err != nil {
			return nil, fmt.Errorf("decode the voice profile %s: %w", id, err)
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// edit stores what change makes of a copy of the profiles, and only then lets it be seen.
func (s *Service) edit(ctx context.Context, change func(profiles) (profiles, error)) error {
	s.editing.Lock()
	defer s.editing.Unlock()
	before := s.profiles.Now()
	after, err := change(slices.Clone(before))
	if err != nil || reflect.DeepEqual(before, after) {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err := save(ctx, s.db, before, after); err != nil {
		return fmt.Errorf("store the voice profiles: %w", err)
	}
	s.profiles.Set(after)
	if len(after) < len(before) {
		// The write-ahead log would otherwise keep the deleted templates.
		_, err = s.db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	return err
}

func save(ctx context.Context, db *sql.DB, before, after profiles) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, old := range before {
		if after.find(old.ID) != nil {
			continue
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM speaker_profiles WHERE id = ?`, old.ID); err != nil {
			return err
		}
	}
	for _, p := range after {
		if reflect.DeepEqual(before.find(p.ID), &p) {
			continue
		}
		encoded, err := json.Marshal(p)
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO speaker_profiles VALUES (?, ?) ON CONFLICT DO UPDATE SET profile = excluded.profile`, p.ID, string(encoded))
		}
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}
