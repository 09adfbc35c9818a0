package reminder

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/protobuf/types/known/timestamppb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/workloads/home/reminder/repeat"
	"nova.home.arpa/nova/workloads/home/wallclock"
)

const (
	maxText, maxNotes = 300, 2000
	startLayout       = "2006-01-02T15:04:05"
)

// entry is a stored reminder. Its methods take the time in the household's zone.
type entry struct {
	ID string `json:"id"`
	// UID is its name in the file that it came from, and otherwise its ID.
	UID   string `json:"uid"`
	Text  string `json:"text"`
	Notes string `json:"notes,omitempty"`
	Zone  string `json:"zone,omitempty"`
	repeat.Schedule
	progress
	// Undo is the progress before the last completion, until the reminder next sounds.
	Undo *progress `json:"undo,omitempty"`
}

type progress struct {
	// Next is the schedule's first time that has not come. It is a reading of the clock, so it keeps its
	// time of day in a new time zone, and it only moves on, so no time comes twice.
	Next time.Time `json:"next,omitzero"`
	// Exactly tells which of a repeated hour's two instants is meant by "in ten minutes".
	Exactly      time.Time `json:"exactly,omitzero"`
	DueSince     time.Time `json:"dueSince,omitzero"`
	SnoozedUntil time.Time `json:"snoozedUntil,omitzero"`
	SoundedAt    time.Time `json:"soundedAt,omitzero"`
	CompletedAt  time.Time `json:"completedAt,omitzero"`
	// Announcement is the id of the last one.
	Announcement string `json:"announcement,omitempty"`
}

func newEntry() entry {
	id := rand.Text()
	return entry{ID: id, UID: id}
}

// word sets the text and the notes, in the form that any file gives back.
func (e *entry) word(text, notes string) error {
	clean := func(s string) string {
		return strings.TrimSpace(norm.NFC.String(strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\n' && r != '\t' {
				return -1
			}
			return r
		}, s)))
	}
	e.Text, e.Notes = strings.Join(strings.Fields(clean(text)), " "), clean(notes)
	switch {
	case e.Text == "":
		return errors.New("a reminder needs something to say")
	case utf8.RuneCountInString(e.Text) > maxText:
		return fmt.Errorf("a reminder can be at most %d characters long", maxText)
	case utf8.RuneCountInString(e.Notes) > maxNotes:
		return fmt.Errorf("notes can be at most %d characters long", maxNotes)
	}
	return nil
}

// plan starts the entry afresh, at the schedule's first time after now. It returns the last time
// before that, if there was one.
func (e *entry) plan(schedule repeat.Schedule, exactly, now time.Time) (passed time.Time) {
	e.Schedule, e.Undo = schedule, nil
	e.progress = progress{Exactly: exactly, CompletedAt: e.CompletedAt}
	for e.Next = range schedule.From(schedule.Start) {
		break
	}
	return e.pass(now)
}

func (e entry) instant(reading time.Time, location *time.Location) time.Time {
	if !e.Exactly.IsZero() && wallclock.Reading(e.Exactly, location).Equal(reading) {
		return e.Exactly
	}
	return wallclock.FirstReached(reading, location)
}

// nextAt is zero when the schedule has run out.
func (e entry) nextAt(now time.Time) time.Time {
	if e.Next.IsZero() {
		return time.Time{}
	}
	return e.instant(e.Next, now.Location())
}

// pass moves Next beyond a moment, and returns the last time that it passed.
func (e *entry) pass(moment time.Time) (last time.Time) {
	if e.Next.IsZero() {
		return last
	}
	for e.Next = range e.From(e.Next) {
		at := e.nextAt(moment)
		if at.After(moment) {
			return last
		}
		last = at
	}
	e.Next = time.Time{}
	return last
}

// soundsAt is zero when it never will again.
func (e entry) soundsAt(now time.Time) time.Time {
	next := e.nextAt(now)
	if !e.SnoozedUntil.IsZero() && (next.IsZero() || e.SnoozedUntil.Before(next)) {
		return e.SnoozedUntil
	}
	return next
}

// comeDue reports whether the entry's time has come. Of the times missed in an outage only the last counts.
func (e *entry) comeDue(now time.Time) bool {
	if at := e.soundsAt(now); at.IsZero() || at.After(now) {
		return false
	}
	due := e.pass(now)
	if e.SnoozedUntil.After(due) && !e.SnoozedUntil.After(now) {
		due = e.SnoozedUntil
	}
	e.DueSince, e.SoundedAt, e.SnoozedUntil, e.Undo = due, now, time.Time{}, nil
	// The id depends on nothing but the time, so after a crash the queue knows it again.
	e.Announcement = fmt.Sprintf("reminder/%s/%d", e.ID, due.UnixMilli())
	return true
}

func (e entry) state() reminderv1.State {
	switch {
	case !e.SnoozedUntil.IsZero():
		return reminderv1.State_STATE_SNOOZED
	case !e.DueSince.IsZero():
		return reminderv1.State_STATE_DUE
	case !e.Next.IsZero():
		return reminderv1.State_STATE_WAITING
	}
	return reminderv1.State_STATE_DONE
}

func (e entry) due() bool  { return e.state() == reminderv1.State_STATE_DUE }
func (e entry) done() bool { return e.state() == reminderv1.State_STATE_DONE }

// open says that its time has come, or was put off, and nobody has completed it.
func (e entry) open() bool { return !e.DueSince.IsZero() || !e.SnoozedUntil.IsZero() }

// at is the one time that a list shows.
func (e entry) at(now time.Time) time.Time {
	switch {
	case e.due():
		return e.DueSince
	case e.done():
		return e.CompletedAt
	}
	return e.soundsAt(now)
}

func (e *entry) complete(now time.Time) {
	e.Undo = new(e.progress)
	if !e.open() {
		e.pass(e.nextAt(now).In(now.Location()))
	}
	e.DueSince, e.SnoozedUntil, e.CompletedAt = time.Time{}, time.Time{}, now
}

func (e *entry) snooze(length time.Duration, now time.Time) {
	from := now
	if !e.open() {
		from = e.nextAt(now).In(now.Location())
		e.pass(from)
	} else if e.DueSince.IsZero() {
		from = e.SnoozedUntil // Put off once already, before its time.
	}
	e.SnoozedUntil, e.Undo = from.Add(length), nil
}

// like reports whether two entries would say the same thing in the same place at the same times.
func (e entry) like(other entry) bool {
	return e.Zone == other.Zone && e.Rule == other.Rule && strings.EqualFold(e.Text, other.Text) &&
		(e.Start.Equal(other.Start) || !e.Next.IsZero() && e.Next.Equal(other.Next))
}

func (e entry) message(now time.Time) *reminderv1.Reminder {
	return &reminderv1.Reminder{
		Id: e.ID, Text: e.Text, Notes: e.Notes, Zone: e.Zone, Start: e.Start.Format(startLayout), Rule: e.Rule, Repeats: e.Words(),
		State: e.state(), At: stamp(e.at(now)), NextAt: stamp(e.nextAt(now)), CompletedAt: stamp(e.CompletedAt), Undoable: e.Undo != nil,
	}
}

func stamp(at time.Time) *timestamppb.Timestamp {
	if at.IsZero() {
		return nil
	}
	return timestamppb.New(at)
}
