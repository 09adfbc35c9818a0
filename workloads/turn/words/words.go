// Package words splits a transcript into words and compares them loosely, for the checks that run
// before anything is parsed.
package words

import (
	"regexp"
	"strings"
)

// Word is one word of a text.
type Word struct {
	// Text is in lower case, without apostrophes.
	Text string
	// Start and End are byte offsets into the text.
	Start, End int
	// Opens is true for the first word of a sentence.
	Opens bool
}

var (
	word        = regexp.MustCompile(`[\pL\pN]+(?:['’][\pL]+)*`)
	apostrophes = strings.NewReplacer("'", "", "’", "")
)

// Split finds the words of a text.
func Split(text string) []Word {
	var all []Word
	end := 0
	for _, span := range word.FindAllStringIndex(text, -1) {
		opens := len(all) == 0 || strings.ContainsAny(text[end:span[0]], ".?!") && strings.Contains(text[end:span[0]], " ")
		all = append(all, Word{Text: apostrophes.Replace(strings.ToLower(text[span[0]:span[1]])), Start: span[0], End: span[1], Opens: opens})
		end = span[1]
	}
	return all
}

// Texts is the words alone.
func Texts(text string) []string {
	var texts []string
	for _, w := range Split(text) {
		texts = append(texts, w.Text)
	}
	return texts
}

// Sentences is the words of each sentence.
func Sentences(text string) [][]string {
	var sentences [][]string
	for _, w := range Split(text) {
		if w.Opens {
			sentences = append(sentences, nil)
		}
		sentences[len(sentences)-1] = append(sentences[len(sentences)-1], w.Text)
	}
	return sentences
}

// Shared counts the words that two texts have in the same order.
func Shared(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			if x == y {
				diagonal, row[j+1] = row[j+1], diagonal+1
			} else {
				diagonal, row[j+1] = row[j+1], max(row[j+1], row[j])
			}
		}
	}
	return row[len(b)]
}
