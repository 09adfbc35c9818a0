// Package fact takes a plain sentence apart into subject, predicate and object, and judges whether it
// answers a question. It needs no model, and its words are in the language's facts.txt.
package fact

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"nova.home.arpa/nova/internal/language"
)

// Someone stands for "I" when nobody knows who spoke.
const Someone = "someone"

const longestPhrase = 5

// Reader is immutable, and safe for concurrent use.
type Reader struct {
	lang *language.Language
	// lists holds the phrases of each list, and meanings the word that stands for each phrase's roots.
	// An empty meaning is that of words which say nothing.
	lists    map[string]map[string]bool
	meanings map[string]string
}

// English reads the built-in language.
var English = sync.OnceValue(func() *Reader { return New(language.English()) })

// New returns a reader of a language.
func New(lang *language.Language) *Reader {
	r := &Reader{lang: lang, lists: map[string]map[string]bool{}, meanings: map[string]string{}}
	for name, phrases := range lang.Lists("fact.") {
		meaning, same := strings.CutPrefix(name, "same.")
		if !same {
			meaning, r.lists[name] = "", map[string]bool{}
		}
		for _, phrase := range phrases {
			if !same {
				r.lists[name][phrase] = true
			}
			if same || name == "empty" {
				r.meanings[roots(lang.Words(phrase))] = meaning
			}
		}
	}
	return r
}

// root is what a word's forms share: "service", "services" and "serviced".
func root(word string) string {
	vowel := func(letter byte) bool { return strings.IndexByte("aeiouy", letter) >= 0 }
	for _, ending := range []string{"ing", "ed"} {
		rest, cut := strings.CutSuffix(word, ending)
		if n := len(rest); cut && n >= 3 && strings.ContainsAny(rest, "aeiouy") {
			switch last := rest[n-1:]; {
			case last == "i":
				word = rest[:n-1] + "y"
			case rest[n-1] == rest[n-2] && !strings.ContainsAny(last, "lsf"):
				word = rest[:n-1]
			case n == 3 && !vowel(rest[0]) && vowel(rest[1]) && !strings.ContainsAny(last, "aeiouwxy"):
				word = rest + "e"
			default:
				word = rest
			}
			break
		}
	}
	// Without its e, a short word would be another: "note" and "not", "hate" and "hat".
	if len(word) > 4 {
		return strings.TrimSuffix(word, "e")
	}
	return word
}

func roots(words []language.Word) string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = root(word.Stem)
	}
	return strings.Join(all, " ")
}

// opening is the length of a list's longest phrase that the words begin with.
func (r *Reader) opening(list string, words []language.Word) (length int) {
	phrase := ""
	for n, word := range words[:min(len(words), longestPhrase)] {
		if phrase = strings.TrimPrefix(phrase+" "+word.Text, " "); r.lists[list][phrase] {
			length = n + 1
		}
	}
	return length
}

// has reports whether a phrase of the list lies anywhere in the words.
func (r *Reader) has(list string, words []language.Word) bool {
	for i := range words {
		if r.opening(list, words[i:]) > 0 {
			return true
		}
	}
	return false
}

// key is one thing that a sentence mentions.
type key struct {
	// root is the same for words that mean the same, and word is one of those.
	root, word string
	// from and to are its place among the sentence's words.
	from, to int
	// self marks "I" and "my".
	self bool
}

type keys []key

func (all keys) has(word string) bool {
	wanted := root(word)
	return slices.ContainsFunc(all, func(k key) bool { return k.root == wanted })
}

func (all keys) holds(k key) bool {
	return slices.ContainsFunc(all, func(other key) bool { return other.root == k.root })
}

func (all keys) holdsAll(others keys) bool {
	return !slices.ContainsFunc(others, func(k key) bool { return !all.holds(k) })
}

func (all keys) with(word string) keys {
	return append(slices.Clip(all), key{root: root(word), word: word})
}

func (all keys) without(drop func(key) bool) keys { return slices.DeleteFunc(slices.Clone(all), drop) }

// String is the same in whatever order they were said.
func (all keys) String() string {
	var roots []string
	for _, k := range all {
		roots = append(roots, k.root)
	}
	slices.Sort(roots)
	return strings.Join(slices.Compact(roots), " ")
}

// keysOf lists what the words mention. Self is what the speaker is called.
func (r *Reader) keysOf(words []language.Word, self string) (found keys) {
	for at := 0; at < len(words); {
		word, length := words[at].Stem, 1
		for n := 1; n <= min(len(words)-at, longestPhrase); n++ {
			if meaning, known := r.meanings[roots(words[at:at+n])]; known {
				word, length = meaning, n
			}
		}
		k := key{word: word, from: at, to: at + length, self: length == 1 && r.lists["self"][words[at].Text]}
		if k.self {
			k.word = r.firstName(self)
		}
		if at += length; k.word != "" {
			k.root = root(k.word)
			found = append(found, k)
		}
	}
	return found
}

// Synonyms gives, for each word of a text that is in a listed synonym, the word that stands for it.
func (r *Reader) Synonyms(text string) map[string]string {
	words, all := r.lang.Words(text), map[string]string{}
	for _, k := range r.keysOf(words, "") {
		if !k.self && k.word != words[k.from].Stem {
			for _, word := range words[k.from:k.to] {
				all[word.Text] = k.word
			}
		}
	}
	return all
}

func (r *Reader) firstName(called string) string {
	if words := r.lang.Words(called); len(words) > 0 {
		return words[0].Stem
	}
	return Someone
}

// sentence is a text with its words.
type sentence struct {
	text  string
	words []language.Word
}

// said quotes some words. Half of "I'm" has no letters of its own, so it is spelled out.
func (s sentence) said(from, to int) string {
	if from >= to {
		return ""
	}
	if to < len(s.words) && s.words[to].Start == s.words[to-1].Start {
		return strings.TrimSpace(s.said(from, to-1) + " " + s.text[s.words[to-1].Start:][:1] + s.words[to-1].Text[1:])
	}
	end := len(s.text)
	if to < len(s.words) {
		end = s.words[to-1].End
	}
	start := s.words[from].Start
	if from > 0 {
		// A sign belongs to what follows it: "£15".
		start = max(s.words[from-1].End, strings.LastIndex(s.text[:start], " ")+1)
	}
	return strings.TrimRight(s.text[min(start, s.words[from].Start):end], ". ")
}

func (s sentence) possessive(at int) bool {
	written := s.text[s.words[at].Start:s.words[at].End]
	return strings.HasSuffix(written, "'s") || strings.HasSuffix(written, "’s")
}

// named reports whether a word inside the sentence was written as a name.
func (s sentence) named(at int) bool {
	first, _ := utf8.DecodeRuneInString(s.text[s.words[at].Start:])
	return at > 0 && unicode.IsUpper(first) && s.words[at].Text != "i"
}

// timed reports whether the words say when.
func (r *Reader) timed(words []language.Word) bool {
	for i, word := range words {
		beside := i > 0 && words[i-1].IsNumber || i+1 < len(words) && words[i+1].IsNumber
		rest := slices.ContainsFunc(words[i+1:], func(w language.Word) bool { return !w.IsNumber && !r.lists["timely"][w.Stem] && w.Text != "a" })
		switch before := words[max(i-1, 0)].Text; {
		case r.lists["time"][word.Stem], word.Text == "may" && (beside || before == "in" || before == "of"), word.Text == "am" && beside,
			word.Stem == "day" && (before == "every" || before == "a"),
			word.IsNumber && before == "at" && word.Number <= 24 && !rest,
			slices.Contains([]string{"st", "nd", "rd", "th"}, word.Text) && beside && !rest:
			return true
		}
	}
	return false
}
