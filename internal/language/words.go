package language

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Word is one word or number, in the form in which names and sentences are compared.
type Word struct {
	// Text is in lower case, without accents. A number is in digits however it was written.
	Text string
	// Stem is Text in the singular.
	Stem string
	// Start and End locate it in the original, in bytes.
	Start, End int
	Number     float64
	IsNumber   bool
	// Spelled marks a number that was written in words, and Fraction one said as "half" or "a third".
	Spelled, Fraction bool
	// Pause says that punctuation follows.
	Pause bool
}

// Plural reports whether the word names several.
func (w Word) Plural() bool { return w.Text != w.Stem }

type rewrite struct{ from, to string }

type spelling struct {
	respelled map[string][]string
	clitics   []rewrite
	plurals   []rewrite
	singulars map[string]string
	sounds    *strings.Replacer
	numerals
}

func (s *spelling) define(key, value string) error {
	var pairs []rewrite
	for pair := range strings.SplitSeq(value, ",") {
		from, to, found := strings.Cut(pair, ">")
		if !found {
			return fmt.Errorf("%q is not of the form \"from > to\"", pair)
		}
		pairs = append(pairs, rewrite{strings.TrimSpace(from), strings.TrimSpace(to)})
	}
	switch key {
	case "respell":
		s.respelled = map[string][]string{}
		for _, pair := range pairs {
			s.respelled[pair.from] = strings.Fields(pair.to)
		}
	case "clitics":
		s.clitics = pairs
	case "plurals":
		s.plurals = pairs
	case "singulars":
		s.singulars = map[string]string{}
		for _, pair := range pairs {
			s.singulars[pair.from] = pair.to
		}
	case "sounds":
		var flat []string
		for _, pair := range pairs {
			flat = append(flat, pair.from, pair.to)
		}
		s.sounds = strings.NewReplacer(flat...)
	default:
		return s.defineNumerals(key, pairs)
	}
	return nil
}

// Words splits text into words, spelling out contractions and signs and joining number words.
func (s *spelling) Words(text string) []Word {
	words := make([]Word, 0, strings.Count(text, " ")+2)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		switch {
		case isDigit(text, at) || r == '-' && isDigit(text, end) && (at == 0 || text[at-1] == ' '):
			words, end = s.appendDigits(words, text, at)
		case unicode.IsLetter(r):
			end = lettersEnd(text, at)
			words = s.appendWord(words, fold(text[at:end]), at, end)
		case strings.ContainsRune(",.;:!?—…", r):
			if len(words) > 0 {
				words[len(words)-1].Pause = true
			}
		case s.respelled[text[at:end]] != nil:
			words = s.appendWord(words, text[at:end], at, end)
		}
		at = end
	}
	return s.joinNumbers(words)
}

func isDigit(text string, at int) bool { return at < len(text) && '0' <= text[at] && text[at] <= '9' }

func lettersEnd(text string, at int) int {
	for i, r := range text[at:] {
		if r == '\'' || r == '’' {
			if next, _ := utf8.DecodeRuneInString(text[at+i+utf8.RuneLen(r):]); unicode.IsLetter(next) {
				continue
			}
		}
		if !unicode.IsLetter(r) && !unicode.IsMark(r) {
			return at + i
		}
	}
	return len(text)
}

func fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(word)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

func (s *spelling) appendWord(words []Word, text string, start, end int) []Word {
	parts, respelled := s.respelled[text]
	if !respelled && strings.Contains(text, "'") {
		for _, clitic := range s.clitics {
			if head, found := strings.CutSuffix(text, clitic.from); found {
				parts = strings.Fields(head + " " + clitic.to)
				break
			}
		}
	}
	if parts == nil {
		return append(words, Word{Text: text, Stem: s.stem(text), Start: start, End: end})
	}
	for _, part := range parts {
		words = append(words, Word{Text: part, Stem: s.stem(part), Start: start, End: end})
	}
	return words
}

// appendDigits reads 20, -3, 20.5, 2,700, 1/2 or 2nd.
func (s *spelling) appendDigits(words []Word, text string, start int) ([]Word, int) {
	end := start + 1
	for isDigit(text, end) || end < len(text) && isDigit(text, end+1) &&
		(text[end] == '.' || text[end] == '/' || text[end] == ',' && isDigit(text, end+2) && isDigit(text, end+3)) {
		end++
	}
	if suffixed := lettersEnd(text, end); suffixed > end && s.respelled[fold(text[start:suffixed])] != nil {
		return s.appendWord(words, fold(text[start:suffixed]), start, suffixed), suffixed
	}
	above, below, fraction := strings.Cut(strings.ReplaceAll(text[start:end], ",", ""), "/")
	value, err := strconv.ParseFloat(above, 64)
	if divisor, _ := strconv.ParseFloat(cmp.Or(below, "0"), 64); fraction && divisor > value {
		value /= divisor
	} else if fraction || err != nil {
		return s.appendWord(words, text[start:end], start, end), end
	}
	word := numberWord(value, start, end)
	word.Fraction = fraction
	return append(words, word), end
}

func (s *spelling) stem(word string) string {
	if singular, irregular := s.singulars[word]; irregular {
		return singular
	}
	if len(word) > 3 {
		for _, plural := range s.plurals {
			if head, found := strings.CutSuffix(word, plural.from); found {
				return head + plural.to
			}
		}
	}
	return word
}

// Sound returns a key that words which sound alike share.
func (s *spelling) Sound(word string) string {
	var key []rune
	for _, r := range s.sounds.Replace("^" + word + "$") {
		if r != '^' && r != '$' && (len(key) == 0 || key[len(key)-1] != r) {
			key = append(key, r)
		}
	}
	return string(key)
}

// Join writes the words' stems with spaces between them.
func Join(words []Word) string {
	stems := make([]string, len(words))
	for i, word := range words {
		stems[i] = word.Stem
	}
	return strings.Join(stems, " ")
}
