package language

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Pattern is a set of phrases: words in a row, (one|of several), [optional], a <macro> or a {slot}.
// At the top, commas separate alternatives.
type Pattern struct {
	word, slot   string
	alternatives [][]*Pattern
}

var patternToken = regexp.MustCompile(`[()\[\]|,]|[^()\[\]|,\s]+`)

func compile(source string, macros map[string]*Pattern) (*Pattern, error) {
	tokens := patternToken.FindAllString(source, -1)
	var group func(closer string) (*Pattern, error)
	group = func(closer string) (*Pattern, error) {
		p := &Pattern{alternatives: [][]*Pattern{nil}}
		for len(tokens) > 0 {
			token := tokens[0]
			tokens = tokens[1:]
			next, err := &Pattern{word: token}, error(nil)
			switch token[0] {
			case '|', ',':
				p.alternatives = append(p.alternatives, nil)
				continue
			case ')', ']':
				if token != closer {
					return nil, fmt.Errorf("%q closes nothing", token)
				}
				if token == "]" {
					p.alternatives = append(p.alternatives, nil)
				}
				return p, nil
			case '(':
				next, err = group(")")
			case '[':
				next, err = group("]")
			case '{':
				next = &Pattern{slot: strings.Trim(token, "{}")}
			case '<':
				if next = macros[token]; next == nil {
					err = fmt.Errorf("%s is not defined above", token)
				}
			}
			if err != nil {
				return nil, err
			}
			last := len(p.alternatives) - 1
			p.alternatives[last] = append(p.alternatives[last], next)
		}
		if closer != "" {
			return nil, errors.New("a bracket is left open")
		}
		return p, nil
	}
	return group("")
}

// phrases spells out every phrase of a pattern without slots.
func (p *Pattern) phrases() []string {
	if p.alternatives == nil {
		return []string{p.word}
	}
	var all []string
	for _, sequence := range p.alternatives {
		heads := []string{""}
		for _, part := range sequence {
			var longer []string
			tails := part.phrases()
			for _, head := range heads {
				for _, tail := range tails {
					longer = append(longer, strings.TrimSpace(head+" "+tail))
				}
			}
			heads = longer
		}
		all = append(all, heads...)
	}
	return all
}

// Slots are the words that a pattern's slots took.
type Slots map[string][]Word

// Match offers accept each way in which the words fit a pattern of that key, until it takes one.
// Earlier slots are tried shortest first.
func (l *Language) Match(key string, words []Word, accept func(Slots) bool) bool {
	forms := l.patterns[key]
	if forms == nil {
		return false
	}
	met := forms.met(words)
	for i := range forms.all {
		if form := &forms.all[i]; met.covers(form.needs) {
			if m := (matcher{accept: accept}); m.match(form.parts, nil, words) {
				return true
			}
		}
	}
	return false
}

// Is reports whether the words fit a pattern of that key.
func (l *Language) Is(key string, words []Word) bool {
	return l.Match(key, words, func(Slots) bool { return true })
}

type matcher struct {
	slots  Slots
	accept func(Slots) bool
}

// sequel is what remains to be matched after the current group.
type sequel struct {
	parts []*Pattern
	next  *sequel
}

func (m *matcher) match(parts []*Pattern, then *sequel, words []Word) bool {
	if len(parts) == 0 {
		if then == nil {
			return len(words) == 0 && m.accept(m.slots)
		}
		return m.match(then.parts, then.next, words)
	}
	p, rest := parts[0], parts[1:]
	switch {
	case p.word != "":
		return len(words) > 0 && words[0].Text == p.word && m.match(rest, then, words[1:])
	case p.slot != "":
		if m.slots == nil {
			m.slots = Slots{}
		}
		for n := 1; n <= len(words); n++ {
			m.slots[p.slot] = words[:n]
			if m.match(rest, then, words[n:]) {
				return true
			}
		}
		delete(m.slots, p.slot)
		return false
	}
	after := &sequel{rest, then}
	for _, sequence := range p.alternatives {
		if m.match(sequence, after, words) {
			return true
		}
	}
	return false
}
