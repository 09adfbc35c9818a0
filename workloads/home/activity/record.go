package activity

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/telemetry"
)

const (
	// writeEvery batches sightings, since each commit is synced and the gate shares the database.
	writeEvery = time.Second
	// maxSightings are kept, however short of the journal's retention. The oldest go first.
	maxSightings = 100_000
)

// Expect is told by the gate of each call that is about to leave.
func (s *Service) Expect(outcome *housev1.Outcome) {
	s.witness.expect(s.deps.House.Now(), outcome, time.Now())
}

// Run records the changes that Nova did not ask for, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var (
		unwritten []sighting
		flush     <-chan time.Time
	)
	before, changed := s.deps.House.Get()
	for {
		select {
		case <-changed:
			after, next := s.deps.House.Get()
			for _, seen := range s.witness.compare(before, after, time.Now()) {
				unwritten = append(unwritten, seen)
				if s.deps.Publish != nil {
					s.deps.Publish(seen.event(after))
				}
			}
			before, changed = after, next
			if len(unwritten) > 0 && flush == nil {
				flush = time.After(writeEvery)
			}
		case <-flush:
			if err := s.write(ctx, unwritten); err != nil && ctx.Err() == nil {
				telemetry.Activity.Dropped(len(unwritten))
				slog.Error("changes are missing from the activity", "count", len(unwritten), "error", err)
			}
			unwritten, flush = nil, nil
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Service) write(ctx context.Context, seen []sighting) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, one := range seen {
		change, err := proto.Marshal(&housev1.ExecuteResponse{Outcomes: one.outcomes})
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO activity_seen (at, device, cause, change) VALUES (?, ?, ?, ?)`,
				one.at.UnixMicro(), one.outcomes[0].GetDevice(), int32(one.cause), change)
		}
		if err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM activity_seen WHERE at < ? OR id <= (SELECT max(id) FROM activity_seen) - ?`,
		s.expiry().UnixMicro(), maxSightings); err != nil {
		return err
	}
	return tx.Commit()
}

// expiry is the start of time while the owner's own retention is not known.
func (s *Service) expiry() time.Time {
	compiled := s.deps.Compiled.Now()
	if compiled == nil || compiled.Spec.Household.Name == "" {
		return time.UnixMicro(0)
	}
	return time.Now().Add(-compiled.Settings.GetJournalRetention().AsDuration())
}

// sightings lists the latest up to and including a time, newest first.
func (s *Service) sightings(ctx context.Context, device string, until time.Time, limit int) (seen []sighting, err error) {
	var rows *sql.Rows
	if device == "" {
		rows, err = s.db.QueryContext(ctx, `SELECT at, cause, change FROM activity_seen WHERE at BETWEEN ? AND ? ORDER BY at DESC LIMIT ?`,
			s.expiry().UnixMicro(), until.UnixMicro(), limit)
	} else {
		rows, err = s.db.QueryContext(ctx, `SELECT at, cause, change FROM activity_seen WHERE device = ? AND at BETWEEN ? AND ? ORDER BY at DESC LIMIT ?`,
			device, s.expiry().UnixMicro(), until.UnixMicro(), limit)
	}
	if err != nil {
		return nil, fmt.Errorf("read the activity: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var (
			one    sighting
			at     int64
			blob   []byte
			change housev1.ExecuteResponse
		)
		if err := errors.Join(rows.Scan(&at, &one.cause, &blob), proto.Unmarshal(blob, &change)); err != nil {
			return nil, fmt.Errorf("read the activity: %w", err)
		}
		one.at, one.outcomes = time.UnixMicro(at), change.GetOutcomes()
		seen = append(seen, one)
	}
	return seen, rows.Err()
}
