package parse

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const (
	longestName = 3
	// Any sentence of leastSample words, within sampleWindow of Nova's asking for one, is that one.
	leastSample  = 3
	sampleWindow = 30 * time.Second
)

// introduction reads "I'm Robin" and "who am I".
func (r *reader) introduction(words []language.Word) (out outcome) {
	for _, said := range [][]language.Word{words, r.trim(words)} {
		if r.lang.Is("speaker.who", said) {
			return closed(done(plan.Step{Speaker: &plan.Speaker{Op: plan.OpStatus}}))
		}
		for _, key := range []string{"speaker.named", "speaker.bare"} {
			if r.lang.Match(key, said, func(slots language.Slots) bool {
				name, sure := r.nameIn(slots["name"], key == "speaker.named")
				if name != "" {
					out = done(plan.Step{Speaker: &plan.Speaker{Op: plan.OpStart, Name: name, Tentative: !sure}})
				}
				return name != ""
			}) {
				return out
			}
		}
	}
	return out
}

// nameIn reads words as someone's name. No list holds all that may follow "I'm", so there a name
// must show itself: it is that of one of the household, or it is written as a name and means nothing else.
func (r *reader) nameIn(words []language.Word, announced bool) (name string, sure bool) {
	said := r.said(words)
	if len(words) > longestName || strings.HasSuffix(strings.ReplaceAll(strings.ToLower(said), "’", "'"), "'s") {
		return "", false
	}
	if known := r.personCalled(words, func(word string) string { return word }); known != "" {
		return known, true
	}
	for i, word := range words {
		meaning := len(r.lang.Devices.Senses(words[i:])) > 0 || r.index.byStem[word.Stem] != nil || r.lang.Listed("not_a_name", word.Text)
		if word.IsNumber || r.lang.Listed("dangling", word.Text) || r.lang.Listed("never_a_name", word.Text) ||
			meaning && (!announced || len(words) > 1) || !announced && !capitalised(r.said(words[i:i+1])) {
			return "", false
		}
	}
	if known := r.personCalled(words, func(word string) string { return r.lang.Sound(strings.ReplaceAll(word, "y", "i")) }); known != "" && r.Heard {
		return known, true
	}
	if !capitalised(said) {
		first, size := utf8.DecodeRuneInString(said)
		said = string(unicode.ToUpper(first)) + strings.ToLower(said[size:])
	}
	return said, announced
}

// personCalled finds the one of the household whose name is the words, or else begins with them.
func (r *reader) personCalled(words []language.Word, key func(string) string) (found string) {
	for _, name := range r.People {
		own := r.lang.Words(name)
		if len(own) >= len(words) && slices.EqualFunc(own[:len(words)], words, func(a, b language.Word) bool { return key(a.Text) == key(b.Text) }) {
			if len(own) == len(words) {
				return name
			}
			if !r.lang.Listed("dangling", words[len(words)-1].Text) {
				found = name[:own[len(words)-1].End]
			}
		}
	}
	return found
}

func capitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && strings.ContainsFunc(word, unicode.IsLower)
}

// sample reads whatever is said as the speech that Nova asked for, unless it is a request of its own.
func (r *reader) sample(words []language.Word) outcome {
	if len(words) < leastSample || r.Memory.Age > sampleWindow || r.Memory.Elsewhere {
		return outcome{}
	}
	asked := strings.HasSuffix(strings.TrimSpace(r.Text), "?")
	if alone := r.sentence(words); alone.doable() && alone.explicit && (asked || alone.Undo || slices.ContainsFunc(alone.Steps, plan.Step.Changes)) {
		return alone
	}
	speaker := *r.Memory.Ask.Speaker
	// Someone who gives another name is putting right the one that was heard, and begins again.
	if again := r.introduction(words); again.doable() && again.Steps[0].Speaker.Op == plan.OpStart && again.Steps[0].Speaker.Name != speaker.Name {
		return again
	}
	return done(plan.Step{Speaker: &speaker})
}
