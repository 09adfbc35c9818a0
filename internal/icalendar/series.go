package icalendar

import (
	"slices"
	"time"
)

// series is the events that share a UID.
type series struct{ masters, exceptions []*event }

func (s *series) add(e *event) {
	if e.replaces == nil {
		s.masters = append(s.masters, e)
	} else {
		s.exceptions = append(s.exceptions, e)
	}
}

// dropSuperseded keeps each event's last revision. Those of one revision all stay, since some feeds
// give every event the same UID.
func (s *series) dropSuperseded() {
	type identity struct {
		exception bool
		replaces  int64
	}
	identify := func(e *event) identity {
		if e.replaces == nil {
			return identity{}
		}
		return identity{true, e.replaces.instant().Unix()}
	}
	newest := map[identity]int{}
	for _, e := range slices.Concat(s.masters, s.exceptions) {
		newest[identify(e)] = max(newest[identify(e)], e.sequence)
	}
	superseded := func(e *event) bool { return max(0, e.sequence) < newest[identify(e)] }
	s.masters, s.exceptions = slices.DeleteFunc(s.masters, superseded), slices.DeleteFunc(s.exceptions, superseded)
	slices.SortFunc(s.exceptions, func(a, b *event) int { return a.replaces.instant().Compare(b.replaces.instant()) })
}

// exceptional returns the occurrences that stand in for some of the series' own. An invitation to
// one meeting of a series comes with no master at all.
func (s *series) exceptional(span Span) (found []Occurrence) {
	if len(s.masters) == 1 && s.masters[0].cancelled {
		return nil
	}
	for _, e := range s.exceptions {
		if e.title == "" && len(s.masters) > 0 {
			e.title = s.masters[0].title
		}
		if o := e.at(e.start, e.length); !e.cancelled && span.touches(o) {
			found = append(found, o)
		}
	}
	return found
}

// regular returns a master's occurrences, less those that were removed or replaced.
func (s *series) regular(master *event, span Span) (found []Occurrence, err error) {
	if master.cancelled {
		return nil, nil
	}
	gone := s.gone(master, span)
	var shifts []*event
	// A reading is less than a day from its instant.
	last := span.End.UTC().Add(day)
	for _, e := range s.exceptions {
		if e.andLater {
			shifts = append(shifts, e)
			last = slices.MaxFunc([]time.Time{last, span.End.UTC().Add(2*day + e.replaces.instant().Sub(e.start.instant()))}, time.Time.Compare)
		}
	}
	add := func(start moment, l length) {
		if gone(start) || len(found) > maxPerEvent {
			return
		}
		e := master
		for _, shift := range slices.Backward(shifts) {
			if shift.replaces.instant().Before(start.instant()) {
				moved := start.wall.Sub(readingOf(*shift.replaces, start.zone))
				e, start, l = shift, moment{shift.start.wall.Add(moved), shift.start.zone, shift.start.isDate}, shift.length
				break
			}
		}
		if o := e.at(start, l); !e.cancelled && span.touches(o) {
			found = append(found, o)
		}
	}
	add(master.start, master.length)
	for _, extra := range master.added {
		start, l := extra.start, master.length
		switch {
		case master.start.isDate:
			start = moment{span.dateOf(start), master.start.zone, true}
		case start.isDate:
			start = moment{start.wall.Add(master.start.wall.Sub(master.start.wall.Truncate(day))), master.start.zone, false}
		case extra.length != nil:
			l = *extra.length
		}
		add(start, l)
	}
	if master.rule != "" {
		err = repeat(master.rule, master.start, last, func(wall time.Time) {
			add(moment{wall, master.start.zone, master.start.isDate}, master.length)
		})
	}
	if err == nil && len(found) > maxPerEvent {
		err = errTooOften
	}
	return found, err
}

// gone matches by day where either side has only a date.
func (s *series) gone(master *event, span Span) func(start moment) bool {
	instants, dates := map[int64]bool{}, map[int64]bool{}
	note := func(m moment) {
		if m.isDate || master.start.isDate {
			dates[span.dateOf(m).Unix()] = true
		} else {
			instants[m.instant().Unix()] = true
		}
	}
	for _, removed := range master.removed {
		note(removed.start)
	}
	for _, e := range s.exceptions {
		note(*e.replaces)
	}
	return func(start moment) bool {
		return dates[start.wall.Truncate(day).Unix()] || len(instants) > 0 && instants[start.instant().Unix()]
	}
}

// readingOf is what a zone's clocks showed at a moment.
func readingOf(m moment, in zone) time.Time {
	at := m.instant()
	wall := at.Add(at.Sub(in(at)))
	return wall.Add(at.Sub(in(wall)))
}

func (e *event) at(start moment, l length) Occurrence {
	return Occurrence{
		Title: e.title, Location: e.location, AllDay: start.isDate,
		Start: start.instant(), End: start.zone(start.wall.AddDate(0, 0, l.days)).Add(l.exact),
	}
}
