package routine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	// A time that fired further ahead than this came from a clock that was wrong.
	implausiblyAhead = 48 * time.Hour
	// lookBack bounds the search for the latest time that was missed.
	lookBack = 8 * 24 * time.Hour
)

// watch is what a trigger has seen, which outlasts a restart.
type watch struct {
	// Through is the moment up to which a trigger by the clock or the sun has been dealt with.
	Through time.Time `json:"through,omitzero"`
	// Read is set once a state trigger's device has been read. Since is zero while the state is not so.
	Read  bool      `json:"read,omitempty"`
	Since time.Time `json:"since,omitzero"`
	Fired bool      `json:"fired,omitempty"`

	id      string
	trigger v1.RoutineTrigger
	due     time.Time
	// chain is the routines that brought the state about.
	chain []string
}

// rewatch keeps the watch of each trigger that is as it was. One that is new or changed starts from now.
func (s *Service) rewatch(now time.Time) {
	a, before := s.almanac(), s.watches
	s.watches = map[string]*watch{}
	for _, d := range s.routines {
		for _, trigger := range d.spec.Triggers {
			id := watchID(d.name, trigger, a)
			if id == "" || !d.runnable() || s.watches[id] != nil {
				continue
			}
			w := before[id]
			if w == nil || w.Through.After(now.Add(implausiblyAhead)) {
				w = &watch{Through: now}
				s.book.put(kindWatch, id, w)
			}
			w.id, w.trigger, w.due = id, trigger, a.next(trigger, w.Through)
			s.watches[id], d.watches = w, append(d.watches, w)
		}
	}
	for id := range before {
		if s.watches[id] == nil {
			s.book.put(kindWatch, id, nil)
		}
	}
}

// watchID changes with all that a trigger's meaning depends on. It is empty for one that needs no watch.
func watchID(routine string, trigger v1.RoutineTrigger, a almanac) string {
	meaning := []any{trigger}
	switch {
	case trigger.Time != nil:
		meaning = append(meaning, a.location.String())
	case trigger.Sun != nil:
		meaning = append(meaning, a.location.String(), a.place)
	case trigger.State == nil:
		return ""
	}
	encoded, _ := json.Marshal(meaning) // It was read from JSON.
	digest := sha256.Sum256(encoded)
	return fmt.Sprintf("%s/%x", routine, digest[:8])
}

// check fires a trigger that is due, and says when to look again.
func (s *Service) check(d *definition, w *watch, view *house.House, now time.Time) time.Time {
	if w.trigger.State != nil {
		return s.checkState(d, w, view, now)
	}
	if w.due.IsZero() || now.Before(w.due) {
		return w.due
	}
	// Of several times that were missed, only the latest counts.
	a, due := s.almanac(), w.due
	after := slices.MaxFunc([]time.Time{due, now.Add(-lookBack)}, time.Time.Compare)
	for later := a.next(w.trigger, after); !later.IsZero() && !later.After(now); later = a.next(w.trigger, later) {
		due = later
	}
	lastChance := due.Add(time.Duration(max(d.spec.CatchUpMinutes, 1)) * time.Minute)
	blind := !view.Link().GetUp() && slices.ContainsFunc(d.spec.Conditions, func(c v1.RoutineCondition) bool {
		return c.State != nil && !house.IsAdapted(view.Device(c.State.Device))
	})
	from := origin{Cause: s.compiled.TriggerWords(view, w.trigger)}
	switch inTime := now.Before(lastChance); {
	case inTime && blind:
		return lastChance
	case inTime:
		s.fire(d, from, view, now)
	case blind:
		s.skip(d, from, "Home Assistant was away, so its conditions could not be read", view, due)
	default:
		s.skip(d, from, "Nova was not running at its time", view, due)
	}
	w.Through, w.due = due, a.next(w.trigger, due)
	s.book.put(kindWatch, w.id, w)
	return w.due
}

// checkState takes a device that cannot be read to be as it was, but does not fire on that guess.
func (s *Service) checkState(d *definition, w *watch, view *house.House, now time.Time) time.Time {
	so, known := holds(view, &w.trigger.State.DeviceState)
	if !known {
		return time.Time{}
	}
	hold := w.trigger.State.HeldFor.Or(0)
	if !w.Read || so == w.Since.IsZero() {
		// What was so before the trigger was written did not just happen.
		w.Since, w.Fired, w.chain = time.Time{}, !w.Read && hold == 0, nil
		if w.Read = true; so {
			w.Since = now
		}
		if so && hold < deliberateHold {
			w.chain = s.chainBehind(w.trigger.State.Device, now)
		}
		s.book.put(kindWatch, w.id, w)
	}
	if !so || w.Fired {
		return time.Time{}
	}
	if due := w.Since.Add(hold); now.Before(due) {
		return due
	}
	w.Fired = true
	s.book.put(kindWatch, w.id, w)
	s.fire(d, origin{Cause: s.compiled.TriggerWords(view, w.trigger), Chain: w.chain}, view, now)
	return time.Time{}
}
