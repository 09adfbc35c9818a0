package channel

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"time"

	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

const markLasts = 7 * 24 * time.Hour

// mark is all that is kept of a message once it is done with.
type mark struct {
	// taken is false for a letter that was given up.
	taken bool
	until time.Time
}

func (s *Service) mark(id string, taken bool) {
	s.marks[id], s.unsaved[id] = mark{taken, time.Now().Add(markLasts)}, true
}

func (s *Service) load(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	if err := store.Migrate(ctx, s.db, "channel", files); err != nil {
		return err
	}
	if err := s.loadMarks(ctx); err != nil {
		return err
	}
	rows, err := s.db.QueryContext(ctx, `SELECT id, letter FROM channel_letters ORDER BY rowid`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		var encoded []byte
		if err := rows.Scan(&id, &encoded); err != nil {
			return err
		}
		// What waited when a backup was taken has most likely been sent since.
		if l := (&letter{}); json.Unmarshal(encoded, l) == nil && l.Sent < len(l.Parts) && !l.Written.Before(s.deps.Restored) {
			s.letters = append(s.letters, l)
		} else {
			s.mark(id, false)
		}
	}
	return rows.Err()
}

func (s *Service) loadMarks(ctx context.Context) error {
	rows, err := s.db.QueryContext(ctx, `SELECT id, taken, until_ms FROM channel_marks WHERE until_ms > ?`, time.Now().UnixMilli())
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		var taken bool
		var until int64
		if err := rows.Scan(&id, &taken, &until); err != nil {
			return err
		}
		s.marks[id] = mark{taken, time.UnixMilli(until)}
	}
	return rows.Err()
}

// keepSaved writes behind the post, which so never waits for the database.
func (s *Service) keepSaved(ctx context.Context) {
	for range s.stirred.All(ctx) {
		s.saveOrWarn(ctx)
	}
}

func (s *Service) saveOrWarn(ctx context.Context) {
	if err := s.save(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("after a restart, a message may be lost or sent again", "error", err)
	}
}

func (s *Service) save(ctx context.Context) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.write(ctx)
}

type statement struct {
	query string
	args  []any
}

// write brings the database up to date, under s.writing.
func (s *Service) write(ctx context.Context) error {
	ids, statements := s.takeUnsaved()
	if len(ids) == 0 {
		return nil
	}
	err := s.commit(ctx, statements)
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		maps.Copy(s.unsaved, ids)
	}
	return err
}

func (s *Service) takeUnsaved() (ids map[string]bool, statements []statement) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unsaved) == 0 {
		return nil, nil
	}
	ids, s.unsaved = s.unsaved, map[string]bool{}
	add := func(query string, args ...any) { statements = append(statements, statement{query, args}) }
	for _, l := range s.letters {
		if ids[l.ID] {
			encoded, _ := json.Marshal(l) // It holds only strings, numbers and times.
			add(`INSERT INTO channel_letters VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET letter = excluded.letter`, l.ID, string(encoded))
		}
	}
	for id := range ids {
		if s.waiting(id) == nil {
			add(`DELETE FROM channel_letters WHERE id = ?`, id)
		}
		if m, marked := s.marks[id]; marked {
			add(`INSERT OR REPLACE INTO channel_marks VALUES (?, ?, ?)`, id, m.taken, m.until.UnixMilli())
		}
	}
	now := time.Now()
	maps.DeleteFunc(s.marks, func(_ string, m mark) bool { return m.until.Before(now) })
	add(`DELETE FROM channel_marks WHERE until_ms < ?`, now.UnixMilli())
	return ids, statements
}

func (s *Service) commit(ctx context.Context, statements []statement) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement.query, statement.args...); err != nil {
			return errors.Join(err, tx.Rollback())
		}
	}
	return tx.Commit()
}

// Purge drops the messages that wait for a person.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, err error) {
	s.mu.Lock()
	for _, l := range slices.Clone(s.letters) {
		if l.To.Person == person {
			s.finish(l, false)
			count++
		}
	}
	s.mu.Unlock()
	s.stirred.Set(struct{}{})
	return count, s.save(ctx)
}
