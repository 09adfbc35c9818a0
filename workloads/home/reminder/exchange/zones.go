package exchange

import (
	"fmt"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"nova.home.arpa/nova/workloads/home/reminder/repeat"
	"nova.home.arpa/nova/workloads/home/wallclock"
)

// zones has a file's own time zones by name. Outlook's names, such as "Eastern Standard Time", are in
// no database.
type zones map[string][]observance

// observance is an offset, and the readings at which it comes into force.
type observance struct {
	offset time.Duration
	onsets []time.Time
}

const (
	// Outlook's rules count from 1601.
	earliestOnset  = 1970
	maxObservances = 200
)

func zonesOf(calendar *ical.Calendar) zones {
	found, count := zones{}, 0
	for _, zone := range calendar.Children {
		if zone.Name != ical.CompTimezone {
			continue
		}
		name := textOf(zone, ical.PropTimezoneID)
		if location, err := time.LoadLocation(name); err == nil && location != time.Local {
			continue
		}
		for _, part := range zone.Children {
			if count++; count > maxObservances {
				delete(found, name)
				return found
			}
			if o, ok := observanceOf(part); ok {
				found[name] = append(found[name], o)
			}
		}
	}
	return found
}

func observanceOf(part *ical.Component) (o observance, ok bool) {
	to, toErr := time.Parse("-0700", textOf(part, ical.PropTimezoneOffsetTo))
	start, startErr := time.Parse(readingLayout, textOf(part, ical.PropDateTimeStart))
	rule := textOf(part, ical.PropRecurrenceRule)
	if toErr != nil || startErr != nil || rule != "" && !strings.Contains(rule, "YEARLY") {
		return o, false
	}
	schedule, err := repeat.New(start.AddDate(max(earliestOnset-start.Year(), 0), 0, 0), rule, time.UTC)
	if err != nil {
		return o, false
	}
	_, seconds := to.Zone()
	o.offset = time.Duration(seconds) * time.Second
	for onset := range schedule.From(schedule.Start) {
		if o.onsets = append(o.onsets, onset); len(o.onsets) > maxObservances {
			break
		}
	}
	return o, true
}

// instant is when a zone's clocks show a reading.
func (z zones) instant(reading time.Time, name string) (time.Time, error) {
	var latest, at time.Time
	for _, o := range z[name] {
		for _, onset := range o.onsets {
			if onset.After(latest) && !onset.After(reading) {
				latest, at = onset, reading.Add(-o.offset)
			}
		}
	}
	if !latest.IsZero() {
		return at, nil
	}
	location, err := time.LoadLocation(name)
	if err != nil || location == time.Local {
		return at, fmt.Errorf("its time zone, %q, is not known", name)
	}
	return wallclock.FirstReached(reading, location), nil
}
