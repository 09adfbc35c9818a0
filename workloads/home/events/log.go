// Package events is the household's event log. A feature calls Publish. A sink, such as a webhook,
// loops over Position, Next and Advance, and so gets each event in order, at least once.
package events

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	// Window is how long an event is kept, unless the journal's retention is shorter.
	Window = 7 * 24 * time.Hour
	// maxKept events are held, however short of the window.
	maxKept = 100_000
	// maxQueued events wait to be written. More are dropped, and an events.lost says so.
	maxQueued = 4096
	// batch bounds how long a read or a write holds the database's one connection.
	batch = 64
)

//go:embed migrations/*.sql
var migrations embed.FS

// Deps is what the log reads.
type Deps struct {
	// Journal is the source of action.finished, so that no crash can lose one.
	Journal *journal.Journal
	House   *latest.Value[*house.House]
	// Retention is the journal's, or zero while that is not known.
	Retention func() time.Duration
	// Restored is when home last started from a backup, or zero.
	Restored time.Time
}

// Log holds the events. It takes new ones in only while Run is running.
type Log struct {
	db   *sql.DB
	deps Deps
	// newest is the last id written, or the horizon while there is none.
	newest latest.Value[uint64]
	wake   chan struct{}

	// writing guards what is stored, and the fields below it.
	writing sync.Mutex
	link    int64
	held    int

	mu      sync.Mutex
	queue   []*eventv1.Event
	dropped bool
}

// Open prepares the log's tables. A new log starts at the journal's end.
func Open(ctx context.Context, db *sql.DB, deps Deps) (*Log, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "events", files); err != nil {
		return nil, err
	}
	l := &Log{db: db, deps: deps, wake: make(chan struct{}, 1)}
	var newest uint64
	head, err := deps.Journal.Head(ctx)
	if err == nil {
		_, err = db.ExecContext(ctx, `INSERT INTO events_state SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM events_state)`, time.Now().UnixMicro(), head)
	}
	if err == nil {
		err = db.QueryRowContext(ctx, `SELECT coalesce((SELECT max(id) FROM events), horizon), (SELECT count(*) FROM events), link FROM events_state`).Scan(&newest, &l.held, &l.link)
	}
	// Every start writes an event, so only the first from a backup finds none since the restore.
	if err == nil && deps.Restored.After(time.UnixMicro(int64(newest))) {
		err = l.forgoBacklog(ctx, newest)
	}
	if err != nil {
		return nil, fmt.Errorf("open the event log: %w", err)
	}
	l.newest.Set(newest)
	l.Publish(&eventv1.Event{Type: eventv1.NovaStarted})
	return l, nil
}

// forgoBacklog moves every sink to the end. What waited when the backup was taken has probably been sent
// since, and a receiver would act on an old alert again.
func (l *Log) forgoBacklog(ctx context.Context, newest uint64) error {
	result, err := l.db.ExecContext(ctx, `UPDATE events_sinks SET position = ?1 WHERE position < ?1`, newest)
	if err != nil {
		return err
	}
	if behind, _ := result.RowsAffected(); behind > 0 {
		l.Publish(&eventv1.Event{Type: eventv1.EventsLost})
	}
	return nil
}

// Publish queues a copy of an event and never waits. The log gives it its id, and the time if it has none.
// Put no spoken or typed words in it.
func (l *Log) Publish(event *eventv1.Event) {
	event = proto.CloneOf(event)
	if event.GetTimestamp() == nil {
		event.Timestamp = timestamppb.Now()
	}
	l.mu.Lock()
	if len(l.queue) < maxQueued {
		l.queue = append(l.queue, event)
	} else {
		l.dropped = true
		telemetry.Events.Dropped(1)
	}
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Newest is the position after every event so far.
func (l *Log) Newest() uint64 { return l.newest.Now() }
