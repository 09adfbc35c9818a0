package watch

import (
	"math"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
)

const (
	justOpened = 2 * time.Minute
	// Thermometers in one room agree within agreeCelsius. One outside a room's range measures something else.
	agreeCelsius             = 3
	coldestRoom, warmestRoom = 5, 40
)

// Check is an everyday occasion on which other sensors can bear one out. The first report is its own.
type Check struct {
	// Event is the same for all of an occasion.
	Event   string
	Reports []corroborate.Report
}

// Passings are the doors that have just opened, with the motion beside them. It follows Look.
func (w *Watcher) Passings(scene Scene) (checks []Check) {
	for _, door := range scene.each(scene.Index.doors) {
		if lasted, open := w.Spells[Key(v1.WatchLeftOpen, door.GetId())]; !open || lasted > justOpened || door.GetZone() == "" {
			continue
		}
		check := Check{Event: scene.Now.UTC().Format("passing/2006-01-02T15"), Reports: []corroborate.Report{reportOf(door)}}
		for _, sensor := range scene.each(scene.Index.motion) {
			if sensor.GetZone() == door.GetZone() && isOn(sensor) {
				check.Reports = append(check.Reports, reportOf(sensor))
			}
		}
		checks = append(checks, check)
	}
	return checks
}

// Comparisons hold each thermometer against the others in its zone.
func Comparisons(scene Scene) (checks []Check) {
	byZone := map[string][]*housev1.Device{}
	for _, sensor := range scene.each(scene.Index.thermometers) {
		if celsius, known := Reading(sensor); known && celsius >= coldestRoom && celsius <= warmestRoom && sensor.GetZone() != "" {
			byZone[sensor.GetZone()] = append(byZone[sensor.GetZone()], sensor)
		}
	}
	for _, id := range scene.Index.thermometers {
		sensor := scene.House.Device(id)
		own, known := Reading(sensor)
		if !known || own < coldestRoom || own > warmestRoom {
			continue
		}
		check := Check{Event: scene.Now.UTC().Format("comparison/2006-01-02T15"), Reports: []corroborate.Report{reportOf(sensor)}}
		for _, other := range byZone[sensor.GetZone()] {
			switch theirs, _ := Reading(other); {
			case other == sensor:
			case math.Abs(own-theirs) <= agreeCelsius:
				check.Reports = append(check.Reports, reportOf(other))
			default:
				check.Reports = append(check.Reports, against(other))
			}
		}
		checks = append(checks, check)
	}
	return checks
}
