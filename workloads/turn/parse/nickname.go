package parse

import (
	"strings"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// A nickname may be made of words that the grammar takes for something else, as in "the night owl".
// It is then found by its place in the sentence, and only where the sentence makes no sense otherwise.

const longestNickname = 4

// offered is the device in "no, not that one, I wanted the desk lamp". It is nil without some such opening.
func (r *reader) offered(words []language.Word) (device []language.Word) {
	for rest := r.slot("name.lead", "device", words); rest != nil; rest = r.slot("name.lead", "device", rest) {
		device = rest
	}
	if shorter := r.slot("name.trail", "device", device); shorter != nil {
		return shorter
	}
	return device
}

// defining reads "the disco is the shelf strip", which gives a name only if the last request had that name.
func (r *reader) defining(core []language.Word) (out outcome) {
	last := " " + language.Join(r.lang.Words(r.Memory.Missed+" . "+r.Memory.Words)) + " "
	if r.Memory.Elsewhere || last == "  " || r.lang.Is("question", core) {
		return out
	}
	if rest := r.offered(core); rest != nil {
		core = rest
	}
	r.lang.Match("name.defined", core, func(slots language.Slots) bool {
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

// nickname is the name that some words become, or nil if they already work as a request's target.
func (r *reader) nickname(name []language.Word, id string, given bool) *plan.Memory {
	bare := r.withoutArticle(name)
	use, words := r.reading(r.lang.Say("word.use", r.said(name)))
	use.Memory, use.Names = Memory{}, Names{}
	out, t := use.devices(words), use.soleTarget(words)
	phrase, _ := t.phrase()
	if len(bare) > longestNickname || !house.Nameable(r.House.Device(id)) || r.lang.Is("name.never", bare) ||
		out.doable() || out.Ask != nil && len(out.Ask.Devices)+len(out.Ask.Zones) > 0 || t.has(language.Place) || t.described() && use.taken(&t, phrase) {
		return nil
	}
	return &plan.Memory{Op: plan.Name, Text: r.said(name), Device: id, Given: given, Everywhere: true}
}

// replacing reads a command with other words in place of some of its own. It must change one device.
func (r *reader) replacing(some []language.Word, other string) (out outcome, id string) {
	mended, words := r.reading(r.Text[:some[0].Start] + other + r.Text[some[len(some)-1].End:])
	*r.budget = max(*r.budget, maxReadings/3)
	if out = mended.devices(words); !out.doable() || len(out.Steps) != 1 || !out.Steps[0].Changes() || len(out.Steps[0].Devices()) != 1 {
		return outcome{}, ""
	}
	return out, out.Steps[0].Devices()[0]
}

// nicknaming carries out the request that was missed, for the device that was meant, and learns what it was called.
func (r *reader) nicknaming(meant []language.Word) outcome {
	last, words := r.reading(r.Memory.Missed)
	last.Memory = Memory{}
	called := last.slot("name.request", "name", last.trim(words))
	if targets := r.asTargets(meant); called == nil || len(targets) != 1 || !targets[0].described() {
		return outcome{}
	}
	out, id := last.replacing(called, r.said(meant))
	if id == "" {
		return outcome{}
	}
	name := last.nickname(called, id, false)
	if name == nil {
		return outcome{}
	}
	out.Steps, out.Undo = append(out.Steps, plan.Step{Memory: name}), r.Memory.Guessed
	return out
}

// nicknamed reads a command with the device's own name in place of one that was learned.
func (r *reader) nicknamed(words []language.Word) outcome {
	for length := longestNickname; length > 0 && len(r.Names.called) > 0; length-- {
		for at := 0; at+length <= len(words); at++ {
			for _, name := range r.Names.called[language.Join(words[at:at+length])] {
				device := r.House.Device(name.GetDevice())
				if !name.GetEverywhere() || !house.Nameable(device) || name.GetPerson() != "" && name.GetPerson() != r.Person {
					continue
				}
				if out, id := r.replacing(words[at:at+length], device.GetName()); id == device.GetId() {
					return out
				}
			}
		}
	}
	return outcome{}
}
