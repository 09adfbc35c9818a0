package reminder

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/page"
)

const (
	// heardHere is how long "it" can mean a reminder that sounded in the speaker's room.
	heardHere = time.Hour
	// heardAnywhere is shorter. It covers a room without a loudspeaker, whose reminders sound everywhere.
	heardAnywhere = 2 * time.Minute
)

// ListReminders lists the reminders that match.
func (s *Service) ListReminders(_ context.Context, request *reminderv1.ListRemindersRequest) (*reminderv1.ListRemindersResponse, error) {
	now, selector := s.now(), request.GetSelector()
	entries := keep(s.entries.Now(), func(e entry) bool { return request.GetWithDone() || !e.done() })
	response := &reminderv1.ListRemindersResponse{Reminders: listed(matching(entries, selector, request.GetSpeakerZone(), s.layout(), now), selector, now)}
	var err error
	if page.Asked(request) {
		response.Reminders, response.NextPageToken, err = page.Of(request, page.Whole, response.GetReminders(), func(r *reminderv1.Reminder) page.Key {
			return page.Oldest(r.GetAt().AsTime(), r.GetId())
		})
	}
	return response, err
}

func listed(entries []entry, selector *reminderv1.Selector, now time.Time) []*reminderv1.Reminder {
	reminders := make([]*reminderv1.Reminder, len(entries))
	for i, e := range entries {
		reminders[i] = e.message(now)
		reminders[i].At = stamp(e.within(selector, now))
	}
	slices.SortStableFunc(reminders, func(a, b *reminderv1.Reminder) int { return a.GetAt().AsTime().Compare(b.GetAt().AsTime()) })
	return reminders
}

// within is the entry's first time in the selector's span, and zero when it has none.
func (e entry) within(selector *reminderv1.Selector, now time.Time) time.Time {
	from, until := selector.GetFrom(), selector.GetUntil()
	inside := func(at time.Time) bool {
		return (from == nil || !at.Before(from.AsTime())) && (until == nil || at.Before(until.AsTime()))
	}
	if at := e.at(now); inside(at) || e.due() && inside(now) {
		return at
	}
	if from != nil {
		e.pass(from.AsTime().Add(-time.Nanosecond).In(now.Location()))
	}
	if at := e.nextAt(now); inside(at) {
		return at
	}
	return time.Time{}
}

// matching keeps the entries that fit all that was said.
func matching(entries []entry, selector *reminderv1.Selector, here string, layout *house.Layout, now time.Time) []entry {
	spoken := keywords(selector.GetText())
	entries = keep(entries, func(e entry) bool {
		return (selector.GetId() == "" || selector.GetId() == e.ID) &&
			(selector.GetZone() == "" || selector.GetZone() == e.Zone || layout.Within(e.Zone, selector.GetZone())) &&
			(!selector.GetDue() || e.open()) && e.says(spoken) && !e.within(selector, now).IsZero()
	})
	if selector.GetJustSounded() {
		entries = justSounded(entries, here, layout, now)
	}
	if len(spoken) == 0 {
		return entries
	}
	return prefer(entries, func(e entry) bool { return len(keywords(e.Text)) == len(spoken) })
}

// justSounded returns several only when they sounded together.
func justSounded(entries []entry, here string, layout *house.Layout, now time.Time) []entry {
	recent := func(within time.Duration) []entry {
		return keep(entries, func(e entry) bool { return e.due() && now.Sub(e.SoundedAt) <= within })
	}
	heard := keep(recent(heardHere), func(e entry) bool { return here == "" || e.Zone == "" || layout.Within(here, e.Zone) })
	if len(heard) == 0 {
		heard = recent(heardAnywhere)
	}
	return keep(heard, func(e entry) bool {
		return !slices.ContainsFunc(heard, func(other entry) bool { return other.SoundedAt.After(e.SoundedAt) })
	})
}

func (e entry) says(spoken []string) bool {
	if len(spoken) == 0 {
		return true
	}
	own := keywords(e.Text)
	return !slices.ContainsFunc(spoken, func(word string) bool {
		return !slices.ContainsFunc(own, func(other string) bool { return inflects(word, other) || inflects(other, word) })
	})
}

// inflects lets "the bin reminder" find "bins", and "calling mum" find "call mum".
func inflects(stem, word string) bool {
	ending, found := strings.CutPrefix(word, stem)
	return found && slices.Contains([]string{"", "s", "es", "ed", "d", "ing"}, ending) || word == strings.TrimSuffix(stem, "e")+"ing"
}

var fillers = []string{"a", "an", "the", "to", "my", "your", "our", "about", "for", "of", "s"}

// keywords leaves out small words, unless there are no others.
func keywords(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	if len(words) == 0 {
		return strings.Fields(text)
	}
	return prefer(words, func(word string) bool { return !slices.Contains(fillers, word) })
}

func keep[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, one := range all {
		if wanted(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

// prefer keeps the wanted ones, or all when none is wanted.
func prefer[T any](all []T, wanted func(T) bool) []T {
	if kept := keep(all, wanted); len(kept) > 0 {
		return kept
	}
	return all
}
