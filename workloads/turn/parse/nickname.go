package parse

import (
	"cmp"
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// A nickname may be made of words that the grammar takes for something else, as in "the night owl".
// It is then found by its place in the sentence, and only where it displaces no device.

const longestNickname = 4

// defined reads "the disco is the shelf strip", which gives a name only if the last request had that name.
func (r *reader) defined(core []language.Word) (out outcome) {
	last := " " + language.Join(r.lang.Words(r.Memory.Missed+" . "+r.Memory.Words)) + " "
	if r.Memory.Elsewhere || last == "  " || r.lang.Is("question", core) {
		return out
	}
	r.lang.Match("name.defined", r.pastDenial(core), func(slots language.Slots) bool {
		if name := r.withoutArticle(slots["name"]); strings.Contains(last, " "+language.Join(name)+" ") && len(r.asTargets(slots["device"])) == 1 {
			if given := r.nameGiven(slots["name"], slots["device"]); given.grade == settled && given.Steps[0].Memory.Text != "" {
				out = given
			}
		}
		return out.grade == settled
	})
	return out
}

func (r *reader) withoutArticle(words []language.Word) []language.Word {
	if rest := r.slot("name.article", "name", words); rest != nil {
		return rest
	}
	return words
}

// alone reads a name as all that a request is for.
func (r *reader) alone(name []language.Word) (use *reader, out outcome, t target) {
	use, words := r.reading(r.lang.Say("word.use", r.said(name)))
	budget := maxReadings / 3
	use.Memory, use.Names, use.budget = Memory{}, Names{}, &budget
	return use, use.devices(words), use.soleTarget(words)
}

// swallowed reports whether the grammar takes some of a name for no thing at all, as it takes "the glow"
// for a verb and "the green lamp" for a colour. A name that says where, or how many, is never that.
func (r *reader) swallowed(name []language.Word) (found bool) {
	use, words := r.reading(r.lang.Say("word.use", r.said(name)))
	budget := maxReadings / 10
	use.Memory, use.Names, use.budget = Memory{}, Names{}, &budget
	use.eachReading(words, func(_ []*term, frames []*frame) bool {
		if len(frames) != 1 || len(frames[0].targets) != 1 {
			return len(frames) > 0
		}
		f, t := frames[0], &frames[0].targets[0]
		if phrase, _ := t.phrase(); t.empty() {
			found = f.way == 0 && !f.amount.set
		} else {
			found = phrase != nil && f.hasValue() && !t.placed() && !t.has(language.Name) && !t.plural() && !slices.ContainsFunc(use.described(t), guarded)
		}
		found = found && f.property == ""
		return true
	})
	return found
}

func guarded(m match) bool { return house.Guarded(m.device) }

// nickname is the name that some words become, or nil if they already work as a request's target.
func (r *reader) nickname(name []language.Word, id string, given bool) *plan.Memory {
	bare := r.withoutArticle(name)
	if len(bare) > longestNickname || !house.Nameable(r.House.Device(id)) || r.lang.Is("name.never", bare) {
		return nil
	}
	use, out, t := r.alone(name)
	phrase, _ := t.phrase()
	works := out.doable() || out.Ask != nil && len(out.Ask.Devices)+len(out.Ask.Zones) > 0
	if works && !r.swallowed(name) || slices.ContainsFunc(t.terms, func(t term) bool { return t.Role == language.Place && len(t.zones) > 0 }) || t.described() && use.taken(&t, phrase) {
		return nil
	}
	return &plan.Memory{Op: plan.Name, Text: r.said(name), Device: id, Given: given, Everywhere: true}
}

// replacing reads a request with other words in place of some of its own. It must be about one device.
func (r *reader) replacing(some []language.Word, other string) (out outcome, id string) {
	mended, words := r.reading(r.Text[:some[0].Start] + other + r.Text[some[len(some)-1].End:])
	*r.budget = max(*r.budget, maxReadings/3)
	if out = mended.devices(words); !out.doable() || len(out.Steps) != 1 || len(out.Steps[0].Devices()) != 1 {
		return outcome{}, ""
	}
	return out, out.Steps[0].Devices()[0]
}

// namePlaces lists where a request may have a name: in a common request's slot, or else after an article.
func (r *reader) namePlaces(words []language.Word) (places [][]language.Word) {
	if called := r.slot("name.request", "name", words); called != nil {
		places = append(places, called)
	}
	for at := range words {
		for end := at + 2; end <= min(at+1+longestNickname, len(words)) && r.lang.Is("name.article", words[at:end]); end++ {
			if _, noun := r.lang.Devices.Take(language.Noun, words[end:]); noun == 0 {
				places = append(places, words[at:end])
			}
		}
	}
	return places
}

// nicknaming carries out the last request for the device that was meant, and learns what it was called.
func (r *reader) nicknaming(meant []language.Word) outcome {
	last, words := r.reading(cmp.Or(r.Memory.Missed, r.Memory.Words))
	last.Memory = Memory{}
	places := last.namePlaces(last.trim(words))
	if r.Memory.Missed == "" {
		// It was carried out, so its words had a meaning. In "turn the brightness down" they keep it.
		called := last.slot("name.switching", "name", last.trim(words))
		if places = [][]language.Word{called}; !r.lang.Is("name.article", called) {
			return outcome{}
		}
	}
	if targets := r.asTargets(meant); len(targets) != 1 || !targets[0].described() {
		return outcome{}
	}
	for _, called := range places {
		out, id := last.replacing(called, r.said(meant))
		if id == "" || len(last.withoutArticle(called)) > longestNickname {
			continue
		}
		name := last.nickname(called, id, false)
		if name == nil {
			break
		}
		out.Undo = out.Steps[0].Changes() && (r.Memory.Guessed || r.Memory.Missed == "")
		out.Steps = append(out.Steps, plan.Step{Memory: name})
		return out
	}
	return outcome{}
}

// looseKey is the same for a name with or without "my", as one word or two, and with "lamp" or "light".
func looseKey(lang *language.Language, words []language.Word) (key string) {
	for i, word := range words {
		switch {
		case i == 0 && len(words) > 1 && lang.Listed("fact.self", word.Text):
		case key != "" && i == len(words)-1 && lang.Is("name.lamp", words[i:]):
			key += nounLight
		default:
			key += word.Stem
		}
	}
	return key
}

// nicknamed reads a request with the device's own name in place of one that was learned. Unless the
// request is lost without it, the name must be one that the grammar swallows.
func (r *reader) nicknamed(words []language.Word, lost bool) outcome {
	for length := longestNickname; length > 0 && len(r.Names.loosely) > 0; length-- {
		for at := 0; at+length <= len(words); at++ {
			said := words[at : at+length]
			name := r.likeliest(r.Names.loosely[looseKey(r.lang, said)], "")
			if name == nil || !lost && (at > 0 && !r.lang.Is("name.article", words[at-1:at+1]) || !r.swallowed(said)) {
				continue
			}
			// "The light" is not "my light", nor "the lights" the one lamp that it has come to mean.
			use, _, t := r.alone(said)
			if phrase, _ := t.phrase(); t.described() && slices.ContainsFunc(use.described(&t), func(m match) bool { return guarded(m) || len(phrase) >= length }) {
				continue
			}
			device := r.House.Device(name.GetDevice())
			if out, id := r.replacing(said, device.GetName()); id == device.GetId() {
				return out
			}
		}
	}
	return outcome{}
}
