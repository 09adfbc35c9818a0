package model

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxSentenceBytes is far beyond a spoken sentence. A model that passes it is babbling.
const maxSentenceBytes = 600

// sentences cuts streaming text into speakable sentences. Markup is removed only from whole
// sentences, so it does not matter where the stream's chunks fall.
type sentences struct{ runes io.RuneReader }

// next returns io.EOF after the last sentence.
func (s *sentences) next() (string, error) {
	var raw strings.Builder
	for read := 0; read < maxSentenceBytes; {
		r, size, err := s.runes.ReadRune()
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		read += size
		if err == nil && r != '\n' && (!unicode.IsSpace(r) || !endsSentence(raw.String())) {
			raw.WriteRune(r)
			continue
		}
		if sentence := speakable(raw.String()); sentence != "" {
			return sentence, nil
		}
		if err != nil {
			return "", err
		}
		raw.Reset()
	}
	return "", errGarbled
}

var (
	listNumber = regexp.MustCompile(`^\s*\d+\.$`)
	initials   = regexp.MustCompile(`^(\p{Lu}\.|(\pL\.){2,})$`)
)

func endsSentence(text string) bool {
	text = strings.TrimRightFunc(text, func(r rune) bool { return strings.ContainsRune("*_`\"'”’)", r) || isPicture(r) })
	if !strings.HasSuffix(text, ".") {
		return strings.HasSuffix(text, "!") || strings.HasSuffix(text, "?")
	}
	word := strings.TrimLeft(text[strings.LastIndexByte(text, ' ')+1:], `*_("`)
	return !listNumber.MatchString(text) && !initials.MatchString(word) && !slices.Contains(abbreviations, word)
}

// markup is applied in order.
var markup = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile("^\\s*```.*"), ""},
	{regexp.MustCompile(`^\s*(?:(?:#+|>+|[-*+•]|\d+[.)])\s+)+`), ""},
	{regexp.MustCompile(`!?\[([^\]]*)\]\([^)]*\)`), "$1"},
	{regexp.MustCompile(`<[/|]?[A-Za-z][^<>]*>`), " "},
	{regexp.MustCompile(`https?://(?:www\.)?([^\s/]*[^\s/.,!?])(?:/\S*[^\s.,!?]|/)?`), "$1"},
	{regexp.MustCompile(`(\d) ?\* ?(\d)`), "$1 " + sayTimes + " $2"},
	{regexp.MustCompile("[*`~]"), ""},
	{regexp.MustCompile(`[_|\[\]{}\\\s]+`), " "},
	{regexp.MustCompile(` ([.,!?;:])( |$)`), "$1$2"},
}

// speakable is empty when nothing is left to say.
func speakable(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case isPicture(r), !unicode.IsGraphic(r):
			return -1
		default:
			return r
		}
	}, text)
	for _, rule := range markup {
		text = rule.pattern.ReplaceAllString(text, rule.replacement)
	}
	if !strings.ContainsFunc(text, isWordRune) {
		return ""
	}
	return strings.TrimSpace(text)
}

// isPicture covers emoji and the marks that join and tint them.
func isPicture(r rune) bool {
	if strings.ContainsRune("°℃℉", r) {
		return false
	}
	return r != '`' && r != '^' && unicode.In(r, unicode.So, unicode.Sk, unicode.Me, unicode.Variation_Selector)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
