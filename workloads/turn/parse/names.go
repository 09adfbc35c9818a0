package parse

import (
	"cmp"
	"slices"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// Names holds what people have taught Nova to call devices.
type Names struct {
	// called has them by their stems and loosely by their looseKey. Stems has each word of any of them.
	called, loosely map[string][]*memoryv1.Memory
	stems           map[string]bool
}

// NamesOf indexes learned names.
func NamesOf(lang *language.Language, learned []*memoryv1.Memory) Names {
	names := Names{called: map[string][]*memoryv1.Memory{}, loosely: map[string][]*memoryv1.Memory{}, stems: map[string]bool{}}
	for _, name := range learned {
		words := lang.Words(name.GetText())
		names.called[language.Join(words)] = append(names.called[language.Join(words)], name)
		names.loosely[looseKey(lang, words)] = append(names.loosely[looseKey(lang, words)], name)
		for _, word := range words {
			names.stems[word.Stem] = true
		}
	}
	return names
}

// phrase splits a target into the words that could be a name, and the room that it was placed in. A
// target that means several things has no such words.
func (t *target) phrase() (words []language.Word, zone string) {
	if t.all || t.both || t.house || t.everything || t.pronoun || t.indefinite || t.single || t.there {
		return nil, ""
	}
	for _, term := range t.terms {
		switch {
		case term.located && term.Role == language.Place && len(term.zones) == 1 && zone == "":
			zone = term.zones[0]
		case len(term.words) == 0 || term.Role == language.Place && term.located:
			return nil, ""
		case len(words) == 0 || words[len(words)-1] != term.words[len(term.words)-1]:
			words = append(words, term.words...)
		}
	}
	return words, zone
}

// taken reports whether a target's words belong to something that no learned name may displace: a
// device that is called exactly that, or a sensitive one that they describe.
func (r *reader) taken(t *target, words []language.Word) bool {
	var stems []string
	for _, word := range words {
		stems = append(stems, word.Stem)
	}
	return slices.ContainsFunc(r.described(t), func(m match) bool {
		return house.Guarded(m.device) || slices.ContainsFunc(m.names, func(n name) bool { return slices.Equal(n.stems, stems) })
	})
}

func (r *reader) described(t *target) []match {
	if t.has(language.Unknown) {
		return nil
	}
	return r.find(t.terms)
}

// learned chooses the device that a target is a learned name of.
func (r *reader) learned(t *target, p purpose) choice {
	if len(r.Names.called) == 0 {
		return choice{}
	}
	words, zone := t.phrase()
	if len(words) == 0 {
		return choice{}
	}
	names := r.Names.called[language.Join(words)]
	// "My lamp" is a name of its own, and leaves "the lamp" as it was.
	if before := r.lang.Words(r.Text[:min(words[0].Start, len(r.Text))]); len(before) > 0 && r.lang.Listed("fact.self", before[len(before)-1].Text) {
		names = slices.Concat(names, r.Names.called[language.Join(slices.Concat(before[len(before)-1:], words))])
	}
	// "The lights" are never the one lamp that "the light" has come to mean.
	best := r.likeliest(slices.DeleteFunc(slices.Clone(names), func(name *memoryv1.Memory) bool {
		return t.plural() != slices.ContainsFunc(r.lang.Words(name.GetText()), language.Word.Plural)
	}), zone)
	if best == nil || r.taken(t, words) {
		return choice{}
	}
	devices := r.House.Devices()
	at := slices.IndexFunc(r.index.entries, func(e entry) bool { return devices[e.position].GetId() == best.GetDevice() })
	m := match{entry: &r.index.entries[at], device: r.House.Device(best.GetDevice()), exact: len(words)}
	if m.fit = p.fit(m); m.fit == unable || m.readOnly && !p.reads {
		return choice{}
	}
	return choice{matches: []match{m}, noun: t.noun()}
}

// likeliest picks among names that sound alike, for a thing placed in a zone or in none. One's own comes
// before the household's, and the room's before the whole house's.
func (r *reader) likeliest(names []*memoryv1.Memory, zone string) (best *memoryv1.Memory) {
	rank := func(name *memoryv1.Memory) int {
		return map[bool]int{true: 2}[name.GetPerson() != ""] + map[bool]int{false: 1}[name.GetEverywhere()]
	}
	for _, name := range names {
		device := r.House.Device(name.GetDevice())
		holds := name.GetEverywhere() && r.House.Within(device.GetZone(), zone) || !name.GetEverywhere() && name.GetZone() == cmp.Or(zone, r.Zone)
		if holds && house.Nameable(device) && (name.GetPerson() == "" || name.GetPerson() == r.Person) && (best == nil || rank(name) >= rank(best)) {
			best = name
		}
	}
	return best
}

// naming reads "no, I meant the reading lamp" and "when I say the big light, I mean the reading lamp".
func (r *reader) naming(words, core []language.Word) (out outcome) {
	if r.lang.Match("name.given", r.pastDenial(core), func(slots language.Slots) bool {
		out = r.nameGiven(slots["name"], slots["device"])
		return out.grade == settled
	}) {
		return out
	}
	if defined := r.defined(words); defined.grade == settled {
		return defined
	}
	c := r.correction(words)
	if !r.takes(c, words) {
		// These may offer a room, or several things.
		if c = (correction{r.slot("name.meant", "device", words), meaning}); c.device == nil {
			c.device = r.slot("name.meant", "device", core)
		}
	}
	if c.device == nil || r.Memory.Elsewhere || r.Memory.Missed == "" && (r.Memory.Words == "" || len(r.Memory.Devices) == 0) {
		return outcome{}
	}
	c.device = r.trim(c.device)
	if out = r.redirecting(words, c); len(out.Steps) < 2 && (r.Memory.Missed != "" || !slices.Contains(r.Memory.Devices, r.soleDevice(c.device))) {
		if named := r.nicknaming(c.device); named.grade == settled {
			out = named
		}
	}
	if len(out.Steps) == 2 {
		out.Steps[1].Memory.Unasked = c.force == bare
	}
	return out
}

// redirecting reads the last request again for the device that was meant, and learns what it was called.
func (r *reader) redirecting(words []language.Word, c correction) (out outcome) {
	meant := c.device
	last, lastWords := r.reading(cmp.Or(r.Memory.Missed, r.Memory.Words))
	last.Memory = Memory{}
	t := last.soleTarget(lastWords)
	if r.Memory.Missed == "" {
		out = r.followUp(words)
	}
	if phrase, _ := t.phrase(); !out.doable() && phrase != nil {
		from := phrase[0].Start
		if at := slices.Index(lastWords, phrase[0]); at > 0 && t.article {
			from = lastWords[at-1].Start
		}
		mended, mendedWords := last.reading(last.Text[:from] + r.said(meant) + last.Text[phrase[len(phrase)-1].End:])
		if out = mended.devices(mendedWords); !out.doable() || len(out.Steps) != 1 {
			return outcome{}
		}
		out.Steps[0].Words, out.Undo = last.Text, out.Steps[0].Query == nil && (r.Memory.Missed == "" || r.Memory.Guessed)
	}
	if !out.doable() || len(out.Steps) != 1 {
		return outcome{}
	}
	// "I meant the bedroom" changes the room, and says nothing of what a thing is called.
	if ids, targets := out.Steps[0].Devices(), r.asTargets(meant); len(ids) == 1 && len(targets) == 1 && targets[0].described() {
		// "No, the other lamp" after "the lamp" may be a change of mind.
		unsure := c.force < meaning && r.Memory.Missed == "" && !t.has(language.Name)
		if name := last.name(&t, lastWords, ids[0], c.force == defining); name != nil && !unsure && !last.swallowed(last.slot("name.switching", "name", last.trim(lastWords))) {
			name.Given = false
			out.Steps = append(out.Steps, plan.Step{Memory: name})
		}
	}
	return out
}

// soleTarget is what a request for one thing called it.
func (r *reader) soleTarget(words []language.Word) (t target) {
	r.eachReading(words, func(_ []*term, frames []*frame) bool {
		if len(frames) != 1 || len(frames[0].targets) != 1 || len(frames[0].except) > 0 || !frames[0].targets[0].described() {
			return false
		}
		t = frames[0].targets[0]
		return true
	})
	return t
}

func (r *reader) nameGiven(name, device []language.Word) outcome {
	targets := r.asTargets(device)
	if len(targets) != 1 || !targets[0].described() || r.lang.Is("name.never", name) && r.Memory.Missed != "" {
		return outcome{}
	}
	c, _ := r.choose(targets[0], purpose{reads: true, fit: func(match) fit { return natural }})
	if len(c.matches) != 1 {
		return outcome{}
	}
	use, words := r.reading(r.lang.Say("word.use", r.said(name)))
	t, id := use.soleTarget(words), c.matches[0].device.GetId()
	if m := use.name(&t, words, id, true); m != nil {
		return remembers(*m)
	}
	if m := r.nickname(name, id, true); m != nil {
		return remembers(*m)
	}
	return remembers(plan.Memory{Op: plan.Name, Given: true, Device: id, About: plan.Answer{Question: r.said(name)}})
}

// name is what a target's words teach of the device that they were meant for. It is nil where they
// were a slip of the tongue, or must not change their meaning.
func (r *reader) name(t *target, words []language.Word, id string, given bool) *plan.Memory {
	device := r.House.Device(id)
	phrase, zone := t.phrase()
	if phrase == nil || !t.plausible() || !house.Nameable(device) || r.taken(t, phrase) || !r.House.Within(device.GetZone(), zone) {
		return nil
	}
	text := r.said(phrase)
	if language.Join(r.lang.Words(text)) != language.Join(phrase) {
		return nil
	}
	others := r.described(t)
	elsewhere := slices.ContainsFunc(t.terms, func(t term) bool {
		return t.Role == language.Place && len(t.zones) > 0 && !slices.ContainsFunc(t.zones, func(zone string) bool { return r.House.Within(device.GetZone(), zone) })
	})
	fits := slices.ContainsFunc(others, func(m match) bool { return m.device == device })
	// "The desk lamp" and "the fan" are other things' names, where "the lamp" could be any light's.
	// Words that only describe something in another room are free for a thing in this one.
	nearer := device.GetZone() == r.Zone && !slices.ContainsFunc(others, func(m match) bool { return m.device.GetZone() == r.Zone })
	slip := len(others) > 0 && !fits && (t.has(language.Name) && !nearer && namesAny(phrase, others) ||
		others[0].device.GetKind() != device.GetKind() && (t.has(language.Noun) || namesAny(phrase, others)))
	if elsewhere || len(others) > 0 && t.plural() && (!t.has(language.Name) || len(others) > 1) || !given && (slip || fits && len(others) == 1) {
		return nil
	}
	relative := slices.ContainsFunc(t.terms, func(t term) bool { return t.Role == language.Name && (t.Value == "ceiling" || t.Value == "main") })
	m := &plan.Memory{Op: plan.Name, Text: text, Device: id, Given: given}
	switch {
	case zone != "":
		m.Zone = zone
	case t.has(language.Place), len(others) == 0 && !relative, given && r.Zone == "":
		m.Everywhere = true
	default:
		m.Zone = r.Zone
	}
	if at := slices.Index(words, phrase[0]); at > 0 && t.article {
		m.Text = r.Text[words[at-1].Start:phrase[len(phrase)-1].End]
	}
	return m
}

// namesAny reports whether the words, but for the last, are in a match's own name and no mere synonym of it.
func namesAny(words []language.Word, matches []match) bool {
	return slices.ContainsFunc(matches, func(m match) bool {
		return slices.ContainsFunc(m.names, func(n name) bool {
			return !slices.ContainsFunc(words[:max(len(words)-1, 1)], func(w language.Word) bool { return !slices.Contains(n.stems, w.Stem) })
		})
	})
}
