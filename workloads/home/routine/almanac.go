package routine

import (
	"slices"
	"strings"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/routine/sun"
	"nova.home.arpa/nova/workloads/home/wallclock"
)

// sunSearchDays outlasts a polar night, with a week to find the right day in.
const sunSearchDays = 380

// almanac says when the household's clock and sun do things.
type almanac struct {
	location *time.Location
	place    sun.Place
}

// next is the first moment after a given one at which a trigger is due, or zero for never.
func (a almanac) next(trigger v1.RoutineTrigger, after time.Time) time.Time {
	if clock := trigger.Time; clock != nil {
		year, month, day := after.In(a.location).Date()
		// The day before counts, since a jump of the clocks can carry its reading past midnight.
		for i := -1; i <= 14; i++ {
			reading := time.Date(year, month, day+i, 0, config.MinuteOfDay(clock.At), 0, 0, time.UTC)
			if due := wallclock.FirstReached(reading, a.location); due.After(after) && onDay(clock.Days, reading) {
				return due
			}
		}
	}
	if solar := trigger.Sun; solar != nil && a.place.Known() {
		for event, set := range a.place.Days(after.Add(-24*time.Hour), sunSearchDays) {
			if solar.Event == v1.Sunset {
				event = set
			}
			if due := event.Add(time.Duration(solar.OffsetMinutes) * time.Minute); due.After(after) && onDay(solar.Days, due.In(a.location)) {
				return due
			}
		}
	}
	return time.Time{}
}

func onDay(days []v1.RoutineDay, date time.Time) bool {
	return len(days) == 0 || slices.Contains(days, v1.RoutineDay(strings.ToLower(date.Weekday().String())))
}
