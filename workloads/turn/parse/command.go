package parse

import (
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// devices reads commands to devices, and questions about them.
func (r *reader) devices(words []language.Word) (best outcome) {
	r.eachReading(words, func(terms []*term) bool {
		if when := slices.IndexFunc(terms, func(t *term) bool { return t.Role == language.When }); when > 0 {
			return best.improve(r.standingOrder(words, terms[:when]))
		}
		return best.improve(r.resolve(r.frames(words, terms)))
	})
	return best
}

// standingOrder recognises a command that is to wait for something, which Nova does not keep.
func (r *reader) standingOrder(words []language.Word, command []*term) outcome {
	if out := r.resolve(r.frames(words, command)); !out.doable() || len(out.Steps) == 0 || !out.Steps[0].Changes() {
		return outcome{}
	}
	out := cannot(plan.Conditional, "", "")
	out.grade = guessed
	return out
}

// resolve turns frames into steps. One that fails fails them all.
func (r *reader) resolve(frames []*frame) outcome {
	all := outcome{explicit: true}
	recent, inSentence := r.Memory.Devices, false
	var unmet *plan.Step
	for i, f := range frames {
		if f.complaint != "" && !f.says() && len(frames) > 1 {
			continue
		}
		f.inherit(frames, i)
		var out outcome
		if f.ask != "" || f.condition {
			out = r.question(f, recent)
		} else {
			out = r.command(f, recent, inSentence)
		}
		if !out.doable() {
			return out
		}
		step := out.Steps[0]
		recent, inSentence = step.Devices(), true
		switch {
		case f.negated && f.ask == "" && !f.condition:
			all.Withheld = "negation"
		case !f.condition:
			all.Steps = append(all.Steps, step)
		case step.Query.Kind != plan.AskAll && step.Query.Kind != plan.AskAny || len(frames) == 1:
			return outcome{}
		case !step.Query.Holds(r.House):
			step.Query.Unmet, unmet = true, &step
		}
		all.verbless = all.verbless || out.verbless
		all.grade, all.closed, all.explicit = settled, out.closed, all.explicit && (out.explicit || i > 0)
	}
	if unmet != nil {
		all.Steps = []plan.Step{*unmet}
	} else if slices.ContainsFunc(all.Steps, func(s plan.Step) bool { return s.AtClock }) && len(all.Steps) <= plan.MaxSteps &&
		!slices.ContainsFunc(all.Steps, func(s plan.Step) bool { return s.Query != nil }) {
		// A time of day is easily misheard, and the mistake would show only hours later.
		all.Plan = plan.Plan{Ask: &plan.Ask{For: plan.MissingConsent, Offer: all.Steps}}
	}
	return all
}

// inherit fills in what a clause leaves to its neighbours: "set the hall light to 20 and the
// lounge to 50", "turn on and dim the lamp".
func (f *frame) inherit(frames []*frame, i int) {
	if i == 0 {
		if len(frames) > 1 && !f.hasTarget() && f.property == "" && frames[1].hasTarget() && !frames[1].condition && f.way == 0 {
			f.targets = frames[1].targets
		}
		return
	}
	previous := frames[i-1]
	if f.requested() || f.ask != "" || f.condition || previous.condition {
		// "Don't turn off the lamp and close the blind" may forbid both.
		f.negated = f.negated || previous.negated && !f.polite && !previous.words[len(previous.words)-1].Pause
		return
	}
	f.verb, f.negated, f.ask = previous.requested(), previous.negated, previous.ask
	if t := &f.targets[0]; f.hasTarget() && !t.described() && f.property == "" {
		t.terms, f.property = append(t.terms, previous.targets[0].only(false)...), previous.property
	}
}

// actOfState is the act that brings a state about.
var actOfState = map[string]string{
	stateOn: actOn, stateOff: actOff, stateOpen: actOpen, stateClosed: actClose, stateLocked: actLock, stateUnlocked: actUnlock,
	statePlaying: actResume, statePaused: actPause, stateMuted: actMute, stateUnmuted: actUnmute, stateDocked: actDock,
	stateDark: actOff, stateArmed: actArm, stateDisarmed: actDisarm,
}

// combined gives the one act that a verb and a state make together.
var combined = map[[2]string]string{
	{actMute, actOn}: actMute, {actMute, actOff}: actUnmute, {actStop, actResume}: actStop, {actStop, actOn}: actStop,
	{actToggle, actOn}: actOn, {actToggle, actOff}: actOff, {actClose, actOff}: actClose, {actResume, actOn}: actResume,
	{actPause, actResume}: actPause, {actPause, actOn}: actPause, {actNext, actOn}: actNext,
	{actUnwanted, actOn}: actOff,
}

// settle works out the frame's one act, and reports whether its words agree.
func (f *frame) settle() bool {
	for _, state := range f.states {
		act := actOfState[state]
		switch {
		case state == stateHome && f.act != actArm && !f.mentions("alarm"):
			act = actDock
		case state == stateHome, state == stateAway, state == stateNight:
			act, f.choice = actArm, "armed_"+state
		}
		if both, known := combined[[2]string{f.act, act}]; known {
			f.act = both
		} else if act == "" || !agree(&f.act, act) {
			return false
		}
	}
	if f.lean == actNext && f.act == actResume {
		f.act = actNext
	}
	if f.degree != "" && f.way == 0 && !f.amount.set && (f.act == actOpen || f.act == actClose) {
		f.way = map[string]int{actOpen: 1, actClose: -1}[f.act]
	}
	if f.act != "" && !f.amount.set && f.degree == "" && f.property == "" && f.hint == "" && f.act != actOn {
		// "Lock it up", "close them down".
		f.way = 0
	}
	switch {
	case f.act != "", f.hasValue():
	case f.lean == leanMade:
		f.act = actOn
	case f.lean != "":
		f.act = f.lean
	case f.weakOn && f.property == "":
		f.act = actOn
	}
	if f.lean != "" && f.lean != leanMade && f.way != 0 && !f.amount.set && f.property == "" && f.hint == "" && !f.mentions(nounLight) && !f.mentions(nounMusic) {
		// "Start it up", "shut it down".
		f.act, f.way = map[bool]string{true: actOff, false: f.lean}[f.lean == actClose], 0
	}
	return f.act != actUnwanted
}

// bareActs may be said with no target at all.
var bareActs = map[string]bool{
	actNext: true, actPrevious: true, actPause: true, actResume: true, actMute: true, actUnmute: true, actDock: true, actArm: true, actDisarm: true,
}

// addressed reports whether the clause reads as a request, and not as talk that has such words in it.
func (f *frame) addressed(recent bool) bool {
	if f.asking || f.sky != "" || f.compare != "" || f.copula && !f.ensure {
		return false
	}
	t := &f.targets[0]
	pointed := t.described() || t.placed() || t.everything || f.property != ""
	switch {
	case f.chatter && !pointed && !recent:
		return false
	case f.terse > 0 && !pointed && !recent && !f.hasValue() && f.act != actMute && !f.tersely():
		return false
	case f.requested():
		return true
	case f.chatter && (len(f.states) == 0 || !t.described()), t.indefinite, t.article && (f.valueFirst && f.property == "" || !t.described() && !t.placed()), f.lean == leanMade:
		return false
	case slices.ContainsFunc(f.states, func(state string) bool { return state != stateOn && state != stateOff }):
		return false
	}
	return pointed && (t.placed() || t.described() || t.everything || f.way != 0 || f.amount.set || f.property == house.Volume) || recent
}

// tersely reports whether a terse word stands alone, or beside a verb that leaves no doubt.
func (f *frame) tersely() bool {
	return len(f.words) == f.terse || f.polite && len(f.words) == f.terse+1 || f.plainAct
}

func (r *reader) command(f *frame, recent []string, inSentence bool) outcome {
	offer := f.complaint != "" && !f.says()
	if way, property, _ := strings.Cut(f.complaint, "/"); offer {
		f.verb, f.property, f.way = true, property, ways[way]
	} else if f.property == "" && f.hint == "" && !f.targets[0].described() {
		f.property = property
	}
	if !f.says() && !f.weakOn {
		return r.unsaid(f, recent)
	}
	if !f.addressed(len(recent) > 0) || !f.settle() {
		return outcome{}
	}
	step := plan.Step{After: f.after, AtClock: f.atClock, For: f.span, Words: r.said(f.words)}
	out := outcome{grade: settled, closed: true, explicit: f.requested() || len(f.states) > 0, verbless: !f.requested()}
	// "The lamp on" may be what was heard of "is the lamp on".
	offer = offer || r.Heard && out.verbless && len(f.states) > 0 && f.targets[0].article && f.words[0].Start == 0 && !inSentence
	excepted, failure := r.excepted(f)
	if excepted == nil && len(f.except) > 0 {
		return failure
	}
	for _, t := range f.targets {
		c, failure := r.commanded(f, t, excepted, recent, inSentence)
		if len(c.matches) == 0 {
			return failure
		}
		for _, m := range c.matches {
			if excepted[m.device.GetId()] {
				continue
			}
			actions, _ := f.changes(m.device)
			for _, action := range actions {
				action.Device, action.Broad = m.device.GetId(), c.broad
				step.Actions = append(step.Actions, action)
			}
		}
		if step.Zone = c.zone; len(f.targets) == 1 && len(f.except) == 0 {
			step.Subject = r.subject(c, &t)
		}
		out.closed = (t.placed() || !c.broad) && f.act != actUnlock && f.act != actDisarm && !t.all && !t.everything
		out.explicit = out.explicit && (t.described() || t.placed() || f.property != "" || bareActs[f.act])
	}
	if len(step.Actions) == 0 {
		return outcome{}
	}
	if out.Steps = []plan.Step{step}; offer {
		out.Plan = plan.Plan{Ask: &plan.Ask{For: plan.MissingConsent, Offer: out.Steps}}
	}
	return out
}

// commanded chooses the devices of one target of a command.
func (r *reader) commanded(f *frame, t target, excepted map[string]bool, recent []string, inSentence bool) (choice, outcome) {
	p := f.purpose()
	if r.Memory.Elsewhere && !inSentence && (!t.pronoun || f.wanted() != "") {
		recent = nil
	}
	if !t.described() && !t.placed() && !t.everything && (!t.all || len(recent) > 1) {
		if c := r.remembered(recent, p); len(c.matches) > 0 {
			return c, outcome{}
		} else if len(recent) > 0 && t.pronoun && (inSentence || f.property == "" && f.hint == "") && !bareActs[f.act] {
			return c, cannot(plan.Unable, r.lang.Say("the", r.House.Device(recent[0]).GetName()), p.lacks)
		}
		if !f.standsAlone() {
			if !f.requested() || f.chatter || f.act == actStop || f.act == actStart || f.act == "" && !f.verb {
				return choice{}, outcome{}
			}
			out := r.askFor(plan.MissingDevice, f.words[len(f.words)-1].End)
			out.grade = stuck
			return choice{}, out
		}
	}
	if len(excepted) > 0 {
		t.all = true
		for id := range excepted {
			t.house = t.house || !t.placed() && !r.House.Within(r.House.Device(id).GetZone(), r.Zone)
		}
	}
	c, failure := r.choose(t, p)
	if len(c.matches) == 0 && failure.Ask == nil && t.placed() && (f.implied == "vacuum" || f.implied == "mower" || f.mentions("vacuum") && f.act != actDock) {
		// A robot is sent to a room, and need not be there already.
		t.terms, t.here = t.only(false), false
		return r.choose(t, p)
	}
	if p.urgent && len(c.matches) > 1 && !p.likely(c.matches[0].device) && c.noun != nounRobot {
		return choice{}, cannot(plan.NothingPlaying, "", "")
	}
	if len(c.matches) > 0 && c.matches[0].exact == 0 && !t.has(language.Noun) && t.described() &&
		(c.matches[0].fit == stretched || !f.requested() && f.act != actOn && f.act != actOff) {
		// Part of a name is too little to stretch a verb over, or to go without one.
		return choice{}, outcome{}
	}
	return c, failure
}

// standsAlone reports whether the command means something with no target: "louder", "pause".
func (f *frame) standsAlone() bool {
	return bareActs[f.act] || f.implied != "" && (f.implied != nounLight || f.targets[0].empty() && f.act == actOn || slices.Contains(f.states, stateDark)) || f.property != "" && !vague[f.property] ||
		(f.hint == house.Temperature || f.hint == propertyLevel || f.hint == house.Volume) && f.hasValue() && f.kelvin == 0 && f.requested() ||
		f.amount.unit != "" && f.amount.unit != unitPercent && f.verb || f.act == actLock && len(f.words) > 1 && f.targets[0].empty()
}

// remembered returns those of the devices last spoken of that suit the purpose.
func (r *reader) remembered(ids []string, p purpose) choice {
	c := choice{broad: len(ids) > 1}
	for _, id := range ids {
		if m := (match{device: r.House.Device(id), exact: 1, entry: &entry{}}); m.device.GetSpoken() && p.fit(m) != unable {
			c.matches = append(c.matches, m)
		}
	}
	return c
}

// excepted returns the ids of the devices to leave alone. It is nil when an exception is not found.
func (r *reader) excepted(f *frame) (map[string]bool, outcome) {
	var ids map[string]bool
	for _, t := range f.except {
		if t.empty() {
			return nil, outcome{}
		}
		if !t.described() {
			t.all = true
		}
		c, failure := r.choose(t, purpose{fit: func(m match) fit {
			_, fit := f.changes(m.device)
			return fit
		}, implied: []string{nounAnything}, reads: true})
		if len(c.matches) == 0 {
			return nil, failure
		}
		if ids == nil {
			ids = map[string]bool{}
		}
		for _, m := range c.matches {
			members, _ := r.House.Members(m.device)
			for _, device := range append(members, m.device) {
				ids[device.GetId()] = true
			}
		}
	}
	return ids, outcome{}
}

// unsaid handles a clause that does not say what to do. It may name a scene, or lack only its value.
func (r *reader) unsaid(f *frame, recent []string) outcome {
	t := f.targets[0]
	if f.asking || f.copula || f.negated || len(f.targets) > 1 || t.has(language.Unknown) {
		return outcome{}
	}
	if t.described() && (f.property == "" || f.property == propertyMode) {
		c, failure := r.choose(t, purpose{fit: func(m match) fit {
			return map[bool]fit{true: natural, false: unable}[house.Capability(m.device, house.Activate) != nil]
		}})
		if len(c.matches) == 1 && (c.matches[0].exact > 0 && !f.chatter || f.verb && (f.to || t.has(language.Noun))) {
			out := done(plan.Step{
				Actions: []plan.Action{{Device: c.matches[0].device.GetId(), Capability: house.Activate}},
				After:   f.after, AtClock: f.atClock, Words: r.said(f.words),
			})
			out.closed = true
			return out
		}
		if failure.Ask != nil && f.verb {
			return failure
		}
	}
	if !f.verb || f.chatter || !t.described() && f.property == "" && len(recent) == 0 {
		return outcome{}
	}
	if len(t.terms) > 0 && len(r.find(t.terms)) == 0 {
		return r.noSuch(&t, "")
	}
	out := r.askFor(plan.MissingValue, f.words[len(f.words)-1].End)
	if out.grade = stuck; f.property == house.Color {
		out.Ask.For = plan.MissingColor
	}
	return out
}

// subject is what a reply calls devices that were picked in bulk.
func (r *reader) subject(c choice, t *target) string {
	if len(c.matches) < 2 || t.has(language.Name) || !r.lang.Has("many."+c.noun) {
		return ""
	}
	key := "subject"
	if c.noun == nounEverything {
		key = "subject.everything"
	}
	if zone := r.House.Zone(c.zone); zone != nil && len(t.only(true)) < 2 {
		return r.lang.Say(key+".zone", r.lang.Say("many."+c.noun), zone.GetName())
	}
	if t.has(language.Place) {
		return ""
	}
	return r.lang.Say(key, r.lang.Say("many."+c.noun))
}

// purpose says which devices the command is likely to be for.
func (f *frame) purpose() purpose {
	p := purpose{required: f.implied, implied: f.impliedNouns(), lacks: f.lacks()}
	p.fit = func(m match) fit {
		_, fit := f.changes(m.device)
		return fit
	}
	playback := func(state string) func(*housev1.Device) bool {
		return func(d *housev1.Device) bool {
			return textOf(d, house.Playback) == state || state == playing && working(d)
		}
	}
	switch {
	case f.act == actPause, f.act == actStop, f.act == actNext, f.act == actPrevious, f.act == actDock, f.act == actOff && f.mentions(nounMusic):
		p.likely, p.urgent = playback(playing), !f.targets[0].described() || f.mentions(nounMusic) || f.mentions(nounPlayer)
	case f.act == actResume, f.mentions(nounMusic) && f.act != "":
		p.likely = playback(paused)
	case f.act == actUnmute:
		p.likely = func(d *housev1.Device) bool { return isOn(d, house.Muted) }
	case slices.Contains(p.implied, nounPlayer) && !f.targets[0].placed() || f.mentions(nounMusic):
		p.likely = playback(playing)
	case f.way != 0 && !f.amount.to, slices.Contains(p.implied, nounPlayer):
		p.likely = func(d *housev1.Device) bool { return isOn(d, house.Power) }
	}
	return p
}

var impliedByProperty = map[string][]string{
	house.Brightness: {nounLight}, house.Color: {nounLight}, house.ColorTemperature: {nounLight}, house.Effect: {nounLight},
	house.Volume: {nounPlayer}, house.Source: {nounPlayer}, house.Temperature: {nounThermostat}, propertyTarget: {nounThermostat},
	house.Speed: {"fan"}, house.Oscillate: {"fan"}, house.Direction: {"fan"}, house.Position: {"cover"}, house.Tilt: {"cover"},
	house.Humidity: {"humidifier", nounThermostat},
}

var impliedByAct = map[string][]string{
	actOn: {nounLight}, actToggle: {nounLight}, actOff: {nounEverything}, actOpen: {nounOpening}, actClose: {nounOpening},
	actLock: {"lock"}, actUnlock: {"lock"}, actUnlatch: {"lock"}, actArm: {"alarm"}, actDisarm: {"alarm"}, actDock: {nounRobot},
	actPause: {nounPlayer}, actStop: {nounPlayer}, actResume: {nounPlayer}, actNext: {nounPlayer}, actPrevious: {nounPlayer},
	actMute: {nounPlayer}, actUnmute: {nounPlayer},
}

// impliedNouns says what a command is for when it names only a place, or nothing.
func (f *frame) impliedNouns() []string {
	property := f.wanted()
	switch {
	case f.color != "", f.kelvin > 0 && f.hint == "", f.inKelvin():
		return []string{nounLight}
	case impliedByProperty[property] != nil:
		return impliedByProperty[property]
	case property != "" && property != propertyLevel, f.choice != "" && f.act != actArm:
		return []string{nounAnything}
	case f.amount.unit != "" && f.amount.unit != unitPercent:
		return []string{nounThermostat}
	case f.act != "":
		return impliedByAct[f.act]
	case f.way != 0 && !f.targets[0].has(language.Place):
		return []string{nounPlayer}
	}
	return []string{nounLight}
}
