package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// WaitUntil begins the words of a step that waits for a state.
const WaitUntil = "wait until "

var week = []v1.RoutineDay{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}

// toggleVerbs are for true and false.
var toggleVerbs = map[string][2]string{
	house.Power: {"turn on", "turn off"}, house.Open: {"open", "close"}, house.Locked: {"lock", "unlock"}, house.Muted: {"mute", "unmute"},
}

var commandVerbs = map[string]string{house.Activate: "start", house.Press: "press", house.Stop: "stop", house.Unlatch: "unlatch"}

// TriggerWords stand alone: "At 07:00 on weekdays".
func (c *Compiled) TriggerWords(view *house.House, t v1.RoutineTrigger) string {
	someone := func(person, anyone string, alone bool, ifAlone, otherwise string) string {
		if alone {
			otherwise = ifAlone
		}
		return fmt.Sprintf("When %s %s", cmp.Or(c.PersonName(person), person, anyone), otherwise)
	}
	switch {
	case t.Time != nil:
		return fmt.Sprintf("At %s %s", clockWords(t.Time.At), daysWords(t.Time.Days))
	case t.Sun != nil:
		when, offset := "At", time.Duration(t.Sun.OffsetMinutes)*time.Minute
		if offset > 0 {
			when = LengthWords(offset) + " after"
		} else if offset < 0 {
			when = LengthWords(-offset) + " before"
		}
		return strings.TrimSuffix(fmt.Sprintf("%s %s %s", when, t.Sun.Event, daysWords(t.Sun.Days)), " "+daysWords(nil))
	case t.State != nil && t.State.HeldFor != "":
		return fmt.Sprintf("When %s for %s", stateWords(view, &t.State.DeviceState), LengthWords(t.State.HeldFor.Or(0)))
	case t.State != nil:
		return "When " + stateWords(view, &t.State.DeviceState)
	case t.Arrives != nil:
		return someone(t.Arrives.Person, "someone", t.Arrives.First, "is the first home", "comes home")
	case t.Leaves != nil:
		return someone(t.Leaves.Person, "someone", t.Leaves.Last, "is the last to leave", "leaves")
	case t.Shortcut != nil:
		return "From a phone's shortcut"
	default:
		return fmt.Sprintf("When someone says “%s”", t.Phrase)
	}
}

// ConditionWords follow "only".
func ConditionWords(view *house.House, c v1.RoutineCondition) string {
	switch {
	case c.State != nil:
		return "while " + stateWords(view, c.State)
	case c.Time != nil:
		return fmt.Sprintf("between %s and %s", clockWords(c.Time.From), clockWords(c.Time.Until))
	case c.Sun != "":
		return "while the sun is " + c.Sun
	default:
		return daysWords(c.Days)
	}
}

// StepWords follow "I couldn't".
func StepWords(view *house.House, routineZone string, step v1.RoutineStep) string {
	in := func(zone string) string {
		if zone = cmp.Or(zone, routineZone); zone == "" {
			return "everywhere"
		}
		return "in " + cmp.Or(view.Zone(zone).GetName(), zone)
	}
	switch {
	case step.Set != nil:
		action, target := StepAction(view, routineZone, step), deviceName(view, step.Set.Device)
		device := view.Device(step.Set.Device)
		if scope := action.GetScope(); scope != nil {
			target = strings.Replace(fmt.Sprintf("every %s %s", house.InWords(step.Set.Kind), in(step.Set.Zone)), " everywhere", " in the house", 1)
			if reached := view.InScope(scope, action.GetCapability()); len(reached) > 0 {
				device = reached[0]
			}
		}
		return setWords(device, target, action)
	case step.Preset != nil:
		return fmt.Sprintf("apply the preset %s %s", step.Preset.Name, in(step.Preset.Zone))
	case step.WaitFor != nil:
		return WaitUntil + stateWords(view, &step.WaitFor.DeviceState)
	case step.Announce != nil:
		return fmt.Sprintf("say “%s” %s", step.Announce.Text, in(step.Announce.Zone))
	case step.Message != nil:
		return messageWords(step.Message)
	case step.Mood != nil:
		return fmt.Sprintf("show the %s mood %s", step.Mood.Name, in(step.Mood.Zone))
	default:
		return "wait " + LengthWords(step.Wait.Or(0))
	}
}

// StepsWords puts each of a routine's steps in words, with when it begins unless that is in turn.
func StepsWords(view *house.House, spec v1.RoutineSpec) (all []string) {
	for i, step := range spec.Steps {
		var needed []string
		for j, other := range spec.Steps {
			if slices.Contains(step.Needs, other.ID) {
				needed = append(needed, fmt.Sprint(j+1))
			}
		}
		words := StepWords(view, spec.Zone, step)
		if len(needed) > 0 {
			words += fmt.Sprintf(", if %s %s worked", english.PluralWord(len(needed), "step", ""), english.WordSeries(needed, "and"))
		} else if step.AtStart && i > 0 {
			words += ", at the start"
		}
		all = append(all, words)
	}
	return all
}

func setWords(device *housev1.Device, target string, action *housev1.Action) string {
	name, value := action.GetCapability(), action.GetValue()
	_, isOn := value.GetKind().(*housev1.Value_On)
	switch verbs, hasVerbs := toggleVerbs[name]; {
	case isOn && hasVerbs && value.GetOn():
		return verbs[0] + " " + target
	case isOn && hasVerbs:
		return verbs[1] + " " + target
	case value == nil:
		return cmp.Or(commandVerbs[name], "press "+house.InWords(name)+" on") + " " + target
	default:
		return fmt.Sprintf("set the %s of %s to %s", capabilityWords(name), target, valueWords(device, house.Capability(device, name), value))
	}
}

func stateWords(view *house.House, state *v1.DeviceState) string {
	device, subject := view.Device(state.Device), deviceName(view, state.Device)
	capability, wanted := ReadState(view, state)
	if name := cmp.Or(capability.GetName(), state.Capability); name != "" && name != house.Reading && name != house.Activity && toggleVerbs[name][0] == "" {
		subject = fmt.Sprintf("the %s of %s", capabilityWords(name), subject)
	}
	amount := func(number *float64) string { return house.Amount(*number, capability.GetUnit()) }
	switch {
	case state.Above != nil && state.Below != nil:
		return fmt.Sprintf("%s is between %s and %s", subject, amount(state.Above), amount(state.Below))
	case state.Above != nil:
		return fmt.Sprintf("%s is above %s", subject, amount(state.Above))
	case state.Below != nil:
		return fmt.Sprintf("%s is below %s", subject, amount(state.Below))
	}
	word := valueWords(device, capability, wanted)
	if wanted.GetOn() && (house.IsHazardSensor(device) && word != "wet" || word == "motion") {
		return fmt.Sprintf("%s senses %s", subject, word)
	}
	return fmt.Sprintf("%s is %s", subject, word)
}

func valueWords(device *housev1.Device, capability *housev1.Capability, value *housev1.Value) string {
	switch kind := value.GetKind().(type) {
	case *housev1.Value_On:
		word, off, _ := house.StateWords(device, capability.GetName())
		if !kind.On {
			word = off
		}
		return strings.ToLower(word)
	case *housev1.Value_Number:
		return house.Amount(kind.Number, capability.GetUnit())
	default:
		return house.InWords(house.Format(value))
	}
}

func capabilityWords(name string) string { return strings.ToLower(house.Label(name)) }

func deviceName(view *house.House, id string) string { return cmp.Or(view.Device(id).GetName(), id) }

func clockWords(clock v1.ClockTime) string {
	minute := MinuteOfDay(clock)
	return fmt.Sprintf("%02d:%02d", minute/60, minute%60)
}

func daysWords(days []v1.RoutineDay) string {
	inOrder := slices.DeleteFunc(slices.Clone(week), func(day v1.RoutineDay) bool { return !slices.Contains(days, day) })
	switch {
	case len(inOrder)%len(week) == 0:
		return "every day"
	case slices.Equal(inOrder, week[:5]):
		return "on weekdays"
	case slices.Equal(inOrder, week[5:]):
		return "at weekends"
	}
	var names []string
	for _, day := range inOrder {
		names = append(names, house.Label(string(day))+"s")
	}
	return "on " + english.WordSeries(names, "and")
}

// LengthWords spells a length of time out: "1 hour and 30 minutes".
func LengthWords(length time.Duration) string {
	var parts []string
	for i, amount := range []time.Duration{length / time.Hour, length % time.Hour / time.Minute, length % time.Minute / time.Second} {
		if unit := []string{"hour", "minute", "second"}[i]; amount == 1 {
			parts = append(parts, "1 "+unit)
		} else if amount > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", amount, unit))
		}
	}
	return english.WordSeries(parts, "and")
}
