// Package endpoint decides how long a silence must last before a sentence is over.
package endpoint

import (
	"strings"
	"time"

	"nova.home.arpa/nova/workloads/turn/dialogue"
)

// The silence that ends each kind of sentence.
const (
	ClosedWait     = 250 * time.Millisecond
	OpenWait       = 600 * time.Millisecond
	UnfinishedWait = 3500 * time.Millisecond
	// PuzzledWait is for words that the parser cannot account for, which may be half of something it can.
	PuzzledWait = 1300 * time.Millisecond
)

// Sentence is what is known of the words so far.
type Sentence struct {
	Text         string
	Completeness dialogue.Completeness
	Understood   bool
	// Falling says that the voice died away, as it does at an end and seldom at a hesitation.
	Falling bool
}

// Wait returns the silence that ends the sentence, and a name for its kind.
func Wait(sentence Sentence) (time.Duration, string) {
	text := strings.TrimSpace(sentence.Text)
	trailing := strings.HasSuffix(text, ",") || strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") || strings.HasSuffix(text, "-")
	switch {
	case text == "", sentence.Completeness == dialogue.Unfinished:
		return UnfinishedWait, "unfinished"
	case !sentence.Understood && (trailing || !sentence.Falling):
		return PuzzledWait, "not yet understood"
	case sentence.Completeness == dialogue.Closed && !trailing:
		return ClosedWait, "closed"
	default:
		return OpenWait, "open"
	}
}
