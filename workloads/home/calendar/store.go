package calendar

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"time"

	"google.golang.org/protobuf/proto"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// sourceOf holds what decides a calendar's events, so that a new colour keeps them and a new address does not.
func sourceOf(spec v1.CalendarSpec) string {
	encoded, _ := json.Marshal(v1.CalendarSpec{Entity: spec.Entity, ICS: spec.ICS, CalDAV: spec.CalDAV}) // It holds only strings.
	return string(encoded)
}

func load(ctx context.Context, db *sql.DB) (map[string]*followed, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "calendar", files); err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT id, name, source, read_ms, events FROM calendar_readings`)
	if err != nil {
		return nil, fmt.Errorf("load calendars: %w", err)
	}
	defer rows.Close()
	all := map[string]*followed{}
	for rows.Next() {
		var f followed
		var source, encoded []byte
		var readMs int64
		var stored calendarv1.ListEventsResponse
		if err := rows.Scan(&f.id, &f.spec.DisplayName, &source, &readMs, &encoded); err != nil {
			return nil, fmt.Errorf("load calendars: %w", err)
		}
		// One that cannot be decoded is fetched afresh.
		if json.Unmarshal(source, &f.spec) == nil && proto.Unmarshal(encoded, &stored) == nil {
			f.last = reading{at: time.UnixMilli(readMs), events: stored.GetEvents()}
			all[f.id] = &f
		}
	}
	return all, rows.Err()
}

func save(ctx context.Context, db *sql.DB, id string, spec v1.CalendarSpec, r reading) error {
	encoded, err := proto.MarshalOptions{}.MarshalAppend([]byte{}, &calendarv1.ListEventsResponse{Events: r.events})
	if err == nil {
		_, err = db.ExecContext(ctx, `INSERT OR REPLACE INTO calendar_readings VALUES (?, ?, ?, ?, ?)`, id, spec.DisplayName, sourceOf(spec), r.at.UnixMilli(), encoded)
	}
	return err
}

func forget(ctx context.Context, db *sql.DB, id string) error {
	_, err := db.ExecContext(ctx, `DELETE FROM calendar_readings WHERE id = ?`, id)
	return err
}
