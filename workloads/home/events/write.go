package events

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	// gather lets the reply to a command leave first, and a burst share a commit.
	gather     = 20 * time.Millisecond
	retryAfter = 5 * time.Second
	pruneEvery = time.Hour
)

// Run writes events until ctx ends, and then those that still wait.
func (l *Log) Run(ctx context.Context) error {
	failing := false
	for ctx.Err() == nil {
		_, settled := l.deps.Journal.Settling.Get()
		err := l.flush(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.Error("the event log cannot be written", "error", err)
		}
		pause := retryAfter
		if failing = err != nil; !failing {
			pause = gather
			select {
			case <-settled:
			case <-l.wake:
			case <-time.After(pruneEvery):
			case <-ctx.Done():
			}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	if err := l.flush(context.WithoutCancel(ctx)); err != nil {
		slog.Error("the last events are missing from the log", "error", err)
	}
	return nil
}

// flush writes all that waits, and deletes what has left the window.
func (l *Log) flush(ctx context.Context) (err error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	for more := true; more && err == nil; {
		more, err = l.writeSome(ctx)
	}
	for more := true; more && err == nil; {
		more, err = l.pruneSome(ctx)
	}
	return err
}

type row struct {
	event *eventv1.Event
	// request names the journal's entry, if it tells of one.
	request sql.NullString
	purged  bool
}

// writeSome reads the journal before the queue, so that a tap comes before what it allowed.
func (l *Log) writeSome(ctx context.Context) (more bool, err error) {
	entries, link, err := l.deps.Journal.SettledAfter(ctx, l.link, batch)
	if err != nil {
		return false, err
	}
	l.mu.Lock()
	if l.dropped && len(l.queue) < maxQueued {
		l.queue, l.dropped = append(l.queue, &eventv1.Event{Type: eventv1.EventsLost, Timestamp: timestamppb.Now()}), false
	}
	queued := slices.Clone(l.queue[:min(len(l.queue), batch)])
	l.mu.Unlock()
	if len(entries)+len(queued) == 0 {
		return false, nil
	}
	var rows []row
	for _, entry := range entries {
		// Media is turned down for every turn, which would bury all else.
		if entry.Request.GetPrincipal() != house.DuckingPrincipal {
			event := action(entry)
			name := fmt.Sprintf("%d/%s", event.GetTimestamp().AsTime().UnixMicro(), entry.Request.GetRequestId())
			rows = append(rows, row{event, sql.NullString{String: name, Valid: true}, entry.Grounds == nil})
		}
	}
	if err := l.insert(ctx, interleave(queued, rows), link); err != nil {
		return false, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queue = l.queue[len(queued):]; len(l.queue) == 0 {
		l.queue = nil
	}
	return len(entries) == batch || len(l.queue) > 0, nil
}

// interleave goes by time, and keeps each source's own order.
func interleave(queued []*eventv1.Event, actions []row) (rows []row) {
	for _, event := range queued {
		for len(actions) > 0 && actions[0].event.GetTimestamp().AsTime().Before(event.GetTimestamp().AsTime()) {
			rows, actions = append(rows, actions[0]), actions[1:]
		}
		rows = append(rows, row{event: event})
	}
	return append(rows, actions...)
}

// insert takes ids from the clock, so that none is used again after a restore.
func (l *Log) insert(ctx context.Context, rows []row, link int64) error {
	newest, added, view := l.Newest(), 0, l.deps.House.Now()
	err := store.Unsynced(ctx, l.db, func(ctx context.Context, tx *sql.Tx) error {
		for _, r := range rows {
			dropWords(view, r.event)
			blob, err := proto.Marshal(r.event)
			if err != nil {
				slog.Error("an event cannot be encoded", "type", r.event.GetType(), "error", err)
				continue
			}
			id := max(newest+1, uint64(time.Now().UnixMicro()))
			// An entry that a purge has linked again is either held, or from before the horizon.
			result, err := tx.ExecContext(ctx, `INSERT INTO events SELECT ?, ?, ?, ? FROM events_state WHERE NOT ? OR horizon < ? ON CONFLICT DO NOTHING`,
				id, r.event.GetType(), r.request, blob, r.purged, r.event.GetTimestamp().AsTime().UnixMicro())
			if err != nil {
				return err
			}
			if count, _ := result.RowsAffected(); count > 0 {
				newest, added = id, added+1
			}
		}
		_, err := tx.ExecContext(ctx, `UPDATE events_state SET link = ?`, link)
		return err
	})
	if err != nil {
		return fmt.Errorf("write events: %w", err)
	}
	l.link, l.held = link, l.held+added
	l.newest.Set(newest)
	return nil
}

func (l *Log) pruneSome(ctx context.Context) (more bool, err error) {
	expiry := time.Now().Add(-min(Window, cmp.Or(l.deps.Retention(), Window)))
	var last sql.NullInt64
	var count int
	err = l.db.QueryRowContext(ctx, `SELECT max(id), count(*) FROM (SELECT id, row_number() OVER (ORDER BY id) AS place FROM (SELECT id FROM events ORDER BY id LIMIT ?))
		WHERE id < ? OR place <= ?`, batch, expiry.UnixMicro(), l.held-maxKept).Scan(&last, &count)
	if err == nil && count > 0 {
		err = store.Unsynced(ctx, l.db, func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM events WHERE id <= ?1; UPDATE events_state SET horizon = ?1`, last)
			return err
		})
	}
	if err != nil {
		return false, fmt.Errorf("forget old events: %w", err)
	}
	l.held -= count
	return count == batch, nil
}

func action(entry journal.Entry) *eventv1.Event {
	request := entry.Request
	return &eventv1.Event{Type: eventv1.ActionFinished, Timestamp: entry.Response.GetAuthorizedAt(), Data: &eventv1.Data{Of: &eventv1.Data_Action{Action: &eventv1.Action{
		RequestId: request.GetRequestId(), Principal: request.GetPrincipal(), Channel: request.GetChannel(), Zone: request.GetZone(), Outcomes: entry.Response.GetOutcomes(),
	}}}}
}

func outcomesOf(event *eventv1.Event) []*housev1.Outcome {
	return slices.Concat(event.GetData().GetAction().GetOutcomes(), event.GetData().GetApproval().GetSteps())
}

// dropWords keeps a text only where it is one of the device's own choices. Any other, such as an
// item for a list, may be what somebody said.
func dropWords(view *house.House, event *eventv1.Event) {
	for _, outcome := range outcomesOf(event) {
		choices := house.Capability(view.Device(outcome.GetDevice()), outcome.GetCapability()).GetChoices()
		for _, value := range []**housev1.Value{&outcome.Wanted, &outcome.Before, &outcome.After} {
			if text, is := (*value).GetKind().(*housev1.Value_Text); is && !slices.Contains(choices, text.Text) {
				*value = nil
			}
		}
	}
}
