package watch

import (
	"fmt"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
)

const (
	// dampRise is how many points of humidity above the last hours' bear a leak out.
	dampRise = 10
	trailing = 2 * time.Hour
)

var hazards = map[string]struct {
	watch                  v1.WatchName
	what, advice, innocent string
}{
	"smoke":           {v1.WatchSmoke, "Smoke", "Get everyone out, and then call the fire service.", "Cooking or steam can set it off."},
	"carbon_monoxide": {v1.WatchCarbonMonoxide, "Carbon monoxide", "Get everyone into fresh air, and then call for help.", "An alarm at the end of its life can sound, but this gas has no smell."},
	"gas":             {v1.WatchGas, "Gas", "Get everyone out, and touch no switch.", "A spray or a solvent can set it off."},
	"moisture":        {v1.WatchWaterLeak, "Water", "Look now, and shut off the water if it is running.", "A mop or a splash may have wetted the sensor."},
}

// Alarms returns what threatens life. It remembers nothing and weighs nothing.
func Alarms(view *house.House, index *Index, declared []v1.Watch) (found []Finding) {
	for _, id := range index.Hazards {
		sensor := view.Device(id)
		if !view.Live(sensor) || !isOn(sensor) {
			continue
		}
		if setting := SettingOf(hazards[sensor.GetClass()].watch, declared); setting.Urgency == v1.UrgencyLifeSafety && setting.Covers(id) {
			found = append(found, hazardAt(sensor, view, index, budget.Life))
		}
	}
	return found
}

// hazardAt counts the zone's other hazard sensors that are on too. One that is off proves nothing, since it is elsewhere.
func hazardAt(sensor *housev1.Device, view *house.House, index *Index, stakes budget.Stakes) Finding {
	hazard, place := hazards[sensor.GetClass()], sensor.GetName()
	if zone := view.Zone(sensor.GetZone()); zone != nil {
		place = zone.GetName()
	}
	f := about(hazard.watch, sensor, stakes)
	f.Statement = fmt.Sprintf("%s detected: %s.", hazard.what, place)
	f.Question = fmt.Sprintf("%s has gone off, though it is not trusted. Is anything wrong there?", sensor.GetName())
	f.Past = fmt.Sprintf("%s was detected: %s.", hazard.what, place)
	f.Advice, f.Innocent, f.WouldChange = hazard.advice, hazard.innocent, "Someone looks, and finds nothing."
	for _, id := range index.Hazards {
		other := view.Device(id)
		alike := (other.GetClass() == "moisture") == (sensor.GetClass() == "moisture")
		if other != sensor && alike && sensor.GetZone() != "" && other.GetZone() == sensor.GetZone() && isOn(other) {
			f.Reports = append(f.Reports, reportOf(other))
		}
	}
	return f
}

func (w *Watcher) leaks(scene Scene) (found []Finding) {
	var damp []*housev1.Device
	for _, hygrometer := range scene.each(scene.Index.hygrometers) {
		humidity, known := Reading(hygrometer)
		usual, trailed := w.usualHumidity[hygrometer.GetId()]
		switch {
		case !known:
		case !trailed:
			w.usualHumidity[hygrometer.GetId()] = humidity
		default:
			w.usualHumidity[hygrometer.GetId()] = usual + (humidity-usual)*float64(scene.Passed)/float64(trailing)
			if humidity >= usual+dampRise && hygrometer.GetZone() != "" {
				damp = append(damp, hygrometer)
			}
		}
	}
	if SettingOf(v1.WatchWaterLeak, scene.Declared).Urgency == v1.UrgencyLifeSafety {
		return nil
	}
	for _, sensor := range scene.each(scene.Index.Hazards) {
		if sensor.GetClass() != "moisture" {
			continue
		}
		// Water can drown the sensor that found it.
		wet := isOn(sensor) || !sensor.GetAvailable() && scene.Open(Key(v1.WatchWaterLeak, sensor.GetId()))
		lasted, due := w.overdue(scene, spell{watch: v1.WatchWaterLeak, subject: sensor.GetId(), so: wet})
		if !due {
			continue
		}
		f := hazardAt(sensor, scene.House, scene.Index, budget.High)
		f.Lasted = lasted
		for _, hygrometer := range damp {
			if hygrometer.GetZone() == sensor.GetZone() {
				f.Reports = append(f.Reports, reportOf(hygrometer))
			}
		}
		found = append(found, f)
	}
	return found
}
