package timer

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/workloads/home/receipt"
)

const receipts = receipt.Table("timer_requests")

// entry is a stored timer. A running one is defined by its due time, a paused one by what remains.
type entry struct {
	*timerv1.Timer
	notBefore time.Time
	timeZone  string
}

func (e entry) due() time.Time { return e.GetDueAt().AsTime() }

func (e entry) dueBy(now time.Time) bool { return !e.GetPaused() && !e.due().After(now) }

func (e entry) remainingAt(now time.Time) time.Duration {
	if e.GetPaused() {
		return e.GetRemaining().AsDuration()
	}
	return max(e.due().Sub(now), 0)
}

// set gives the entry that much time from now.
func (e entry) set(remaining time.Duration, paused bool, now time.Time) {
	e.Paused, e.Remaining, e.DueAt = paused, durationpb.New(remaining), nil
	if !paused {
		e.DueAt = timestamppb.New(now.Add(remaining))
	}
}

// book is the timers' tables, on the database itself or within a transaction.
type book struct {
	db interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		QueryRowContext(context.Context, string, ...any) *sql.Row
	}
}

// entries lists every timer, with what remains of it now.
func (b book) entries(ctx context.Context, now time.Time) ([]entry, error) {
	rows, err := b.db.QueryContext(ctx, `SELECT timer, not_before_ms, time_zone FROM timers ORDER BY rowid`)
	if err != nil {
		return nil, fmt.Errorf("read timers: %w", err)
	}
	defer rows.Close()
	var entries []entry
	for rows.Next() {
		e := entry{Timer: &timerv1.Timer{}}
		var encoded []byte
		var notBefore int64
		if err := rows.Scan(&encoded, &notBefore, &e.timeZone); err != nil {
			return nil, fmt.Errorf("read a timer: %w", err)
		}
		if err := proto.Unmarshal(encoded, e.Timer); err != nil {
			return nil, fmt.Errorf("decode a timer: %w", err)
		}
		e.notBefore, e.Remaining = time.UnixMilli(notBefore), durationpb.New(e.remainingAt(now))
		entries = append(entries, e)
	}
	return entries, rows.Err()
}

func (b book) put(ctx context.Context, e entry) error {
	encoded, err := proto.Marshal(e.Timer)
	if err != nil {
		return fmt.Errorf("encode a timer: %w", err)
	}
	if _, err := b.db.ExecContext(ctx, `
		INSERT INTO timers (id, timer, not_before_ms, time_zone) VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET timer = excluded.timer, time_zone = excluded.time_zone`,
		e.GetId(), encoded, e.notBefore.UnixMilli(), e.timeZone); err != nil {
		return fmt.Errorf("store a timer: %w", err)
	}
	return nil
}

func (b book) remove(ctx context.Context, e entry) error {
	if _, err := b.db.ExecContext(ctx, `DELETE FROM timers WHERE id = ?`, e.GetId()); err != nil {
		return fmt.Errorf("remove a timer: %w", err)
	}
	return nil
}
