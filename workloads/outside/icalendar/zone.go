package icalendar

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/emersion/go-ical"
)

const (
	day            = 24 * time.Hour
	maxZoneChanges = 5000
)

// A zone turns a reading of its clocks, held as if it were UTC, into an instant. As RFC 5545 has
// it, a reading that occurs twice is the first, and one that is skipped takes the offset from before.
type zone func(wall time.Time) time.Time

func utc(wall time.Time) time.Time { return wall }

// known does not leave it to time.Date, which promises neither choice.
func known(location *time.Location) zone {
	offset := func(at time.Time) time.Duration {
		_, seconds := at.In(location).Zone()
		return time.Duration(seconds) * time.Second
	}
	return func(wall time.Time) time.Time {
		before, after := offset(wall.Add(-day)), offset(wall.Add(day))
		if offset(wall.Add(-before)) != before && offset(wall.Add(-after)) == after {
			return wall.Add(-after)
		}
		return wall.Add(-before)
	}
}

// zones finds the zones that one file names.
type zones struct {
	span      Span
	described map[string]*ical.Component
	found     map[string]zone
}

// find prefers the time zone database, since a file's own description may be years old.
func (z *zones) find(id string) (zone, error) {
	found, tried := z.found[id]
	if !tried {
		if location := locate(id); location != nil {
			found = known(location)
		} else if description := z.described[id]; description != nil {
			found, _ = describedZone(description, z.span.End.AddDate(1, 0, 0))
		}
		z.found[id] = found
	}
	if found == nil {
		return nil, fmt.Errorf("its time zone %.60q is unknown", id)
	}
	return found, nil
}

// locate takes Europe/Paris, Outlook's "Romance Standard Time" and /mozilla.org/20050126_1/Europe/Paris.
func locate(id string) *time.Location {
	if name, windows := windowsZones[id]; windows {
		id = name
	}
	const mostParts = 3 // America/Argentina/Salta
	parts := strings.Split(id, "/")
	for first := max(0, len(parts)-mostParts); first < len(parts); first++ {
		name := strings.Join(parts[first:], "/")
		if location, err := time.LoadLocation(name); err == nil && name != "" && name != "Local" {
			return location
		}
	}
	return nil
}

// change is a change of the clocks.
type change struct {
	// from is the first reading that has the new offset.
	from          time.Time
	before, after time.Duration
}

func describedZone(description *ical.Component, until time.Time) (zone, error) {
	var changes []change
	for _, observance := range description.Children {
		more, err := changesOf(observance, until)
		if changes = append(changes, more...); err != nil || len(changes) > maxZoneChanges {
			return nil, errMalformed
		}
	}
	if len(changes) == 0 {
		return nil, errMalformed
	}
	slices.SortFunc(changes, func(a, b change) int { return a.from.Compare(b.from) })
	return func(wall time.Time) time.Time {
		next := sort.Search(len(changes), func(i int) bool { return changes[i].from.After(wall) })
		if next == 0 {
			return wall.Add(-changes[0].before)
		}
		return wall.Add(-changes[next-1].after)
	}, nil
}

func changesOf(observance *ical.Component, until time.Time) ([]change, error) {
	before, beforeErr := parseOffset(value(observance, ical.PropTimezoneOffsetFrom))
	after, afterErr := parseOffset(value(observance, ical.PropTimezoneOffsetTo))
	oldClock := func(wall time.Time) time.Time { return wall.Add(-before) }
	first, firstErr := parseMoment(value(observance, ical.PropDateTimeStart), oldClock)
	if err := errors.Join(beforeErr, afterErr, firstErr); err != nil {
		return nil, err
	}
	var changes []change
	add := func(wall time.Time) { changes = append(changes, change{wall.Add(max(0, after-before)), before, after}) }
	add(first.wall)
	for _, prop := range observance.Props.Values(ical.PropRecurrenceDates) {
		for text := range strings.SplitSeq(prop.Value, ",") {
			onset, err := parseMoment(text, oldClock)
			if err != nil {
				return nil, err
			}
			add(onset.wall)
		}
	}
	if rule := value(observance, ical.PropRecurrenceRule); rule != "" {
		if err := repeat(rule, first, until, add); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

func parseOffset(text string) (time.Duration, error) {
	parsed, err := time.Parse("-0700", text)
	if err != nil {
		parsed, err = time.Parse("-070000", text)
	}
	_, seconds := parsed.Zone()
	return time.Duration(seconds) * time.Second, err
}
