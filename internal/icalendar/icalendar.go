// Package icalendar turns iCalendar files, as people's apps really write them, into the occurrences
// within a span of time.
package icalendar

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/emersion/go-ical"
)

const (
	// MaxOccurrences is how many an Agenda holds. The soonest stay.
	MaxOccurrences = 5000
	maxPerEvent    = 2000
	maxOmissions   = 3
)

// Span is the time of interest. End is not part of it.
type Span struct {
	Start, End time.Time
	// Location is where dates, and times without a zone, are read.
	Location *time.Location
}

func (s Span) touches(o Occurrence) bool {
	return o.Start.Before(s.End) && (o.End.After(s.Start) || !o.Start.Before(s.Start))
}

// Occurrence is one time that an event happens.
type Occurrence struct {
	Title, Location string
	Start, End      time.Time
	AllDay          bool
}

// Agenda gathers the occurrences of any number of files.
type Agenda struct {
	Span Span

	occurrences []Occurrence
	overflowed  bool
	omissions   []string
	omitted     int
}

// Add fails only when the file as a whole is of no use, or ctx ends. A bad event is an omission.
func (a *Agenda) Add(ctx context.Context, file []byte) error {
	pieces, err := split(file)
	if err != nil {
		return err
	}
	all, err := a.readSeries(ctx, pieces)
	for _, s := range all {
		s.dropSuperseded()
		a.keep(s.exceptional(a.Span))
		for _, master := range s.masters {
			if err := ctx.Err(); err != nil {
				return err
			}
			if found, err := s.regular(master, a.Span); err != nil {
				a.omitEvent(master.title, err)
			} else {
				a.keep(found)
			}
		}
	}
	return err
}

func (a *Agenda) readSeries(ctx context.Context, pieces []*piece) ([]*series, error) {
	r := reader{a.Span, NewZones(a.Span.End.AddDate(1, 0, 0))}
	// A zone may be described after the events that use it.
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Compare(b.kind, a.kind) })
	var all []*series
	byUID := map[string]*series{}
	for _, p := range pieces {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		component, err := p.decode()
		if p.kind == ical.CompTimezone {
			if err == nil {
				r.zones.Describe(component)
			}
			continue
		}
		var e *event
		if err == nil {
			e, err = r.readEvent(component)
		}
		if err != nil {
			a.omitEvent(unescaper.Replace(p.title), err)
			continue
		}
		if byUID[e.uid] == nil || e.uid == "" {
			byUID[e.uid] = &series{}
			all = append(all, byUID[e.uid])
		}
		byUID[e.uid].add(e)
	}
	return all, nil
}

func (a *Agenda) keep(found []Occurrence) {
	if a.occurrences = append(a.occurrences, found...); len(a.occurrences) > 2*MaxOccurrences {
		a.settle()
	}
}

// settle also drops twins: an invitation is often in two of one account's calendars.
func (a *Agenda) settle() {
	order := func(a, b Occurrence) int {
		return cmp.Or(a.Start.Compare(b.Start), a.End.Compare(b.End), cmp.Compare(a.Title, b.Title), cmp.Compare(a.Location, b.Location))
	}
	slices.SortFunc(a.occurrences, order)
	a.occurrences = slices.CompactFunc(a.occurrences, func(a, b Occurrence) bool { return order(a, b) == 0 })
	if len(a.occurrences) > MaxOccurrences {
		a.occurrences, a.overflowed = a.occurrences[:MaxOccurrences], true
	}
}

func (a *Agenda) omitEvent(title string, cause error) {
	if title == "" {
		a.Omit(fmt.Sprintf("an event is left out, as %v", cause))
	} else {
		a.Omit(fmt.Sprintf("%.60q is left out, as %v", title, cause))
	}
}

// Omit notes something that is left out, as a clause.
func (a *Agenda) Omit(clause string) {
	if a.omitted++; a.omitted <= maxOmissions {
		a.omissions = append(a.omissions, clause)
	}
}

// Result returns the occurrences by their start, and a few clauses on what was left out.
func (a *Agenda) Result() (occurrences []Occurrence, omissions []string) {
	a.settle()
	omissions = slices.Clone(a.omissions)
	if more := a.omitted - maxOmissions; more > 0 {
		omissions = append(omissions, fmt.Sprintf("%d more cannot be read", more))
	}
	if a.overflowed {
		omissions = append(omissions, fmt.Sprintf("only the first %d events are kept", MaxOccurrences))
	}
	return a.occurrences, omissions
}
