package parse

import (
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// purpose is what a target's devices are wanted for, which helps to tell which are meant.
type purpose struct {
	fit func(match) fit
	// implied are the nouns to try, in order, when the target has none.
	implied []string
	// required is a noun that the verb demands: nobody mows a lamp.
	required string
	// likely picks among several by their state. If urgent, it counts for more than being near.
	likely func(*housev1.Device) bool
	urgent bool
	// reads says that nothing will change, and surveys that the whole house is meant unless a place is.
	reads, surveys bool
	// lacks names the capability that an unable device would need.
	lacks string
}

// choice is the devices that a target means.
type choice struct {
	matches []match
	// broad says that they were picked in bulk, from zone or else the whole house.
	broad bool
	zone  string
	noun  string
}

// choose finds what a target means, or else says why it cannot.
func (r *reader) choose(t target, p purpose) (choice, outcome) {
	if named := r.learned(&t, p); len(named.matches) > 0 {
		return named, outcome{}
	}
	if t.has(language.Unknown) {
		if !t.plausible() {
			return choice{}, outcome{}
		}
		missing := r.noSuch(&t, "")
		missing.grade = guessed
		return choice{}, missing
	}
	if t.here && r.Zone == "" && !t.has(language.Place) && len(r.House.Zones()) > 1 || t.there && r.Memory.Zone == "" && r.Zone == "" {
		t.here, t.there = false, false
	}
	if fuller := slices.Concat(t.maybe, t.terms); len(t.maybe) > 0 && len(r.find(fuller)) > 0 {
		t.terms = fuller
	}
	implied := p.implied
	switch {
	case p.required != "":
		implied = []string{p.required}
	case t.everything:
		implied = append(slices.DeleteFunc(slices.Clone(implied), func(noun string) bool { return noun != "lock" && noun != nounOpening }), nounEverything)[:1]
	case t.described():
		implied = []string{nounAnything}
	}
	var failure outcome
	for _, noun := range implied {
		c, out := r.chooseAmong(t, noun, p)
		if len(c.matches) > 0 || out.grade == settled {
			return c, out
		}
		failure.improve(out)
	}
	if c := r.mainLight(t, p); len(c.matches) > 0 {
		return c, outcome{}
	}
	if !t.described() && len(t.terms) > 0 && p.required == "" {
		// A device may be called what a place is: "turn on the pool".
		if c, _ := r.chooseAmong(t, nounAnything, p); len(c.matches) == 1 && (c.matches[0].exact > 0 || t.terms[0].zones == nil) {
			return c, outcome{}
		}
	}
	return choice{}, failure
}

// mainLight takes "the ceiling light" or "the big light" for a room's one light that is no lamp.
func (r *reader) mainLight(t target, p purpose) choice {
	plain := slices.DeleteFunc(slices.Clone(t.terms), func(t term) bool { return t.Role == language.Name && (t.Value == "ceiling" || t.Value == "main") })
	if len(plain) == len(t.terms) || t.noun() != nounLight {
		return choice{}
	}
	t.terms, t.here = plain, !t.placed()
	c, _ := r.chooseAmong(t, nounAnything, p)
	if c.matches = slices.DeleteFunc(c.matches, func(m match) bool { return !slices.Contains(m.heads, nounLight) }); len(c.matches) != 1 || c.zone == "" {
		return choice{}
	}
	return c
}

// plausible reports whether a target with unknown words could be a name: a few words in a row.
func (t *target) plausible() bool {
	const longestName = 3
	terms := t.only(false)
	for i := 1; i < len(terms); i++ {
		if before := terms[i-1].words; len(before) > 0 && len(terms[i].words) > 0 && terms[i].words[0].Start > before[len(before)-1].End+1 {
			return false
		}
	}
	return len(terms) <= longestName
}

func (r *reader) chooseAmong(t target, implied string, p purpose) (choice, outcome) {
	c := choice{noun: t.noun()}
	terms := t.terms
	if implied != nounAnything {
		terms = append([]term{{Mark: language.Mark{Role: language.Noun, Value: implied}}}, terms...)
		if c.noun == "" {
			c.noun = implied
		}
	}
	switch {
	case t.there && r.Memory.Zone != "":
		c.zone = r.Memory.Zone
	case (t.here || t.there) && !t.has(language.Place):
		c.zone = r.Zone
	}
	matches := r.find(terms)
	if c.zone != "" && !prefer(&matches, func(m match) bool { return slices.Contains(m.lineage, c.zone) }) && c.noun != nounThermostat && c.noun != nounHeating {
		matches = nil
	}
	if len(matches) == 0 {
		return c, r.noSuch(&t, c.noun)
	}
	r.narrow(&matches, &t, &c, p)
	if !prefer(&matches, func(m match) bool { return m.fit != unable }) {
		return c, r.incapable(matches, c, p)
	}
	if matches[0].exact == 0 && !slices.ContainsFunc(t.terms, func(t term) bool { return !t.doubtful }) && len(t.terms) > 0 {
		return c, outcome{}
	}
	if p.likely != nil {
		prefer(&matches, func(m match) bool { return p.likely(m.device) })
	}
	if !p.reads && !t.all && slices.Contains(p.implied, nounPlayer) {
		// A television that is off has no sound to change.
		prefer(&matches, func(m match) bool { return !house.Holds(house.Capability(m.device, house.Power), off) })
	}
	c.broad = matches[0].exact == 0 && (!t.has(language.Name) || len(matches) > 1 && (t.plural() || t.all))
	if c.broad && !p.reads {
		if matches = r.reached(matches, &t, c.zone); len(matches) == 0 {
			return c, r.noSuch(&t, c.noun)
		}
	}
	if len(matches) > 1 && !r.meansAll(matches, &t, c, p) {
		return c, r.which(matches, &t)
	}
	if c.matches = matches; c.zone == "" {
		c.zone = namedZone(&t)
	}
	return c, outcome{}
}

// narrow keeps the matches that the words, the purpose and the speaker's room point to.
func (r *reader) narrow(matches *[]match, t *target, c *choice, p purpose) {
	generic := !t.has(language.Name)
	// "The light", and "the light in the study", are a room's lighting whatever its lamps are called.
	lighting := generic && c.noun == nounLight && !slices.ContainsFunc(t.terms, func(t term) bool {
		return t.Role == language.Place && !t.located || t.Role == language.Noun && t.Value != nounLight
	})
	if !lighting && (!generic || !t.all) && (t.described() || c.noun == "") {
		r.markExact(*matches, t)
	}
	var able []string
	for i := range *matches {
		m := &(*matches)[i]
		if m.fit = unable; p.reads || !m.readOnly {
			m.fit = p.fit(*m)
		}
		if m.fit != unable {
			able = appendNew(able, m.device.GetKind())
		}
	}
	r.preferHeld(matches, t, c.noun)
	// A lamp that cannot do it stays in, so that the request does not slip to its neighbour.
	prefer(matches, func(m match) bool {
		return m.fit != unable || !p.reads && slices.Contains(able, m.device.GetKind())
	})
	prefer(matches, func(m match) bool { return !m.misplaced || m.exact > 1 })
	byName := func() { keepLeast(matches, func(m match) int { return -m.exact }) }
	if !generic || t.has(language.Place) {
		byName()
	}
	keepLeast(matches, func(m match) int { return m.rank })
	if slices.ContainsFunc(*matches, func(m match) bool { return m.fit == natural }) && (!p.reads || t.described()) {
		prefer(matches, func(m match) bool { return m.fit != stretched })
	}
	if p.urgent && (*matches)[0].exact == 0 {
		prefer(matches, func(m match) bool { return p.likely(m.device) })
	}
	r.keepNear(matches, t, c, p)
	byName()
	keepLeast(matches, func(m match) int { return int(m.fit) })
}

// keepNear prefers the speaker's room, or failing that their floor, where the words leave it open.
func (r *reader) keepNear(matches *[]match, t *target, c *choice, p purpose) {
	noun := nouns[c.noun]
	wide := t.house || p.surveys || t.all && (!noun.local || p.reads || t.has(language.Place)) || noun.wide && t.plural()
	if t.both {
		wide = len(slices.DeleteFunc(slices.Clone(*matches), func(m match) bool { return m.device.GetZone() != r.Zone })) != 2
	}
	if wide || c.zone != "" || namedZone(t) != "" && (t.plural() || !t.described() || noun.mass && !t.has(language.Name)) {
		return
	}
	for zone := range r.House.Lineage(r.Zone) {
		if prefer(matches, func(m match) bool { return slices.Contains(m.lineage, zone.GetId()) }) {
			c.zone = zone.GetId()
			return
		}
		if (*matches)[0].device.GetKind() != house.KindClimate {
			return
		}
	}
}

// namedZone returns the zone that the target names beyond doubt.
func namedZone(t *target) string {
	for _, term := range t.terms {
		if term.Role == language.Place && len(term.zones) == 1 {
			return term.zones[0]
		}
	}
	return ""
}

// reached keeps the devices that a broad command gets to, and leaves out groups, whose members
// speak for themselves.
func (r *reader) reached(matches []match, t *target, zone string) []match {
	matches = slices.DeleteFunc(matches, func(m match) bool {
		from := zone
		for _, inner := range slices.Backward(m.lineage) {
			if slices.ContainsFunc(t.terms, func(t term) bool { return slices.Contains(t.zones, inner) }) {
				from = inner
			}
		}
		if !slices.Contains(m.lineage, from) {
			from = ""
		}
		return !r.House.Reaches(from, m.device)
	})
	prefer(&matches, func(m match) bool { return len(m.device.GetMembers()) == 0 })
	return matches
}

// meansAll reports whether the target means every one of several matches, and not one of them.
func (r *reader) meansAll(matches []match, t *target, c choice, p purpose) bool {
	const fewEnoughToRead = 3
	if t.single && !p.reads {
		return false
	}
	if t.all || t.house || p.surveys || p.reads && (t.plural() || len(matches) <= fewEnoughToRead) {
		return true
	}
	noun := nouns[c.noun]
	several := t.plural() || !t.described() || noun.mass && !t.has(language.Name)
	if !several || c.noun == "vacuum" && !t.plural() {
		return false
	}
	oneRoom := !slices.ContainsFunc(matches, func(m match) bool { return m.device.GetZone() != matches[0].device.GetZone() })
	region := slices.ContainsFunc(t.terms, func(t term) bool { return t.Value == "outside" })
	if c.zone != "" || namedZone(t) != "" || oneRoom || region {
		return true
	}
	return !t.has(language.Place) && (noun.wide || p.urgent || t.has(language.Name) || t.everything)
}

// which asks for the room when that would tell the matches apart best, and else for the device.
func (r *reader) which(matches []match, t *target) outcome {
	var devices, zones, names []string
	for _, m := range matches {
		devices = append(devices, m.device.GetId())
		if len(zones) <= plan.MaxChoices {
			zones = appendNew(zones, m.device.GetZone())
		}
		if len(names) <= plan.MaxChoices {
			names = appendNew(names, m.device.GetName())
		}
	}
	at := t.end
	if at == 0 {
		at = len(r.Text)
	}
	out := r.askFor(plan.MissingDevice, at)
	byRoom := len(names) < min(len(devices), plan.MaxChoices) || len(devices) > plan.MaxChoices || t.plural() && !t.single || !t.described()
	if byRoom && len(zones) > 1 && !slices.Contains(zones, "") {
		out.Ask.For, out.Ask.Zones = plan.MissingZone, zones
	} else {
		out.Ask.Devices = devices
	}
	return out
}

func (r *reader) noSuch(t *target, noun string) outcome {
	zone := namedZone(t)
	if t.here {
		zone = r.Zone
	}
	var said []string
	for _, term := range t.terms {
		if term.Role != language.Place || zone == "" {
			said = append(said, " "+r.said(term.words))
		}
	}
	subject := strings.Join(said, "")
	if !t.described() {
		if !r.lang.Has("many." + noun) {
			return outcome{}
		}
		return cannot(plan.NoneOfSort, strings.TrimSpace(subject+" "+r.lang.Say("many."+noun)), r.House.Zone(zone).GetName())
	}
	return cannot(plan.NoSuchDevice, strings.TrimSpace(subject), r.House.Zone(zone).GetName())
}

func (r *reader) incapable(matches []match, c choice, p purpose) outcome {
	subject := r.lang.Say("the", matches[0].device.GetName())
	if len(matches) > 1 && r.lang.Has("many."+c.noun) {
		subject = r.lang.Say("those", r.lang.Say("many."+c.noun))
	}
	out := cannot(plan.Unable, subject, p.lacks)
	if p.reads {
		out.grade = guessed
	}
	return out
}
