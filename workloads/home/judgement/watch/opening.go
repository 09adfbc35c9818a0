package watch

import (
	"regexp"
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
)

const (
	// attended is how recent motion must be for someone to be taken to be at the door still.
	attended = 5 * time.Minute
	// A boiler rests between burns.
	heatingRests = 30 * time.Minute
)

var outerName = regexp.MustCompile(`(?i)\b(front|back|rear|side|patio|garden|porch|balcony|terrace|entrance|entry|outside|exterior|garage|fridge|freezer)\b`)

func (w *Watcher) doors(scene Scene) (found []Finding) {
	for _, door := range scene.each(scene.Index.doors) {
		key := Key(v1.WatchLeftOpen, door.GetId())
		lasted, due := w.overdue(scene, spell{watch: v1.WatchLeftOpen, subject: door.GetId(), so: isOn(door), unread: !door.GetAvailable(), habitual: true})
		// Someone in a hall does not mean to have its door open for ever.
		someoneThere := door.GetZone() != "" && scene.Now.Sub(w.stirred[door.GetZone()]) < attended && lasted < 2*time.Hour
		if !due || someoneThere && !scene.Open(key) {
			continue
		}
		// Home Assistant's class "door" is for those between rooms too, which stand open all day.
		stakes := budget.Slight
		switch inner := door.GetClass() == "door" || door.GetClass() == "opening"; {
		case !inner, scene.Index.lockedZones[door.GetZone()], outerName.MatchString(door.GetName()):
			stakes = budget.Medium
		case !w.Habits[key].known():
			continue
		}
		f, name := about(v1.WatchLeftOpen, door, stakes), door.GetName()
		f.Statement, f.Question, f.Past = name+" has been left open.", "Has "+name+" been left open?", name+" was left open."
		f.Advice, f.WouldChange, f.Innocent = "Close it, unless you meant it to be open.", "It closes, or someone says that it is meant.", "Someone may have meant to leave it open."
		f.Lasted = lasted
		found = append(found, f)
	}
	return found
}

func (w *Watcher) windows(scene Scene) (found []Finding) {
	heaters := scene.each(scene.Index.heaters)
	for _, heater := range heaters {
		if house.Capability(heater, house.Activity).GetValue().GetText() == "heating" {
			w.heated[heater.GetId()] = scene.Now
		}
	}
	for _, window := range scene.each(scene.Index.windows) {
		open, name := isOn(window), window.GetName()
		heating := open && slices.ContainsFunc(heatersOf(window, heaters, scene.House), func(heater *housev1.Device) bool {
			return scene.Now.Sub(w.heated[heater.GetId()]) < heatingRests && house.Capability(heater, house.Mode).GetValue().GetText() != "off"
		})
		if lasted, due := w.overdue(scene, spell{watch: v1.WatchWindowWhileHeating, subject: window.GetId(), so: heating, unread: !window.GetAvailable(), habitual: true}); due {
			f := about(v1.WatchWindowWhileHeating, window, budget.Low)
			f.Statement, f.Question, f.Past = name+" is open, and the heating is on.", "Is "+name+" open? The heating is on.", name+" was open while the heating was on."
			f.Advice, f.WouldChange, f.Innocent = "Close it, or turn the heating down.", "It closes, or the heating stops.", "Someone may be airing the room."
			f.Lasted = lasted
			found = append(found, f)
		}
		if lasted, due := w.overdue(scene, spell{watch: v1.WatchRainOnOpenWindow, subject: window.GetId(), so: open && scene.Rain != nil}); due {
			// The window is no witness to the rain.
			f := about(v1.WatchRainOnOpenWindow, window, budget.Low)
			f.Direct, f.Source, f.Reports, f.Lasted = false, scene.Rain.Source, []corroborate.Report{*scene.Rain}, lasted
			f.Statement, f.Question, f.Past = "Rain is forecast, and "+name+" is open.", "Rain is forecast. Should "+name+" be open?", "Rain was forecast while "+name+" was open."
			f.WouldChange, f.Innocent = "It closes, or the forecast changes.", "The rain may pass by."
			found = append(found, f)
		}
	}
	return found
}

// heatersOf gives those in or around a window's zone, or else the central heating, which cannot also cool.
func heatersOf(window *housev1.Device, heaters []*housev1.Device, view *house.House) (own []*housev1.Device) {
	var central []*housev1.Device
	for _, heater := range heaters {
		modes := house.Capability(heater, house.Mode).GetChoices()
		switch {
		case heater.GetZone() != "" && view.Within(window.GetZone(), heater.GetZone()):
			own = append(own, heater)
		case heater.GetKind() == house.KindClimate && !house.IsOwn(heater) && !slices.Contains(modes, "cool") && !slices.Contains(modes, "heat_cool"):
			central = append(central, heater)
		}
	}
	// Several are radiators' valves, each for a room of its own.
	if len(own) == 0 && len(central) == 1 {
		return central
	}
	return own
}
