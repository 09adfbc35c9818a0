package language

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Phrases finds the phrases that a run of words begins with, by their stems. The zero value is empty.
type Phrases[T any] struct {
	edges  map[edge]int32
	values [][]T
}

type edge struct {
	from int32
	stem string
}

// Add files a value under a phrase.
func (p *Phrases[T]) Add(phrase []Word, value T) {
	if p.edges == nil {
		p.edges, p.values = map[edge]int32{}, make([][]T, 1)
	}
	var node int32
	for _, word := range phrase {
		next, known := p.edges[edge{node, word.Stem}]
		if !known {
			next = int32(len(p.values))
			p.edges[edge{node, word.Stem}] = next
			p.values = append(p.values, nil)
		}
		node = next
	}
	p.values[node] = append(p.values[node], value)
}

// Starting yields the length and values of each phrase that words begins with, shortest first.
func (p *Phrases[T]) Starting(words []Word) iter.Seq2[int, []T] {
	return func(yield func(int, []T) bool) {
		var node int32
		for i := range words {
			if node = p.edges[edge{node, words[i].Stem}]; node == 0 {
				return
			}
			if len(p.values[node]) > 0 && !yield(i+1, p.values[node]) {
				return
			}
		}
	}
}

// Mark is one piece of meaning, written "role" or "role.value".
type Mark struct {
	Role  Role
	Value string
}

// Sense is one meaning of a phrase, written as marks joined by "+".
type Sense struct {
	Marks []Mark
	// Length is the phrase's number of words.
	Length int
	// exact holds the words as written, where another form would mean something else: "opens" is no
	// command, and "lights blue" is not "light blue".
	exact string
}

func (s *Sense) fits(words []Word) bool {
	rest := s.exact
	for i := 0; rest != ""; i++ {
		var word string
		if word, rest, _ = strings.Cut(rest, " "); word != words[i].Text {
			return false
		}
	}
	return true
}

// Lexicon gives the senses of phrases.
type Lexicon struct {
	phrases Phrases[Sense]
	single  map[string]Role
	names   []name
}

// name is the first phrase of an entry.
type name struct {
	Mark
	phrase string
}

// Names yields each value of a role with the first phrase for it, in the order of their definitions.
func (l *Lexicon) Names(role Role) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, name := range l.names {
			if name.Role == role && !yield(name.Value, name.phrase) {
				return
			}
		}
	}
}

func (l *Lexicon) define(key string, p *Pattern, split func(string) []Word) error {
	var marks []Mark
	for mark := range strings.SplitSeq(key, "+") {
		name, value, _ := strings.Cut(mark, ".")
		role := slices.Index(roleNames[:], name)
		if role <= 0 {
			return fmt.Errorf("there is no role %q", name)
		}
		marks = append(marks, Mark{Role(role), value})
	}
	if l.single == nil {
		l.single = map[string]Role{}
	}
	phrases := p.phrases()
	l.names = append(l.names, name{marks[0], phrases[0]})
	for _, phrase := range phrases {
		words := split(phrase)
		if len(words) == 0 {
			continue
		}
		sense := Sense{Marks: marks, Length: len(words)}
		if role := marks[0].Role; !role.Describes() && role != Property && role != Anchor {
			for _, word := range words {
				sense.exact += word.Text + " "
			}
		}
		l.phrases.Add(words, sense)
		if len(words) == 1 && l.single[words[0].Text] == Unknown {
			l.single[words[0].Text] = marks[0].Role
		}
	}
	return nil
}

// Senses lists the senses of every phrase that words begins with: longest first, and then in the
// order of their definitions.
func (l *Lexicon) Senses(words []Word) []Sense { return l.AppendSenses(nil, words) }

// AppendSenses is Senses, into an empty slice that has room.
func (l *Lexicon) AppendSenses(found []Sense, words []Word) []Sense {
	for _, senses := range l.phrases.Starting(words) {
		at := 0
		for _, sense := range senses {
			if sense.fits(words) {
				found = append(found, sense)
				copy(found[at+1:], found[at:])
				found[at] = sense
				at++
			}
		}
	}
	return found
}

// First returns the first mark and the length of the first sense, or a length of zero.
func (l *Lexicon) First(words []Word) (mark Mark, length int) {
	for n, senses := range l.phrases.Starting(words) {
		for _, sense := range senses {
			if sense.fits(words) {
				mark, length = sense.Marks[0], n
				break
			}
		}
	}
	return mark, length
}

// Take returns the value and length of the longest phrase with that role, or a length of zero.
func (l *Lexicon) Take(role Role, words []Word) (value string, length int) {
	for n, senses := range l.phrases.Starting(words) {
		for _, sense := range senses {
			if sense.Marks[0].Role == role && sense.fits(words) {
				value, length = sense.Marks[0].Value, n
				break
			}
		}
	}
	return value, length
}

// SingleWords yields each phrase of one word, with its first role.
func (l *Lexicon) SingleWords() iter.Seq2[string, Role] {
	return func(yield func(string, Role) bool) {
		for word, role := range l.single {
			if !yield(word, role) {
				return
			}
		}
	}
}
