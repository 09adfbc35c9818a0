package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

// mostSteps of a routine are read back, and the rest are counted.
const mostSteps = 8

// routines reads back each routine that changes, and says which stop working or widen what speech reaches.
func (p *planner) routines() {
	was, is := p.Before.with(p.Own), p.After.with(p.Own)
	before, after := p.Before.runningRoutines(), p.After.runningRoutines()
	for name, routine := range inOrder(before) {
		if after[name] == nil {
			p.note(topicRoutine, "%s no longer runs.", config.RoutineName(routine))
		}
	}
	for name, routine := range inOrder(after) {
		var old v1.RoutineSpec
		if before[name] != nil {
			old = before[name].Spec
		}
		if missing := p.After.MissingDevice(is, routine.Spec); missing != "" && missing != p.Before.MissingDevice(was, old) {
			p.warn(topicReference, "%s %s would not work as written: %s.", v1.KindRoutine, name, missing)
		}
		reached := reachedByPhrase(was, old)
		if added := slices.DeleteFunc(reachedByPhrase(is, routine.Spec), func(device string) bool { return slices.Contains(reached, device) }); len(added) > 0 {
			p.warn(topicRisk, "Through %s, speech comes to reach %s. Any voice will do, a television's too.", config.RoutineName(routine), listed(added))
		}
		if len(routine.Spec.Steps) > 0 && !reflect.DeepEqual(old, routine.Spec) {
			p.note(topicRoutine, "%s runs %s. Its steps: %s.", config.RoutineName(routine), p.whenWords(is, routine.Spec), stepsWords(is, routine.Spec))
		}
	}
}

// with is the side's house with Nova's own devices, less those of routines that it does not run.
func (s Side) with(own []*housev1.Device) *house.House {
	devices, running := slices.Clone(s.House.Devices()), s.runningRoutines()
	for _, device := range own {
		name, isRoutine := strings.CutPrefix(device.GetId(), config.RoutineKind+".")
		if s.House.Device(device.GetId()) == nil && (!isRoutine || running[name] != nil) {
			devices = append(devices, device)
		}
	}
	return house.New(s.House.Zones(), devices, s.House.Link())
}

func (s Side) runningRoutines() map[string]*v1.Routine {
	running := map[string]*v1.Routine{}
	for _, routine := range s.Spec.Routines {
		if !routine.Spec.Paused {
			running[routine.Name] = &routine
		}
	}
	return running
}

// reachedByPhrase names the devices that a routine's phrase sets, and that speech cannot name.
func reachedByPhrase(view *house.House, spec v1.RoutineSpec) (names []string) {
	if !slices.ContainsFunc(spec.Triggers, func(trigger v1.RoutineTrigger) bool { return trigger.Phrase != "" }) {
		return nil
	}
	for _, step := range spec.Steps {
		action := config.StepAction(view, spec.Zone, step)
		if action == nil {
			continue
		}
		for _, part := range config.Parts(view, action) {
			if device := view.Device(part.GetDevice()); device != nil && !device.GetSpoken() && !slices.Contains(names, device.GetName()) {
				names = append(names, device.GetName())
			}
		}
	}
	return names
}

func (p *planner) whenWords(view *house.House, spec v1.RoutineSpec) string {
	var triggers, conditions []string
	for _, trigger := range spec.Triggers {
		words := p.After.TriggerWords(view, trigger)
		triggers = append(triggers, strings.ToLower(words[:1])+words[1:])
	}
	for _, condition := range spec.Conditions {
		conditions = append(conditions, config.ConditionWords(view, condition))
	}
	when := strings.Join(triggers, ", or ")
	if when == "" {
		when = "only when someone asks"
	}
	if len(conditions) > 0 {
		when += ", but only " + strings.Join(conditions, " and ")
	}
	return when
}

func stepsWords(view *house.House, spec v1.RoutineSpec) string {
	steps := config.StepsWords(view, spec)
	if rest := len(steps) - mostSteps; rest > 1 {
		steps = append(steps[:mostSteps], fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(steps, "; ")
}

// lighting says where lamps begin or cease to follow the day.
func (p *planner) lighting() {
	for _, key := range p.touched {
		if key.Kind != v1.KindZone {
			continue
		}
		before, after, zone := p.Before.lightingOf(key.Name), p.After.lightingOf(key.Name), p.zoneName(key.Name)
		switch d := after.Dimming; {
		case reflect.DeepEqual(d, before.Dimming):
		case d == nil:
			p.note(topicRoutine, "In %s, evening dimming is no longer set.", zone)
		default:
			p.note(topicRoutine, "In %s, lamps that are on dim from %s, to %d%% between %s and %s.", zone, d.From, d.NightPercent, d.DimmestAt, d.Until)
		}
		switch w := after.White; {
		case reflect.DeepEqual(w, before.White):
		case w == nil:
			p.note(topicRoutine, "In %s, sun-following white is no longer set.", zone)
		default:
			p.note(topicRoutine, "In %s, white lamps that are on follow the sun, from %d K by day to %d K after dusk.", zone, w.DayKelvin, w.NightKelvin)
		}
	}
}

func (s Side) lightingOf(name string) v1.LightingPolicy {
	for _, zone := range s.Spec.Zones {
		if zone.Name == name && zone.Spec.Lighting != nil {
			return *zone.Spec.Lighting
		}
	}
	return v1.LightingPolicy{}
}
