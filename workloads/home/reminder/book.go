package reminder

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	"nova.home.arpa/nova/workloads/home/receipt"
)

const (
	receipts = receipt.Table("reminder_requests")
	// maxReminders counts those that are not done.
	maxReminders = 1000
)

var errFull = status.Errorf(codes.ResourceExhausted, "there are already %d reminders, so delete some first", maxReminders)

// book is the reminders within one transaction.
type book struct {
	tx      *sql.Tx
	now     time.Time
	entries []entry
	// stale has the announcements that need no longer be made.
	stale []string
}

func load(ctx context.Context, db *sql.DB) ([]entry, error) {
	var encoded []byte
	var entries []entry
	err := db.QueryRowContext(ctx, `SELECT json_group_array(json(reminder) ORDER BY rowid) FROM reminders`).Scan(&encoded)
	if err == nil {
		err = json.Unmarshal(encoded, &entries)
	}
	if err != nil {
		return nil, fmt.Errorf("read reminders: %w", err)
	}
	return entries, nil
}

// write makes changes in one transaction. Readers see them only once they are on disk.
func (s *Service) write(ctx context.Context, change func(context.Context, *book) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.commit(ctx, change)
}

// commit is write for a caller that holds the lock.
func (s *Service) commit(ctx context.Context, change func(context.Context, *book) error) error {
	// A caller that leaves during the commit must not leave memory and disk at odds.
	ctx = context.WithoutCancel(ctx)
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("change reminders: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	b := &book{tx: tx, now: s.now(), entries: slices.Clone(s.entries.Now())}
	if err := change(ctx, b); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("change reminders: %w", err)
	}
	s.entries.Set(b.entries)
	for _, id := range b.stale {
		if _, err := s.deps.Announcer.Acknowledge(ctx, &announcementv1.AcknowledgeRequest{Id: id}); err != nil {
			slog.Warn("a reminder that was dealt with may still be announced", "error", err)
		}
	}
	return nil
}

func (b *book) find(id string) int {
	return slices.IndexFunc(b.entries, func(e entry) bool { return e.ID == id })
}

func (b *book) put(ctx context.Context, e entry) error {
	if i := b.find(e.ID); i >= 0 {
		if was := b.entries[i]; !e.due() || e.Announcement != was.Announcement {
			b.withdraw(was)
		}
		b.entries[i] = e
	} else {
		if len(keep(b.entries, func(e entry) bool { return !e.done() })) >= maxReminders {
			return errFull
		}
		b.entries = append(b.entries, e)
	}
	encoded, err := json.Marshal(e)
	if err == nil {
		_, err = b.tx.ExecContext(ctx, `INSERT INTO reminders VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET reminder = excluded.reminder`, e.ID, string(encoded))
	}
	if err != nil {
		return fmt.Errorf("store a reminder: %w", err)
	}
	return nil
}

func (b *book) remove(ctx context.Context, e entry) error {
	b.withdraw(e)
	b.entries = slices.DeleteFunc(b.entries, func(other entry) bool { return other.ID == e.ID })
	if _, err := b.tx.ExecContext(ctx, `DELETE FROM reminders WHERE id = ?`, e.ID); err != nil {
		return fmt.Errorf("remove a reminder: %w", err)
	}
	return nil
}

func (b *book) withdraw(e entry) {
	if e.due() && e.Announcement != "" {
		b.stale = append(b.stale, e.Announcement)
	}
}
