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
	maxZoneRules   = 200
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

// Zones finds the time zones that one file names.
type Zones struct {
	until     time.Time
	described map[string]*ical.Component
	found     map[string]zone
	// rules counts those that were worked through, each of which can take milliseconds.
	rules int
}

// NewZones follows a file's own descriptions up to a time.
func NewZones(until time.Time) *Zones {
	return &Zones{until: until, described: map[string]*ical.Component{}, found: map[string]zone{}}
}

// Describe takes in a VTIMEZONE, and ignores any other component.
func (z *Zones) Describe(component *ical.Component) {
	if component.Name == ical.CompTimezone {
		z.described[Text(component, ical.PropTimezoneID)] = component
	}
}

// Instant is when a zone's clocks show a reading, which is held as if it were UTC.
func (z *Zones) Instant(reading time.Time, id string) (time.Time, error) {
	found, err := z.find(id)
	if err != nil {
		return time.Time{}, err
	}
	return found(reading), nil
}

// find prefers the time zone database, since a file's own description may be years old.
func (z *Zones) find(id string) (zone, error) {
	found, tried := z.found[id]
	if !tried {
		if location := locate(id); location != nil {
			found = known(location)
		} else if description := z.described[id]; description != nil {
			found, _ = z.follow(description)
		}
		z.found[id] = found
	}
	if found == nil {
		return nil, fmt.Errorf("its time zone, %.60q, is not known", id)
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

func (z *Zones) follow(description *ical.Component) (zone, error) {
	var changes []change
	for _, observance := range description.Children {
		more, err := z.changesOf(observance)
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

func (z *Zones) changesOf(observance *ical.Component) ([]change, error) {
	before, beforeErr := parseOffset(Text(observance, ical.PropTimezoneOffsetFrom))
	after, afterErr := parseOffset(Text(observance, ical.PropTimezoneOffsetTo))
	oldClock := func(wall time.Time) time.Time { return wall.Add(-before) }
	first, firstErr := parseMoment(Text(observance, ical.PropDateTimeStart), oldClock)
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
	if rule := Text(observance, ical.PropRecurrenceRule); rule != "" {
		if z.rules++; z.rules > maxZoneRules || !strings.Contains(strings.ToUpper(rule), "FREQ=YEARLY") {
			return nil, errBadRule
		}
		if err := repeat(rule, first, z.until, add); err != nil {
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
