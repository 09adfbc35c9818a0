package monitor

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// reading is what the next one is compared with.
type reading struct {
	Source, Person string
	At, Changed    time.Time
	// IDs are those of the entries that were ever seen, the most recent first, or else of the Lines.
	IDs   []string
	Lines []string
}

// sourceOf changes with what is read, or for whom, so that neither is taken for news.
func sourceOf(spec v1.MonitorSpec) string {
	spec.DisplayName, spec.Every, spec.Tell = "", "", nil
	encoded, _ := json.Marshal(spec) // It holds only strings.
	return digest(string(encoded))
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	return store.Migrate(ctx, db, "monitor", files)
}

// last is the zero reading until this source has been read.
func (w *watch) last(ctx context.Context) (reading, error) {
	var encoded []byte
	err := w.db.QueryRowContext(ctx, `SELECT reading FROM monitor_readings WHERE name = ?`, w.name).Scan(&encoded)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return reading{}, err
	}
	var r reading
	if decoded := json.Unmarshal(encoded, &r) == nil; decoded && r.Source == sourceOf(w.spec) {
		return r, nil
	}
	return reading{}, nil
}

func save(ctx context.Context, db *sql.DB, name string, r reading) error {
	encoded, err := json.Marshal(r)
	if err == nil {
		_, err = db.ExecContext(ctx, `INSERT OR REPLACE INTO monitor_readings VALUES (?, ?)`, name, string(encoded))
	}
	return err
}

func keepOnly(ctx context.Context, db *sql.DB, monitors map[string]v1.MonitorSpec) error {
	names, err := json.Marshal(slices.AppendSeq([]string{}, maps.Keys(monitors)))
	if err == nil {
		_, err = db.ExecContext(ctx, `DELETE FROM monitor_readings WHERE name NOT IN (SELECT value FROM json_each(?))`, string(names))
	}
	return err
}

// Purge forgets the last readings of a person's monitors. One that is still declared starts afresh in its turn.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (int, error) {
	result, err := s.db.ExecContext(ctx, `DELETE FROM monitor_readings WHERE reading ->> 'Person' = ?`, person)
	if err != nil {
		return 0, err
	}
	count, err := result.RowsAffected()
	return int(count), err
}
