package main

import (
	"math"
	"slices"
	"strings"

	v1 "nova.home.arpa/nova/api/v1"
)

// event is something that the household would want to know of.
type event struct {
	watch         v1.WatchName
	entity        string
	from, minutes int
}

func (e event) threatensLife() bool {
	return e.watch == v1.WatchSmoke || e.watch == v1.WatchCarbonMonoxide
}

// seeded is what was put into a month.
type seeded struct {
	events []event
	// faulty sensors, by entity, with the minute at which each went wrong.
	faulty map[string]int
	// copier repeats another sensor.
	copier string
	// degraded is when Nova is, for two hours.
	degraded int
}

// seedEvents puts each at any time of the month, the days on which Nova knows nothing yet included.
func (d *days) seedEvents() (s seeded) {
	happen := func(watch v1.WatchName, entity string, earliest, latest, shortest, longest int, value func(int) float64) event {
		for {
			e := event{watch, entity, d.IntN(28)*day + d.between(earliest, latest), d.between(shortest, longest)}
			if !slices.ContainsFunc(s.events, func(o event) bool {
				return o.entity == entity && e.from < o.from+o.minutes+2*hour && o.from < e.from+e.minutes+2*hour
			}) {
				d.fill(entity, e.from, e.minutes, value)
				s.events = append(s.events, e)
				return e
			}
		}
	}
	on, gone := d.about(1, 0), func(int) float64 { return away }
	happen(v1.WatchSmoke, smoke, 0, 5*hour, 1, 10, on)
	happen(v1.WatchSmoke, smoke, 8*hour, 21*hour, 1, 10, on)
	s.degraded = happen(v1.WatchCarbonMonoxide, monoxide, 0, day-1, 5, 30, on).from - hour
	happen(v1.WatchWaterLeak, kitchenLeak, 0, day-1, 10, 3*hour, on)
	leak := happen(v1.WatchWaterLeak, bathLeak, 0, day-1, 10, 3*hour, on)
	d.fill(humidity, leak.from+5, leak.minutes, d.about(75, 2))
	for range 4 {
		e := happen(v1.WatchLeftOpen, garage, 7*hour, 23*hour, 30, 8*hour, on)
		d.hold(garageMotion, e.from+2, e.minutes-2, 0)
	}
	for range 2 {
		e := happen(v1.WatchLeftOpen, frontDoor, 7*hour, 23*hour, 30, 3*hour, on)
		d.hold(hallMotion, e.from+2, e.minutes-2, 0)
	}
	for _, window := range []string{bedroomWindow, bedroomWindow, kitchenWindow} {
		happen(v1.WatchWindowWhileHeating, window, 7*hour, 20*hour, hour, 6*hour, on)
	}
	happen(v1.WatchLowBattery, lockBattery, 0, day-1, 2*day, 5*day, func(minute int) float64 { return float64(9 + minute/(3*hour)%3) })
	happen(v1.WatchLowBattery, alarmBattery, 0, day-1, 2*day, 5*day, func(minute int) float64 { return float64(6 + minute/(3*hour)%3) })
	happen(v1.WatchUnusualPower, freezer, 0, day-1, 6*hour, day, d.about(140, 4))
	happen(v1.WatchUnusualPower, freezer, 0, day-1, 6*hour, day, d.about(0, 0))
	happen(v1.WatchUnusualPower, heater, 9*hour, 17*hour, 4*hour, 14*hour, d.about(1500, 15))
	d.meterAll()
	d.dropOut()
	for _, entity := range []string{"lock.front_door", "valve.sprinklers"} {
		d.of(entity)
		happen(v1.WatchSilentDevice, entity, 0, day-1, day, 3*day, gone)
	}
	return s
}

// seedFaults breaks six sensors for good, each in its own way, at least a week before the month ends.
func (d *days) seedFaults(s *seeded) {
	s.faulty = map[string]int{}
	breakDown := func(entity string) int {
		s.faulty[entity] = d.between(3*day, 23*day)
		return s.faulty[entity]
	}
	rooms := slices.Clone(roomSensors)
	d.Shuffle(len(rooms), func(i, j int) { rooms[i], rooms[j] = rooms[j], rooms[i] })
	d.hold(rooms[0], breakDown(rooms[0]), month, away)
	d.hold(rooms[1], breakDown(rooms[1]), month, 18.4)
	for minute := breakDown(rooms[2]); minute < month; minute += d.between(hour, 12*hour) {
		d.hold(rooms[2], minute, d.between(1, 10), []float64{85, -127, 655.3}[d.IntN(3)])
	}
	d.fill(rooms[3], breakDown(rooms[3]), month, func(minute int) float64 { return d.of(rooms[4])[minute] })
	s.copier = rooms[3]
	drifting := loungeSensors[d.IntN(len(loungeSensors))]
	from := breakDown(drifting)
	d.fill(drifting, from, month, func(minute int) float64 {
		return math.Round(10*d.of(drifting)[minute]+min(70, float64((minute-from)/hour))) / 10
	})
	// A corroded probe reads wet now and then, and more often on a damp night.
	for minute := breakDown(badLeak); minute < month; minute += d.between(4*hour, 40*hour) {
		for at, blips := minute, d.between(1, 8); blips > 0; at, blips = at+d.between(3, 20), blips-1 {
			d.hold(badLeak, at, d.between(1, 2), 1)
		}
	}
}

// triggers counts the alerts of the automations that a careful owner would write: a hazard at once, a battery
// that falls to 15%, a threshold for the freezer and the heater, and, after five minutes, an open outer door,
// a window open in the heating's hours, and a device that is unavailable.
func (d *days) triggers() (count, dropouts int) {
	for entity, readings := range d.readings {
		spells := func(minutes int, so func(minute int) bool) {
			run := 0
			for minute := range readings {
				if run++; !so(minute) {
					run = 0
				}
				if run == minutes {
					count++
				}
			}
		}
		on := func(minute int) bool { return readings[minute] == 1 }
		switch {
		case slices.Contains([]string{smoke, monoxide, kitchenLeak, bathLeak, badLeak}, entity):
			spells(1, on)
		case entity == frontDoor, entity == garage:
			spells(5, on)
		case strings.HasSuffix(entity, "_window"):
			spells(5, func(minute int) bool { return on(minute) && minute%day >= 6*hour && minute%day < 22*hour })
		case strings.HasSuffix(entity, "_battery"):
			spells(1, func(minute int) bool { return readings[minute] <= 15 })
		case entity == freezer:
			spells(5, func(minute int) bool { return readings[minute] > 120 })
			spells(hour, func(minute int) bool { return readings[minute] < 10 })
		case entity == heater:
			spells(2*hour, func(minute int) bool { return readings[minute] > 100 })
		}
		before := count
		spells(5, func(minute int) bool { return math.IsNaN(readings[minute]) })
		dropouts += count - before
	}
	return count, dropouts
}
