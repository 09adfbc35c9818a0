package task

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
)

const (
	keptEach = 50
	keptFor  = 30 * 24 * time.Hour
)

//go:embed migrations/*.sql
var migrations embed.FS

// record is a task with whose it is.
type record struct {
	*taskv1.Task
	// person is empty for someone unknown, and zone for words that were not spoken.
	person, zone, requestID string
	untold                  bool
}

func (r *record) open() bool { return r.GetEndedAt() == nil }

// last is its latest call, or nil.
func (r *record) last() *taskv1.Call {
	if calls := r.GetCalls(); len(calls) > 0 {
		return calls[len(calls)-1]
	}
	return nil
}

// end settles the task, and with it a call that is still open.
func (r *record) end(state taskv1.State, result string) {
	switch call := r.last(); call.GetState() {
	case taskv1.CallState_CALL_STATE_WAITING, taskv1.CallState_CALL_STATE_ALLOWED:
		call.State = taskv1.CallState_CALL_STATE_NOT_SENT
	case taskv1.CallState_CALL_STATE_SENT:
		call.State = taskv1.CallState_CALL_STATE_UNKNOWN
	}
	// Whatever a model made of it, the asker must know.
	if slices.ContainsFunc(r.GetCalls(), func(c *taskv1.Call) bool { return c.GetState() == taskv1.CallState_CALL_STATE_UNKNOWN }) {
		result += " A tool gave no answer, so that step may or may not have happened."
	}
	r.State, r.Result, r.EndedAt, r.untold = state, result, timestamppb.Now(), state != taskv1.State_STATE_CANCELLED
}

// find returns the tasks that meet a condition, newest first.
func (s *Service) find(ctx context.Context, condition string, values ...any) ([]*record, error) {
	//nolint:gosec // The conditions are constants.
	rows, err := s.db.QueryContext(ctx, `SELECT person, zone, request_id, untold, task FROM tasks WHERE `+condition+` ORDER BY rowid DESC`, values...)
	if err != nil {
		return nil, fmt.Errorf("read the tasks: %w", err)
	}
	defer rows.Close()
	var found []*record
	for rows.Next() {
		r := &record{Task: &taskv1.Task{}}
		var encoded []byte
		if err := rows.Scan(&r.person, &r.zone, &r.requestID, &r.untold, &encoded); err != nil {
			return nil, fmt.Errorf("read the tasks: %w", err)
		}
		if err := proto.Unmarshal(encoded, r.Task); err != nil {
			return nil, fmt.Errorf("decode a task: %w", err)
		}
		found = append(found, r)
	}
	return found, rows.Err()
}

// save needs mu. It stops the work on a task that has ended.
func (s *Service) save(ctx context.Context, r *record) error {
	encoded, err := proto.Marshal(r.Task)
	if err == nil {
		_, err = s.db.ExecContext(context.WithoutCancel(ctx), `INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET open = excluded.open, untold = excluded.untold, task = excluded.task`,
			r.GetId(), r.person, r.zone, r.requestID, r.open(), r.untold, r.GetCreatedAt().GetSeconds(), encoded)
	}
	if err != nil {
		return fmt.Errorf("store a task: %w", err)
	}
	if !r.open() {
		s.stop(r.GetId())
	}
	s.changed.Set(struct{}{})
	return nil
}

// update changes a task, unless it has ended meanwhile.
func (s *Service) update(ctx context.Context, id string, change func(*record)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.find(context.WithoutCancel(ctx), `id = ? AND open`, id)
	if len(found) == 0 {
		return err
	}
	change(found[0])
	return s.save(ctx, found[0])
}

// remove needs mu.
func (s *Service) remove(ctx context.Context, id string) error {
	if _, err := s.db.ExecContext(ctx, `DELETE FROM tasks WHERE id = ?`, id); err != nil {
		return fmt.Errorf("delete a task: %w", err)
	}
	s.stop(id)
	return nil
}

func (s *Service) forgetOld(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM tasks WHERE NOT open AND
		(created < ? OR (SELECT count(*) FROM tasks newer WHERE newer.person = tasks.person AND newer.rowid > tasks.rowid) >= ?)`,
		time.Now().Add(-keptFor).Unix(), keptEach)
	return err
}
