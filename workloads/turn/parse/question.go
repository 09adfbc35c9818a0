package parse

import (
	"cmp"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The values of ask and state marks.
const (
	askYes   = "yes"
	askValue = "value"
	askWhich = "which"
	askCount = "count"
	askWhere = "where"
	askWhy   = "why"

	stateOn       = "on"
	stateOff      = "off"
	stateOpen     = "open"
	stateClosed   = "closed"
	stateLocked   = "locked"
	stateUnlocked = "unlocked"
	statePlaying  = "playing"
	statePaused   = "paused"
	stateMuted    = "muted"
	stateUnmuted  = "unmuted"
	stateDocked   = "docked"
	stateArmed    = "armed"
	stateDisarmed = "disarmed"
	stateHome     = "home"
	stateAway     = "away"
	stateNight    = "night"
	stateDetected = "detected"
	stateClear    = "clear"
	stateDark     = "dark"
	stateLow      = "low"
)

// lowBattery is the percentage under which a battery counts as low.
const lowBattery = 20.5

// probe is one way to test a device for a state.
type probe struct {
	capability string
	test       plan.Test
	// classes limits a probe of a binary sensor.
	classes []string
	fit     fit
}

func is(values ...*housev1.Value) plan.Test { return plan.Test{Is: values} }

var openings = []string{"door", "window", "garage_door", "opening", ""}

// probes lists the ways to test for a state. A device takes the first that it has.
var probes = map[string][]probe{
	stateOn: {
		{capability: house.Power, test: is(on)}, {capability: house.Task, test: is(cleaning.value, mowing.value)},
		{capability: house.Playback, test: is(play.value)}, {capability: house.Mode, test: plan.Test{Is: []*housev1.Value{house.Text("off")}, Not: true}},
		{capability: house.Alarm, test: plan.Test{Is: []*housev1.Value{house.Text("disarmed")}, Not: true}},
		{capability: house.Open, test: is(on), fit: stretched}, {capability: house.Reading, test: is(on), classes: []string{}, fit: stretched},
	},
	stateOpen:     {{capability: house.Open, test: is(on)}, {capability: house.Reading, test: is(on), classes: openings}},
	stateLocked:   {{capability: house.Locked, test: is(on)}, {capability: house.Reading, test: is(off), classes: []string{"lock"}, fit: stretched}},
	statePlaying:  {{capability: house.Playback, test: is(play.value)}},
	statePaused:   {{capability: house.Playback, test: is(pause.value)}, {capability: house.Task, test: is(pause.value)}},
	stateMuted:    {{capability: house.Muted, test: is(on)}},
	stateDocked:   {{capability: house.Task, test: is(docking.value)}},
	stateDisarmed: {{capability: house.Alarm, test: is(house.Text("disarmed"))}},
	stateHome:     {{capability: house.Task, test: is(docking.value)}, {capability: house.Reading, test: is(house.Text("home"), on)}},
	stateDetected: {{capability: house.Reading, test: is(on), classes: []string{}}},
	stateLow:      {{capability: house.Reading, test: is(on), classes: []string{"battery"}, fit: stretched}, {capability: house.Reading, test: plan.Test{Below: new(lowBattery)}}},
}

// opposites gives the state whose probes, turned around, test for another.
var opposites = map[string]string{
	stateOff: stateOn, stateClosed: stateOpen, stateUnlocked: stateLocked, stateUnmuted: stateMuted, stateArmed: stateDisarmed,
	stateAway: stateHome, stateClear: stateDetected,
}

// stateOfAct lets "did I lock the door" ask whether it is locked.
var stateOfAct = map[string]string{
	actOn: stateOn, actOff: stateOff, actOpen: stateOpen, actClose: stateClosed, actLock: stateLocked, actUnlock: stateUnlocked,
	actMute: stateMuted, actArm: stateArmed, actPause: statePaused, actDock: stateDocked,
}

// mainReading is what a device is asked for when nothing else is, in order of preference.
var mainReading = []string{
	house.Condition, house.Reading, house.Locked, house.Open, house.Alarm, house.Task, house.Playback, house.Temperature,
	house.Power, house.Level, house.Option, house.Items,
}

// asked returns the one state that the question is about, if any, and whether its words agree.
func (f *frame) asked() (state string, ok bool) {
	states := f.states
	switch {
	case f.verb && f.negated && f.asking, f.act != "" && stateOfAct[f.act] == "", f.way != 0 && len(states) > 0, f.after > 0, f.span > 0, f.wish, len(f.except) > 0:
		return "", false
	case f.act != "":
		states = appendNew(states, stateOfAct[f.act])
	case f.lean == actClose:
		states = appendNew(states, stateClosed)
	case f.lean != "" && f.lean != leanMade:
		return "", false
	case f.way != 0:
		return map[int]string{1: stateOpen, -1: stateClosed}[f.way], f.property == ""
	case f.amount.level == "low":
		return stateLow, true
	case len(states) == 0 && f.weakOn && f.property == "" && f.ask != askValue:
		return stateOn, true
	}
	if len(states) != 1 || f.either {
		return "", len(states) == 0 || f.either
	}
	return states[0], true
}

func (r *reader) question(f *frame, recent []string) outcome {
	if fixed := r.enquiry(f.words); fixed.doable() {
		return fixed
	}
	state, ok := f.asked()
	if !ok || f.condition && !f.copula {
		return outcome{}
	}
	if f.sky != "" || f.mentions(nounWeather) {
		return r.weather(f)
	}
	first := &f.targets[0]
	if first.noun() == nounPerson && first.has(language.Place) && len(f.states) == 0 && f.property == "" {
		return r.anyoneIn(f)
	}
	if first.noun() == nounPerson && len(r.index.byKind[house.KindPerson]) == 0 && (state == stateHome || state == stateAway) && !first.has(language.Unknown) &&
		len(r.find(first.terms)) == 0 {
		return cannot(plan.NoPeople, "", "")
	}
	query := &plan.Query{Kind: f.answerKind(state), State: state}
	query.Past = f.past && query.Kind != plan.AskWhy && (state != "" || f.copula)
	if f.days > 0 || state == "" && f.compare == "" && (query.Kind == plan.AskWhich || query.Kind == plan.AskCount && !first.described()) {
		return outcome{}
	}
	p := purpose{reads: true, lacks: "tell", implied: []string{nounAnything}}
	p.surveys = query.Kind == plan.AskWhich || query.Kind == plan.AskCount || query.Kind == plan.AskAny
	p.fit = func(m match) fit {
		_, fit := f.read(m, state)
		return fit
	}
	if f.wanted() == house.Temperature && !first.described() {
		p.likely = func(d *housev1.Device) bool { return d.GetKind() == house.KindClimate }
	}
	if f.property == "" && (state == stateOn || state == stateOff) {
		p.implied = []string{nounEverything}
	}
	for _, t := range f.targets {
		var c choice
		var failure outcome
		if !t.described() && !t.placed() && !t.everything && (t.pronoun || f.property != "") {
			c = r.remembered(recent, p)
		}
		if len(c.matches) == 0 {
			if !t.described() && f.wanted() == "" && (state == "" || !p.surveys && !t.everything) {
				return outcome{}
			}
			if c, failure = r.choose(t, p); len(c.matches) == 0 {
				if sensors := "many.sensor." + f.wanted(); failure.Ask == nil && !t.described() && namedZone(&t) != "" && r.lang.Has(sensors) {
					return cannot(plan.NoneOfSort, r.lang.Say(sensors), r.House.Zone(namedZone(&t)).GetName())
				}
				// A question about anything else in the world is not about a missing device.
				if failure.Ask == nil && (t.has(language.Unknown) || state == "") {
					return outcome{}
				}
				return failure
			}
		}
		if c.broad {
			// A group would be counted beside its own members.
			prefer(&c.matches, func(m match) bool { return len(m.device.GetMembers()) == 0 })
		}
		for _, m := range c.matches {
			reading, _ := f.read(m, state)
			query.Readings = append(query.Readings, reading)
		}
		if query.Noun = c.noun; t.placed() || !p.surveys {
			query.Zone = c.zone
		}
	}
	untested := slices.ContainsFunc(query.Readings, func(r plan.Reading) bool { return r.Test == nil })
	if untested && (query.Kind == plan.AskAll || query.Kind == plan.AskAny) {
		query.Kind = plan.AskValue
	}
	out := done(plan.Step{Query: query, Words: r.said(f.words), Zone: query.Zone})
	out.closed = first.placed() || !p.surveys && first.described()
	return out
}

// anyoneIn asks a room's sensors whether somebody is there.
func (r *reader) anyoneIn(f *frame) (out outcome) {
	for _, class := range []string{"occupancy", "motion"} {
		sensed := *f
		sensed.weakOn = false
		sensed.ask, sensed.property, sensed.targets = askYes, class, []target{{terms: f.targets[0].only(true)}}
		if out.improve(r.question(&sensed, nil)) {
			break
		}
	}
	return out
}

// answerKind says what sort of answer the question wants.
func (f *frame) answerKind(state string) plan.Asking {
	t := &f.targets[0]
	switch {
	case f.ask == askWhy:
		return plan.AskWhy
	case f.ask == askWhere:
		return plan.AskWhere
	case f.ask == askCount:
		return plan.AskCount
	case f.ask == askWhich, f.ask == askValue && state != "" && (t.plural() || !t.described() && !t.pronoun && f.property == "" || !t.article && t.has(language.Noun)):
		return plan.AskWhich
	case f.ask == askValue, f.either:
		return plan.AskValue
	case t.indefinite || t.noun() == nounMusic || !t.described() && !t.pronoun && !t.everything && f.compare == "":
		return plan.AskAny
	}
	return plan.AskAll
}

// read says which capability of a device answers the question, and how to test it.
func (f *frame) read(m match, state string) (plan.Reading, fit) {
	d := m.device
	reading := plan.Reading{Device: d.GetId()}
	binary := d.GetKind() == house.KindBinarySensor
	name, suits := f.readName(m)
	if suits == unable {
		return reading, unable
	}
	if state == "" && binary && f.ask != askValue && f.ask != askWhy && f.property != "" {
		state = stateDetected
	}
	if state != "" && (f.ask != askValue || f.answerKind(state) != plan.AskValue) {
		base := cmp.Or(opposites[state], state)
		if toggle := house.Capability(d, f.property); toggle.GetShape() == housev1.Shape_SHAPE_TOGGLE && base == stateOn {
			reading.Capability, reading.Test = f.property, &plan.Test{Is: []*housev1.Value{on}, Not: (base != state) != f.negated}
			return reading, natural
		}
		for _, p := range probes[base] {
			if house.Capability(d, p.capability) == nil || p.classes != nil && (!binary || len(p.classes) > 0 && !slices.Contains(p.classes, d.GetClass())) ||
				base == stateHome && p.capability == house.Reading && d.GetKind() != house.KindPerson && d.GetClass() != "presence" ||
				base == stateLow && d.GetClass() != "battery" {
				continue
			}
			test := p.test
			test.Not = test.Not != ((base != state) != f.negated)
			reading.Capability, reading.Test = p.capability, &test
			return reading, p.fit
		}
		// The nearest that a lock or a meter can tell is still worth saying.
		if f.ask != askYes || f.targets[0].indefinite || f.targets[0].plural() || f.targets[0].all || !f.targets[0].described() {
			return reading, unable
		}
		suits = stretched
	}
	reading.Capability = name
	capability := house.Capability(d, name)
	switch bound, ok := f.amount.in(capability, false); {
	case f.compare == "above" && f.amount.set && ok:
		reading.Test = &plan.Test{Above: &bound, Not: f.negated}
	case f.compare == "below" && f.amount.set && ok:
		reading.Test = &plan.Test{Below: &bound, Not: f.negated}
	case f.compare != "":
		return reading, unable
	}
	return reading, suits
}

// readName says which capability holds the property asked for, or the device's main state.
func (f *frame) readName(m match) (string, fit) {
	d, property := m.device, f.wanted()
	has := func(name string) bool { return house.Capability(d, name) != nil }
	kind := d.GetKind()
	suits := map[string]fit{house.KindBinarySensor: stretched, house.KindWeather: stretched, house.KindWaterHeater: stretched}[kind]
	if f.color != "" {
		property = house.Color
	}
	switch asksSetting := f.verb || property == propertyTarget; {
	case property == propertyTarget && !has(house.TargetTemperature) && !has(house.TargetHumidity):
		return "", unable
	case has(mainRange[kind]) && (property == propertyLevel || asksSetting && (property == "" || property == propertyTarget || property == house.Temperature) ||
		property == "" && f.amount.set && kind != house.KindClimate):
		return mainRange[kind], natural
	case property == house.Temperature && (kind == house.KindLight || kind == house.KindWaterHeater && !f.targets[0].described()):
		return "", unable
	case property != "" && has(property) && (property != house.Power || kind == house.KindSensor):
		return property, suits
	case property == house.Temperature && has(house.TargetTemperature):
		return house.TargetTemperature, stretched
	case property != "" && !vague[property]:
		if !has(house.Reading) || d.GetClass() != property && m.measures() != property {
			return "", unable
		}
		return house.Reading, suits
	}
	if at := slices.IndexFunc(mainReading, has); at >= 0 {
		if mainReading[at] == house.Playback && has(house.Power) && !isOn(d, house.Power) {
			return house.Power, suits
		}
		return mainReading[at], suits
	}
	for _, capability := range d.GetCapabilities() {
		if capability.GetShape() != housev1.Shape_SHAPE_COMMAND {
			return capability.GetName(), suits
		}
	}
	return "", unable
}

func (r *reader) weather(f *frame) outcome {
	t := f.targets[0]
	if t.has(language.Unknown) {
		return outcome{}
	}
	t.terms = append(slices.Clone(t.terms), term{Mark: language.Mark{Role: language.Noun, Value: nounWeather}})
	found := slices.DeleteFunc(r.find(t.terms), func(m match) bool { return m.device.GetKind() != house.KindWeather })
	if len(found) == 0 {
		out := cannot(plan.NoWeather, "", "")
		out.grade = guessed
		return out
	}
	query := &plan.Query{Kind: plan.AskWeather, Days: f.days, Readings: []plan.Reading{{Device: found[0].device.GetId(), Capability: house.Condition}}}
	if house.Capability(found[0].device, f.property) != nil {
		query.Kind, query.Readings[0].Capability = plan.AskValue, f.property
	} else if !f.either {
		query.State = f.sky
	}
	out := done(plan.Step{Query: query, Words: r.said(f.words)})
	out.closed = len(f.targets[0].terms) > 1
	return out
}
