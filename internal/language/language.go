// Package language holds a language's words as data, and the means to look them up. A language is
// a folder of text files, each a list of "key: values" entries; en/README.md describes them.
package language

import (
	"embed"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed en/*.txt
var files embed.FS

// Language is immutable, and safe for concurrent use.
type Language struct {
	// Devices holds the words of commands and questions, Timers those of timers, alarms and times
	// of day, Dates those of days and repeats, Cues those that mark talk as something other than a
	// request, Slips those that a recogniser writes in place of others, and Gist those of questions
	// about the day.
	Devices, Timers, Dates, Cues, Slips, Gist *Lexicon

	spelling
	lists    map[string][]string
	patterns map[string]*forms
	replies  map[string]string
	// vocabulary holds each word that the language expects to hear.
	vocabulary map[string]bool
}

// English is the built-in language.
var English = sync.OnceValue(func() *Language {
	english, err := Load(files, "en")
	if err != nil {
		panic(err)
	}
	return english
})

// Load reads the language in a folder.
func Load(fsys fs.FS, dir string) (*Language, error) {
	l := &Language{
		Devices: &Lexicon{}, Timers: &Lexicon{}, Dates: &Lexicon{}, Cues: &Lexicon{}, Slips: &Lexicon{}, Gist: &Lexicon{},
		lists: map[string][]string{}, patterns: map[string]*forms{}, replies: map[string]string{},
		vocabulary: map[string]bool{},
	}
	macros := map[string]*Pattern{}
	compiled := func(use func(key string, p *Pattern) error) func(key, value string) error {
		return func(key, value string) error {
			p, err := compile(value, macros)
			if err != nil {
				return err
			}
			if !strings.HasPrefix(key, "misheard") && !strings.HasPrefix(key, "fact.") {
				for _, word := range plainWord.FindAllString(value, -1) {
					l.vocabulary[word] = true
				}
			}
			if strings.HasPrefix(key, "<") {
				macros[key] = p
				return nil
			}
			return use(key, p)
		}
	}
	into := func(lexicon *Lexicon) func(key, value string) error {
		return compiled(func(key string, p *Pattern) error { return lexicon.define(key, p, l.Words) })
	}
	list := compiled(func(key string, p *Pattern) error {
		l.lists[key] = append(l.lists[key], p.phrases()...)
		return nil
	})
	pattern := compiled(func(key string, p *Pattern) error {
		if l.patterns[key] == nil {
			l.patterns[key] = &forms{}
		}
		l.patterns[key].add(p)
		return nil
	})
	reply := func(key, value string) error {
		l.replies[key] = value
		if verb := openingVerb(key, value); verb != "" {
			l.vocabulary[verb] = true
		}
		return nil
	}
	for _, file := range []struct {
		name string
		add  func(key, value string) error
	}{
		{"spelling", l.define}, {"lists", list}, {"grammar", into(l.Devices)}, {"actions", into(l.Devices)},
		{"things", into(l.Devices)}, {"timers", into(l.Timers)}, {"dates", into(l.Dates)}, {"cues", into(l.Cues)},
		{"slips", into(l.Slips)}, {"gist", into(l.Gist)}, {"patterns", pattern}, {"orders", pattern}, {"enquiries", pattern},
		{"memory", pattern}, {"facts", list}, {"memories", reply},
		{"replies", reply}, {"reports", reply},
	} {
		if err := readEntries(fsys, dir+"/"+file.name+".txt", file.add); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func readEntries(fsys fs.FS, path string, add func(key, value string) error) error {
	data, err := fs.ReadFile(fsys, path)
	if err != nil {
		return err
	}
	for line := range strings.Lines(strings.ReplaceAll(string(data), "\n  ", " ")) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, value, found := strings.Cut(line, ":")
		if !found {
			return fmt.Errorf("%s: %q is not of the form \"key: values\"", path, line)
		}
		if err := add(key, strings.TrimSpace(value)); err != nil {
			return fmt.Errorf("%s: %s: %w", path, key, err)
		}
	}
	return nil
}

var plainWord = regexp.MustCompile(`[a-z']+`)

// openingVerb returns the word with which a reply tells of something done. A recogniser that did not
// expect it would hear Nova's "paused" as the command "pause".
func openingVerb(key, reply string) string {
	if forms := strings.Split(reply, "|"); strings.HasPrefix(key, "act.") && len(forms) > 1 {
		reply = forms[1]
	} else if !strings.HasPrefix(key, "timer.") && !strings.HasPrefix(key, "alarm.") && !strings.HasPrefix(key, "reminder.") {
		return ""
	}
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(reply)), " ")
	return plainWord.FindString(first)
}

// Vocabulary lists every word that the language expects to hear, in alphabetical order.
func (l *Language) Vocabulary() []string {
	words := slices.Concat(slices.Collect(maps.Keys(l.vocabulary)), slices.Collect(maps.Keys(l.cardinals)), slices.Collect(maps.Keys(l.fractions)))
	slices.Sort(words)
	return slices.Compact(words)
}

// List returns a list of lists.txt.
func (l *Language) List(key string) []string { return l.lists[key] }

// Lists yields the lists whose keys have a prefix, each under the rest of its key.
func (l *Language) Lists(prefix string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, key := range slices.Sorted(maps.Keys(l.lists)) {
			if name, found := strings.CutPrefix(key, prefix); found && !yield(name, l.lists[key]) {
				return
			}
		}
	}
}

// Listed reports whether a list of lists.txt holds the phrase.
func (l *Language) Listed(key, phrase string) bool { return slices.Contains(l.lists[key], phrase) }

// Mentions reports whether a text has every word of a phrase that matters, and the phrase has one.
func (l *Language) Mentions(text, phrase string) bool {
	have := l.Words(text)
	wanted := slices.DeleteFunc(l.Words(phrase), func(w Word) bool { return l.Listed("unimportant", w.Stem) })
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(w Word) bool {
		return !slices.ContainsFunc(have, func(other Word) bool { return other.Stem == w.Stem })
	})
}

// Has reports whether there is a reply with that key.
func (l *Language) Has(key string) bool {
	_, found := l.replies[key]
	return found
}

// Template returns a reply unfilled.
func (l *Language) Template(key string) string { return l.replies[key] }

// Say fills a reply's {1}, {2}… with the arguments.
func (l *Language) Say(key string, arguments ...string) string {
	return Fill(l.replies[key], arguments...)
}

// Fill puts the arguments in place of a text's {1}, {2}…, and never looks inside them.
func Fill(text string, arguments ...string) string {
	var filled strings.Builder
	for {
		before, after, found := strings.Cut(text, "{")
		filled.WriteString(before)
		if !found {
			return filled.String()
		}
		number, rest, _ := strings.Cut(after, "}")
		if n, _ := strconv.Atoi(number); n >= 1 && n <= len(arguments) {
			filled.WriteString(arguments[n-1])
		}
		text = rest
	}
}
