package search

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// maxQuoteBytes is about twenty seconds of speech.
	maxQuoteBytes = 320
	// A sentence shorter than this is a heading or a label, and what follows it belongs to it.
	labelBytes = 40
	// stemBytes of two words being the same makes them one word here, where FTS5's stems are not at hand.
	stemBytes = 5
)

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([.!?]["”’)]?)\s+([\p{Lu}"“(])`) })

// Quote picks from a passage the sentences that bear most on a question, short enough to be said.
func Quote(passage, question string) string {
	var sentences []string
	for line := range strings.Lines(sentenceEnd().ReplaceAllString(passage, "$1\n$2")) {
		if line = strings.TrimSpace(line); line != "" {
			sentences = append(sentences, line)
		}
	}
	if len(sentences) == 0 {
		return ""
	}
	// A word counts for less the more sentences have it.
	scores := make([]float64, len(sentences))
	for _, term := range terms(question) {
		var having []int
		for i, sentence := range sentences {
			if hasWord(sentence, term) {
				having = append(having, i)
			}
		}
		for _, i := range having {
			scores[i] += 1 / float64(len(having))
		}
	}
	best := 0
	for i, score := range scores {
		if score > scores[best] {
			best = i
		}
	}
	quote := sentences[best]
	for last := best; last+1 < len(sentences) && (len(quote) < labelBytes || !endsSentence(sentences[last]) && len(sentences[last]) < 2*labelBytes || strings.HasSuffix(quote, "?") || scores[best] == 0); last++ {
		if !endsSentence(quote) && !strings.HasSuffix(quote, ":") {
			quote += "."
		}
		if len(quote) >= labelBytes && len(quote)+len(sentences[last+1]) > maxQuoteBytes {
			break
		}
		quote += " " + sentences[last+1]
	}
	if len(quote) > maxQuoteBytes {
		quote = strings.ToValidUTF8(quote[:max(strings.LastIndex(quote[:maxQuoteBytes], " "), maxQuoteBytes/2)], "") + "…"
	}
	return quote
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"”’)`))
	return strings.ContainsRune(".!?", last)
}

func hasWord(sentence, term string) bool {
	stem := func(word string) string {
		for _, ending := range []string{"s", "ing", "ed", "e"} {
			if len(word) > len(ending)+2 {
				word = strings.TrimSuffix(word, ending)
			}
		}
		return word[:min(len(word), stemBytes)]
	}
	for _, word := range words(sentence) {
		if stem(word) == stem(term) {
			return true
		}
	}
	return false
}
