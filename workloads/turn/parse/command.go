package parse

import (
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func (r *reader) command(f *frame, recent []string, inSentence bool) outcome {
	offer := f.complaint != "" && !f.says()
	if way, property, _ := strings.Cut(f.complaint, "/"); offer {
		f.verb, f.property, f.way = true, property, ways[way]
	} else if f.property == "" && (f.hint == "" || f.hint == propertyLevel) && !f.targets[0].described() {
		f.property = property
	}
	if !f.says() && !f.weakOn {
		return r.unsaid(f, recent)
	}
	if _, color := r.lang.Devices.Take(language.Color, f.words); color == len(f.words) && f.hasTarget() {
		// "Light green" is only a colour.
		return outcome{}
	}
	verbless := !f.requested() || f.predicate && !f.polite
	if !f.addressed(len(recent) > 0) || !f.settle() {
		return outcome{}
	}
	step := plan.Step{After: f.after, AtClock: f.atClock, For: f.span, Words: r.said(f.words)}
	out := outcome{grade: settled, closed: true, explicit: f.requested() || len(f.states) > 0, verbless: verbless}
	offer = offer || out.verbless && !inSentence && r.mayBeAQuestion(f)
	excepted, failure := r.excepted(f, recent)
	if excepted == nil && len(f.except) > 0 {
		return failure
	}
	for _, t := range f.targets {
		c, failure := r.commanded(f, t, excepted, recent, inSentence)
		if len(c.matches) == 0 {
			missing := failure.Problem != nil && failure.Problem.Kind == plan.NoSuchDevice
			if missing && !t.has(language.Noun) && !f.surelyCommands() {
				return outcome{}
			}
			return failure
		}
		f := f.together(c.matches)
		for _, m := range c.matches {
			if excepted[m.device.GetId()] {
				continue
			}
			actions, _ := f.changes(m.device)
			step.Unaimed = step.Unaimed || r.unaimed(&t, m.device, actions)
			for _, action := range actions {
				action.Device, action.Broad = m.device.GetId(), c.broad
				step.Actions = append(step.Actions, action)
			}
		}
		if step.Zone = c.zone; len(f.targets) == 1 && len(f.except) == 0 {
			step.Subject = r.subject(c, &t)
		}
		out.closed = (t.placed() || !c.broad) && f.act != actUnlock && f.act != actDisarm && !t.all && !t.everything
		out.thin = !t.described() && !t.pronoun && !t.everything && f.property == "" && !bareActs[f.act]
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
	if r.namesHeldTarget(f, &t) {
		p.implied = []string{nounThermostat}
	}
	// "Turn up the temperature" is about the heating, even just after a lamp that has one too.
	aboutHeat := f.property == house.Temperature && !f.inKelvin() && f.kelvin == 0 || f.amount.unit != "" && f.amount.unit != unitPercent && !f.inKelvin()
	if r.Memory.Elsewhere && !inSentence && (!t.pronoun || f.wanted() != "") ||
		aboutHeat && len(recent) > 0 && r.House.Device(recent[0]).GetKind() == house.KindLight {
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
	if len(excepted) > 0 && !f.contrast {
		t.all = true
		t.house = t.house || !t.placed() && slices.ContainsFunc(f.except, func(t target) bool { return t.here && !t.described() })
		for id := range excepted {
			t.house = t.house || !t.placed() && !r.House.Within(r.House.Device(id).GetZone(), r.Zone)
		}
	}
	c, failure := r.choose(t, p)
	if doors := r.rivalDoors(f, t, c); len(doors) > 0 {
		return choice{}, r.which(append(doors, c.matches...), &t)
	}
	if len(c.matches) == 0 && failure.Ask == nil && (f.act == actToggle || f.property == "" && f.implied == "" && f.amount.unit == unitPercent) {
		// In a garage with no lights, "the garage" can only be its door.
		if doors := r.doorsCalled(t); len(doors) == 1 && p.fit(doors[0]) == unable {
			return choice{}, cannot(plan.Unable, r.lang.Say("the", doors[0].device.GetName()), p.lacks)
		} else if len(doors) == 1 {
			return choice{matches: doors}, outcome{}
		}
	}
	if len(c.matches) == 0 && failure.Ask == nil && t.placed() && (f.implied == "vacuum" || f.implied == "mower" || f.mentions("vacuum") && f.act != actDock) {
		// A robot is sent to a room, and need not be there already.
		t.terms, t.here = t.only(false), false
		return r.choose(t, p)
	}
	if len(c.matches) == 0 && failure.Ask == nil && f.implied == nounLight && f.act == actOn && t.has(language.Name) {
		// What can be lit up need not be called a light, if it is named in full.
		p.required = ""
		if named, _ := r.choose(t, p); len(named.matches) == 1 && named.matches[0].exact > 0 && named.matches[0].fit == natural {
			return named, outcome{}
		}
	}
	if p.urgent && c.noun != nounRobot && len(c.matches) > 0 && !p.likely(c.matches[0].device) &&
		(len(c.matches) > 1 || house.Holds(house.Capability(c.matches[0].device, house.Power), off)) {
		return choice{}, cannot(plan.NothingPlaying, "", "")
	}
	if len(c.matches) > 0 && c.matches[0].exact == 0 && !t.has(language.Noun) && t.described() &&
		(c.matches[0].fit == stretched || !f.requested() && f.act != actOn && f.act != actOff) {
		// Part of a name is too little to stretch a verb over, or to go without one.
		return choice{}, outcome{}
	}
	return c, failure
}

// rivalDoors returns the doors that a toggle of a bare place could mean in place of its lights.
func (r *reader) rivalDoors(f *frame, t target, c choice) []match {
	if f.act != actToggle || len(c.matches) == 0 || c.noun != nounLight {
		return nil
	}
	return r.doorsCalled(t)
}

// doorsCalled returns the garage doors and gates that have a bare place in their names.
func (r *reader) doorsCalled(t target) []match {
	if t.described() || len(t.terms) == 0 {
		return nil
	}
	return slices.DeleteFunc(r.find(t.terms), func(m match) bool { return nouns[nounOpening].tier(m.device) != 0 || !m.inName(&t.terms[0]) })
}

// unaimed reports whether a vacuum is sent to clean a room, which it cannot be told to keep to.
func (r *reader) unaimed(t *target, robot *housev1.Device, actions []plan.Action) bool {
	zone := namedZone(t)
	if zone == "" || len(actions) == 0 || actions[0].Value.GetText() != cleaning.value.GetText() {
		return false
	}
	return !r.House.Within(robot.GetZone(), zone) || robot.GetZone() == zone && !t.described()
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
func (r *reader) excepted(f *frame, recent []string) (map[string]bool, outcome) {
	var ids map[string]bool
	for _, t := range f.except {
		if t.empty() {
			return nil, outcome{}
		}
		p := purpose{fit: func(m match) fit {
			_, fit := f.changes(m.device)
			return fit
		}, implied: []string{nounAnything}, reads: true}
		t.all = t.all || !t.described()
		c, failure := r.remembered(recent, p), r.askFor(plan.MissingDevice, t.end)
		if !t.pronoun || t.described() || t.placed() {
			c, failure = r.choose(t, p)
		}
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
	if !f.verb && !f.to && (!f.chatter || f.status) && !f.copula && !f.either && !f.negated && f.hasTarget() && !t.pronoun &&
		(f.property != "" && !vague[f.property] || f.status) {
		// "Bedroom temperature" asks for it, unless a value is still to come.
		asked := *f
		asked.ask, asked.wish = askValue, false
		if out := r.question(&asked, recent); out.doable() {
			out.closed, out.explicit = false, false
			return out
		}
	}
	if f.asking || f.copula || f.negated || len(f.targets) > 1 || t.has(language.Unknown) {
		return outcome{}
	}
	if t.pronoun && slices.ContainsFunc(t.terms, func(t term) bool { return t.located && t.Role != language.Place }) && !f.to && f.property == "" {
		// "Put it in the fridge" lacks no value.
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
	if (f.wish || f.polite) && !f.verb && !f.chatter && !f.to && !t.indefinite && t.described() && f.property == "" {
		// "I need the fan" probably wants it on.
		guess := *f
		guess.act = actOn
		if out := r.command(&guess, nil, false); out.doable() && !slices.ContainsFunc(out.Steps[0].Actions, func(a plan.Action) bool { return a.Capability != house.Power }) {
			return outcome{Plan: plan.Plan{Ask: &plan.Ask{For: plan.MissingConsent, Offer: out.Steps}}, grade: guessed}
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
	if t.house && c.noun != nounEverything {
		key = "subject.all"
	}
	return r.lang.Say(key, r.lang.Say("many."+c.noun))
}
