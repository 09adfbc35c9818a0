// Package wallclock turns readings of a place's clocks into instants, and back. A reading is held as
// a time in UTC, where every day has 24 hours.
package wallclock

import "time"

// Reading is what a place's clocks show at an instant, to the second.
func Reading(at time.Time, location *time.Location) time.Time {
	_, offset := at.In(location).Zone()
	return time.Unix(at.Unix()+int64(offset), 0).UTC()
}

// FirstReached is when a place's clocks first show a reading, or jump past it. Around a clock
// change time.Date may choose either side, so the offsets are tried here.
func FirstReached(reading time.Time, location *time.Location) time.Time {
	for moment := reading.Add(-24 * time.Hour).In(location); ; {
		_, offset := moment.Zone()
		shown := reading.Add(-time.Duration(offset) * time.Second)
		if shown.Before(moment) {
			return moment
		}
		_, change := moment.ZoneBounds()
		if change.IsZero() || shown.Before(change) {
			return shown
		}
		moment = change
	}
}
