package reply

import (
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The forms of an act's wording.
const (
	toDo = iota
	didDo
	afterwards
)

// fewNames is how many devices that did as asked are named, before they are only counted.
const fewNames = 3

// group is the outcomes that one sentence tells of.
type group struct {
	verdict    housev1.Verdict
	capability string
	reason     string
	devices    []string
	values     []*housev1.Value
}

// act words setting a capability of the subject to the group's values.
func (w Writer) act(g *group, form int, subject string) string {
	device := w.House.Device(g.devices[0])
	capability, value := house.Capability(device, g.capability), g.values[0]
	said := w.value(capability, value)
	key := "act." + g.capability
	switch shape := capability.GetShape(); {
	case shape == housev1.Shape_SHAPE_COMMAND:
		var texts []string
		for _, value := range g.values {
			texts = append(texts, value.GetText())
		}
		key, said = w.first("act."+device.GetKind()+"."+g.capability, key, "act.command"), w.list(texts, "and", len(texts))
	case len(g.values) > 1:
		key = "act.adjust"
	case shape == housev1.Shape_SHAPE_TOGGLE:
		key = w.first(key+"."+house.Format(value), "act.toggle."+house.Format(value))
	case shape == housev1.Shape_SHAPE_CHOICE, shape == housev1.Shape_SHAPE_COLOR:
		key = w.first(key+"."+value.GetText(), "act.choose")
	case plainRanges[g.capability]:
		key = "act.set"
	default:
		key = w.first(key, "act.property")
	}
	return w.form(key, form, subject, said, spaced(g.capability))
}

// plainRanges need not be named: "set the lamp to 40 percent".
var plainRanges = map[string]bool{
	house.Brightness: true, house.ColorTemperature: true, house.Speed: true, house.Position: true, house.TargetTemperature: true,
	house.TargetHumidity: true, house.Level: true,
}

func groups(outcomes []*housev1.Outcome) []*group {
	var all []*group
	for _, o := range outcomes {
		at := slices.IndexFunc(all, func(g *group) bool {
			if o.GetVerdict() == housev1.Verdict_VERDICT_UNREACHABLE {
				return g.verdict == o.GetVerdict()
			}
			// Numbers may differ within a sentence, as they do after "brighter", and so may a list's items.
			_, number := o.GetWanted().GetKind().(*housev1.Value_Number)
			alike := number || proto.Equal(g.values[0], o.GetWanted()) || slices.Equal(g.devices, []string{o.GetDevice()}) && o.GetWanted().GetText() != ""
			return g.verdict == o.GetVerdict() && g.capability == o.GetCapability() && g.reason == o.GetReason() && alike
		})
		if at < 0 {
			at, all = len(all), append(all, &group{verdict: o.GetVerdict(), capability: o.GetCapability(), reason: o.GetReason()})
		}
		g := all[at]
		if len(g.devices) == 0 || g.devices[len(g.devices)-1] != o.GetDevice() {
			g.devices = append(g.devices, o.GetDevice())
		}
		if !slices.ContainsFunc(g.values, func(v *housev1.Value) bool { return proto.Equal(v, o.GetWanted()) }) {
			g.values = append(g.values, o.GetWanted())
		}
	}
	return all
}

// Succeeded reports whether the device is known to be as it was asked to be.
func Succeeded(o *housev1.Outcome) bool {
	return o.GetVerdict() == housev1.Verdict_VERDICT_VERIFIED || o.GetVerdict() == housev1.Verdict_VERDICT_ALREADY
}

// subject names a group's devices, by the step's own phrase when that is true of them all.
func (w Writer) subject(g *group, phrase string) string {
	switch {
	case phrase != "":
		return phrase
	case len(g.devices) <= fewNames:
		return w.names(g.devices, "and")
	}
	kind := w.House.Device(g.devices[0]).GetKind()
	if slices.ContainsFunc(g.devices, func(id string) bool { return w.House.Device(id).GetKind() != kind }) {
		kind = ""
	}
	return w.count(len(g.devices), kind)
}

// Outcomes tells what became of one step's actions.
func (w Writer) Outcomes(step plan.Step, outcomes []*housev1.Outcome) []string {
	phrase := step.Subject
	if step.Preset != "" && len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(o *housev1.Outcome) bool { return !Succeeded(o) }) {
		return []string{w.Say("preset.set", w.zone(step.Zone), step.Preset)}
	}
	if slices.ContainsFunc(outcomes, func(o *housev1.Outcome) bool { return !Succeeded(o) }) {
		phrase = ""
	} else if ids := step.Devices(); len(ids) == 1 {
		// A group is told of by its own name, and not by its members'.
		phrase = w.names(ids, "and")
	}
	changed := slices.ContainsFunc(outcomes, func(o *housev1.Outcome) bool { return o.GetVerdict() == housev1.Verdict_VERDICT_VERIFIED })
	all := groups(outcomes)
	if changed {
		all = slices.DeleteFunc(all, func(g *group) bool { return g.verdict == housev1.Verdict_VERDICT_ALREADY })
	}
	if len(all) > 1 && len(step.Devices()) > 1 && len(all[0].devices) != len(all[1].devices) {
		phrase = ""
	}
	if band := w.band(all); band != nil {
		return band
	}
	sentences := make([]string, len(all))
	for i, g := range all {
		sentences[i] = w.verdict(g, phrase)
	}
	return sentences
}

// band tells of a thermostat's two bounds in one sentence, or is nil for any other outcomes.
func (w Writer) band(all []*group) []string {
	if len(all) != 2 {
		return nil
	}
	low, high := all[0], all[1]
	key := map[housev1.Verdict]string{housev1.Verdict_VERDICT_VERIFIED: "band.set", housev1.Verdict_VERDICT_ALREADY: "band.already"}[low.verdict]
	if key == "" || low.verdict != high.verdict || low.capability != house.TargetTemperatureLow || high.capability != house.TargetTemperatureHigh ||
		len(low.devices) > 1 || !slices.Equal(low.devices, high.devices) {
		return nil
	}
	device := w.House.Device(low.devices[0])
	bound := house.Capability(device, low.capability)
	sentences := []string{w.Say(key, w.name(device.GetId()), w.value(nil, low.values[0]), w.value(bound, high.values[0]))}
	if house.Holds(house.Capability(device, house.Mode), house.Text("off")) {
		sentences = append(sentences, w.Say("band.off"))
	}
	return sentences
}

func (w Writer) verdict(g *group, phrase string) string {
	named, be := w.names(g.devices, "and"), w.be(g.devices)
	switch g.verdict {
	case housev1.Verdict_VERDICT_VERIFIED:
		return w.Say("verdict.verified", w.act(g, didDo, w.subject(g, phrase)))
	case housev1.Verdict_VERDICT_ALREADY:
		if strings.HasPrefix(phrase, w.Lang.Say("subject.everything")) {
			be = w.Lang.Say("is")
		}
		return w.Say("verdict.already", w.subject(g, phrase), be, w.act(g, afterwards, ""))
	case housev1.Verdict_VERDICT_MOVING:
		return w.Say("verdict.moving", w.subject(g, ""), be, w.Lang.Say(w.first("moving."+g.capability+"."+house.Format(g.values[0]), "moving")))
	case housev1.Verdict_VERDICT_UNREACHABLE:
		return w.Say("verdict.unreachable", named, be)
	case housev1.Verdict_VERDICT_NEEDS_APPROVAL:
		return w.Say("verdict.approval", w.act(g, toDo, named))
	case housev1.Verdict_VERDICT_REFUSED:
		if g.reason != "" {
			return w.Say("verdict.refused.because", w.act(g, toDo, named), strings.TrimRight(g.reason, "."))
		}
		return w.Say("verdict.refused", w.act(g, toDo, named))
	}
	return w.Say("verdict.unverified", w.act(g, toDo, named))
}

// Intent words what a step is to do, so that it can follow "I'll" or "I couldn't".
func (w Writer) Intent(step plan.Step) string {
	outcomes := make([]*housev1.Outcome, len(step.Actions))
	for i, a := range step.Actions {
		outcomes[i] = &housev1.Outcome{Device: a.Device, Capability: a.Capability, Wanted: a.Value}
	}
	var parts []string
	for _, g := range groups(outcomes) {
		parts = append(parts, w.act(g, toDo, w.subject(g, step.Subject)))
	}
	return w.list(parts, "and", fewNames)
}

// Delayed promises a step for later.
func (w Writer) Delayed(step plan.Step, delay time.Duration) string {
	return w.Say("delayed", w.when(step, delay))
}

func (w Writer) when(step plan.Step, delay time.Duration) string {
	switch {
	case delay == 0:
		return w.Intent(step)
	case step.AtClock && delay > 24*time.Hour:
		// The time alone would be taken for its next coming.
		return w.Lang.Say("when.at", w.Intent(step), w.dayAndTime(w.Now.Add(delay).Round(time.Minute)))
	case step.AtClock:
		return w.Lang.Say("when.at", w.Intent(step), w.clock(w.Now.Add(delay).Round(time.Minute)))
	}
	return w.Lang.Say("when.in", w.Intent(step), w.Duration(delay))
}
