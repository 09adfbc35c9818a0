package timer

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
)

// requestMemory is how long a request's result is kept for a repeat.
const requestMemory = time.Hour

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

type request interface {
	proto.Message
	GetRequestId() string
}

// once fills in the response by calling fill, unless the same request was answered lately. The whole
// request is the key, because one sentence may set several timers under one id.
func (b book) once(ctx context.Context, request request, response proto.Message, now time.Time, fill func() error) error {
	if request.GetRequestId() == "" {
		return fill()
	}
	encoded, err := proto.MarshalOptions{Deterministic: true}.MarshalAppend([]byte(proto.MessageName(request)), request)
	if err != nil {
		return fmt.Errorf("encode a timer request: %w", err)
	}
	digest := sha256.Sum256(encoded)
	if err := b.forgetRequests(ctx, now); err != nil {
		return err
	}
	var first []byte
	switch err := b.db.QueryRowContext(ctx, `SELECT response FROM timer_requests WHERE digest = ?`, digest[:]).Scan(&first); {
	case err == nil:
		return proto.Unmarshal(first, response)
	case !errors.Is(err, sql.ErrNoRows):
		return fmt.Errorf("look up a timer request: %w", err)
	}

	if err := fill(); err != nil {
		return err
	}
	if first, err = proto.Marshal(response); err != nil {
		return fmt.Errorf("encode a timer response: %w", err)
	}
	if _, err := b.db.ExecContext(ctx, `INSERT INTO timer_requests VALUES (?, ?, ?)`, digest[:], first, now.UnixMilli()); err != nil {
		return fmt.Errorf("store a timer request: %w", err)
	}
	return nil
}

func (b book) forgetRequests(ctx context.Context, now time.Time) error {
	if _, err := b.db.ExecContext(ctx, `DELETE FROM timer_requests WHERE at_ms < ?`, now.Add(-requestMemory).UnixMilli()); err != nil {
		return fmt.Errorf("forget old timer requests: %w", err)
	}
	return nil
}
