package announcement

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

type entry struct {
	sequence       int64
	id, zone, text string
	rings          bool
	due, expires   time.Time
}

type queue struct{ db *sql.DB }

// add also forgets whatever has expired.
func (q queue) add(ctx context.Context, e entry, now time.Time) error {
	if _, err := q.db.ExecContext(ctx, `DELETE FROM announcements WHERE expires_ms <= ?`, now.UnixMilli()); err != nil {
		return fmt.Errorf("forget old announcements: %w", err)
	}
	if _, err := q.db.ExecContext(ctx, `
		INSERT INTO announcements (id, zone, text, rings, due_ms, expires_ms) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO NOTHING`,
		e.id, e.zone, e.text, e.rings, e.due.UnixMilli(), e.expires.UnixMilli()); err != nil {
		return fmt.Errorf("store an announcement: %w", err)
	}
	return nil
}

// waiting lists the live, unacknowledged entries, oldest first.
func (q queue) waiting(ctx context.Context, now time.Time) ([]entry, error) {
	rows, err := q.db.QueryContext(ctx, `
		SELECT sequence, id, zone, text, rings, due_ms, expires_ms FROM announcements
		WHERE NOT acknowledged AND expires_ms > ? ORDER BY sequence`, now.UnixMilli())
	if err != nil {
		return nil, fmt.Errorf("read announcements: %w", err)
	}
	defer rows.Close()
	var entries []entry
	for rows.Next() {
		var e entry
		var due, expires int64
		if err := rows.Scan(&e.sequence, &e.id, &e.zone, &e.text, &e.rings, &due, &expires); err != nil {
			return nil, fmt.Errorf("read an announcement: %w", err)
		}
		e.due, e.expires = time.UnixMilli(due), time.UnixMilli(expires)
		entries = append(entries, e)
	}
	return entries, rows.Err()
}

func (q queue) acknowledge(ctx context.Context, id string) error {
	if _, err := q.db.ExecContext(ctx, `UPDATE announcements SET acknowledged = 1, text = '' WHERE id = ?`, id); err != nil {
		return fmt.Errorf("acknowledge an announcement: %w", err)
	}
	return nil
}

func (q queue) acknowledgeDueBy(ctx context.Context, moment time.Time) error {
	if _, err := q.db.ExecContext(ctx, `UPDATE announcements SET acknowledged = 1, text = '' WHERE NOT acknowledged AND due_ms < ?`, moment.UnixMilli()); err != nil {
		return fmt.Errorf("drop old announcements: %w", err)
	}
	return nil
}

func (q queue) keepNewest(ctx context.Context, count int) (dropped int64, err error) {
	result, err := q.db.ExecContext(ctx, `
		DELETE FROM announcements WHERE sequence IN
			(SELECT sequence FROM announcements WHERE NOT acknowledged ORDER BY sequence DESC LIMIT -1 OFFSET ?)`, count)
	if err != nil {
		return 0, fmt.Errorf("trim announcements: %w", err)
	}
	return result.RowsAffected()
}
