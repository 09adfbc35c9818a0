package events

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	"nova.home.arpa/nova/workloads/home/store"
)

// Next waits for the events after a position, and returns some, oldest first. Where any have left the
// window, it returns one events.lost in their place. It fails when ctx ends.
func (l *Log) Next(ctx context.Context, after uint64) ([]*eventv1.Event, error) {
	for {
		newest, grown := l.newest.Get()
		if newest > after {
			return l.read(ctx, after)
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (l *Log) read(ctx context.Context, after uint64) (events []*eventv1.Event, err error) {
	rows, err := l.db.QueryContext(ctx, `SELECT horizon, coalesce(id, 0), event FROM events_state LEFT JOIN events ON id > ? ORDER BY id LIMIT ?`, after, batch)
	if err != nil {
		return nil, fmt.Errorf("read the event log: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var horizon, id uint64
		var blob []byte
		event := &eventv1.Event{}
		if err := errors.Join(rows.Scan(&horizon, &id, &blob), proto.Unmarshal(blob, event)); err != nil {
			return nil, fmt.Errorf("read the event log: %w", err)
		}
		if after < horizon {
			return []*eventv1.Event{{Id: horizon, Type: eventv1.EventsLost, Timestamp: timestamppb.New(time.UnixMicro(int64(horizon)))}}, nil
		}
		if event.Id = id; id != 0 {
			events = append(events, event)
		}
	}
	return events, rows.Err()
}

// Position is the id of the last event that a sink has dealt with. A new sink starts after the newest.
func (l *Log) Position(ctx context.Context, sink string) (position uint64, err error) {
	err = l.db.QueryRowContext(ctx, `SELECT position FROM events_sinks WHERE name = ?`, sink).Scan(&position)
	if errors.Is(err, sql.ErrNoRows) {
		position = l.Newest()
		err = l.Advance(ctx, sink, position)
	}
	return position, err
}

// Advance stores a sink's position.
func (l *Log) Advance(ctx context.Context, sink string, position uint64) error {
	return store.Unsynced(ctx, l.db, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO events_sinks VALUES (?, ?)`, sink, position)
		return err
	})
}

// Forget drops a sink's position, so that a later one of that name starts afresh.
func (l *Log) Forget(ctx context.Context, sink string) error {
	_, err := l.db.ExecContext(ctx, `DELETE FROM events_sinks WHERE name = ?`, sink)
	return err
}
