package reminder

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	// longestSleep bounds how long a step of the system clock, or a new time zone, goes unnoticed.
	longestSleep = time.Minute
	// retryInterval paces a database that refuses writes.
	retryInterval = time.Second
	keepDone      = 30 * 24 * time.Hour
	// A panel at rest shows what is due and what sounds within shownAhead, up to maxShown.
	shownAhead = time.Hour
	maxShown   = 20
)

// Run announces reminders as they come due, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for {
		entries, changed := s.entries.Get()
		sleep := s.untilNext(entries)
		if sleep <= 0 {
			err := s.actOnDue(ctx)
			if err != nil && ctx.Err() == nil {
				slog.Error("reminders cannot come due; trying again", "error", err)
				sleep = retryInterval
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		case <-time.After(sleep):
		}
	}
}

func (s *Service) untilNext(entries []entry) time.Duration {
	now, sleep := s.now(), longestSleep
	for i := range entries {
		if at := entries[i].soundsAt(now); !at.IsZero() {
			sleep = min(sleep, at.Sub(now))
		} else if entries[i].forgotten(now) {
			return 0
		}
	}
	return sleep
}

func (e entry) forgotten(now time.Time) bool { return e.done() && now.Sub(e.CompletedAt) > keepDone }

// actOnDue announces before it records. A crash in between repeats the announcement's id, which is
// then ignored, so a reminder is neither lost nor said twice.
func (s *Service) actOnDue(ctx context.Context) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	now := s.now()
	var due []entry
	for _, e := range s.entries.Now() {
		if e.comeDue(now) {
			due = append(due, e)
		}
	}
	slices.SortStableFunc(due, func(a, b entry) int { return a.DueSince.Compare(b.DueSince) })
	for _, e := range due {
		if err := s.deps.Announcer.Post(ctx, &announcementv1.Announcement{Id: e.Announcement, Zone: e.Zone, Text: e.spoken()}, e.DueSince); err != nil {
			return err
		}
		if tell := s.deps.Settings().Tell; len(tell) > 0 {
			if _, err := s.deps.Send(ctx, message.Message{To: message.To{People: tell}, Text: e.spoken(), Key: "reminder/" + e.Announcement}); err != nil {
				return err
			}
		}
	}
	return s.commit(ctx, func(ctx context.Context, b *book) error {
		for _, e := range due {
			if err := b.put(ctx, e); err != nil {
				return err
			}
		}
		for _, e := range keep(b.entries, func(e entry) bool { return e.forgotten(now) }) {
			if err := b.remove(ctx, e); err != nil {
				return err
			}
		}
		return receipts.Forget(ctx, b.tx, now)
	})
}

func (e entry) spoken() string {
	if strings.TrimRight(e.Text, ".!?") != e.Text {
		return "Reminder: " + e.Text
	}
	return "Reminder: " + e.Text + "."
}

// Changed returns a channel that closes when a reminder is next made, changed or due.
func (s *Service) Changed() <-chan struct{} {
	_, changed := s.entries.Get()
	return changed
}

// Due lists what a panel at rest shows: those that are due, the newest first, and then those that soon will be.
func (s *Service) Due(context.Context) ([]*panelv1.Due, error) {
	now, all := s.now(), s.entries.Now()
	due := keep(all, entry.due)
	soon := keep(all, func(e entry) bool { return !e.due() && !e.done() && e.at(now).Sub(now) <= shownAhead })
	slices.SortStableFunc(due, func(a, b entry) int { return b.DueSince.Compare(a.DueSince) })
	slices.SortStableFunc(soon, func(a, b entry) int { return a.at(now).Compare(b.at(now)) })
	entries := slices.Concat(due, soon)
	var shown []*panelv1.Due
	for _, e := range entries[:min(len(entries), maxShown)] {
		_, initial := utf8.DecodeRuneInString(e.Text)
		shown = append(shown, &panelv1.Due{
			Id: e.ID, Title: strings.ToUpper(e.Text[:initial]) + e.Text[initial:], Icon: "bell", ZoneName: s.layout().Zone(e.Zone).GetName(),
			At: stamp(e.at(now)), Reminder: true, Outstanding: e.due(),
		})
	}
	return shown, nil
}
