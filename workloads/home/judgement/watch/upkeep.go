package watch

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
)

const (
	// Crowd is how many falling silent together point to a hub, and not to any of them.
	Crowd = 5
	// Together is how close in time they must be.
	Together = 10 * time.Minute
	// Several is the subject of a finding about a crowd.
	Several = "several"
	// A battery is low from lowPercent, and stays so up to soundPercent, since its reading follows the room's warmth.
	lowPercent, soundPercent = 15, 25
)

// silences gives one finding for a product, however many of its parts are away.
func (w *Watcher) silences(scene Scene) (found []Finding) {
	setting, alive := SettingOf(v1.WatchSilentDevice, scene.Declared), map[string]bool{}
	devices := scene.each(scene.Index.answering)
	for _, device := range devices {
		if device.GetAvailable() {
			w.Answered[device.GetId()], alive[productOf(device)] = true, true
		}
	}
	named := map[string]bool{}
	for _, device := range devices {
		id, product := device.GetId(), productOf(device)
		guards := house.IsHazardSensor(device) || device.GetKind() == house.KindLock
		// What has never answered was not lost, unless it is something on which the household relies.
		silent := !device.GetAvailable() && (guards || !alive[product] && (w.Answered[id] || scene.Open(Key(v1.WatchSilentDevice, id))))
		s := spell{watch: v1.WatchSilentDevice, subject: id, so: silent, habitual: !guards, least: Together}
		stakes := budget.Slight
		switch kind := device.GetKind(); {
		case guards:
			stakes, s.haste = budget.Medium, 6
		case house.IsWayIn(device), kind == house.KindClimate, kind == house.KindValve, kind == house.KindWaterHeater, kind == house.KindAlarmPanel:
			stakes = budget.Low
		}
		lasted, due := w.overdue(scene, s)
		if !due || named[product] && !guards || !setting.Covers(id) {
			continue
		}
		named[product] = true
		name := device.GetName()
		found = append(found, Finding{
			Watch: v1.WatchSilentDevice, Subject: id, Called: name, Zone: device.GetZone(), Stakes: stakes, Direct: true, Lasted: lasted,
			Statement: name + " has stopped answering.", Past: name + " did not answer for a while.", Advice: "Check its battery or its power.",
			WouldChange: "It answers again.", Innocent: "It may have been unplugged on purpose.",
		})
	}
	return crowded(found)
}

// crowded puts one finding in the place of those that began together.
func crowded(found []Finding) (kept []Finding) {
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Lasted, b.Lasted) })
	var crowd []Finding
	for len(found) > 0 {
		size := 1
		for size < len(found) && found[size].Lasted-found[size-1].Lasted < Together {
			size++
		}
		if size >= Crowd {
			crowd = append(crowd, found[:size]...)
		} else {
			kept = append(kept, found[:size]...)
		}
		found = found[size:]
	}
	if len(crowd) == 0 {
		return kept
	}
	gravest := slices.MaxFunc(crowd, func(a, b Finding) int { return cmp.Compare(a.Stakes, b.Stakes) })
	who := fmt.Sprintf("%s and %d other devices", gravest.Called, len(crowd)-1)
	return append(kept, Finding{
		Watch: v1.WatchSilentDevice, Subject: Several, Called: "several devices", Stakes: max(gravest.Stakes, budget.Low), Direct: true, Lasted: gravest.Lasted,
		Statement: who + " have stopped answering.", Past: who + " did not answer for a while.", Advice: "Check the hub or the network that they share.",
		WouldChange: "They answer again.", Innocent: "They may share a switch that was turned off on purpose.",
	})
}

func (w *Watcher) batteries(scene Scene) (found []Finding) {
	for _, battery := range scene.each(scene.Index.batteries) {
		level, known := Reading(battery)
		open, advice := scene.Open(Key(v1.WatchLowBattery, battery.GetId())), "Change or charge it."
		low := known && level == 1
		if battery.GetKind() == house.KindSensor {
			low = known && (level <= lowPercent || open && level <= soundPercent)
			if known {
				advice = fmt.Sprintf("It is at %.0f%%. %s", level, advice)
			}
		}
		lasted, due := w.overdue(scene, spell{watch: v1.WatchLowBattery, subject: battery.GetId(), unread: !known, so: low && !scene.Index.recharged[productOf(battery)]})
		if !due {
			continue
		}
		f, name := about(v1.WatchLowBattery, battery, budget.Slight), cmp.Or(battery.GetProduct(), battery.GetName())
		if scene.Index.vital[productOf(battery)] {
			f.Stakes = budget.Low
		}
		f.Statement, f.Question, f.Past = "Battery low: "+name+".", "Is the battery of "+name+" low?", "A battery was low: "+name+"."
		f.Advice, f.WouldChange, f.Innocent = advice, "Its level rises again.", "A battery reads lower in the cold, and may last for weeks yet."
		f.Lasted = lasted
		found = append(found, f)
	}
	return found
}
