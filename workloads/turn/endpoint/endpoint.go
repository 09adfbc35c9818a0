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
	// DoubtfulWait outlasts a hesitation, for words that may be half of something.
	DoubtfulWait = 1300 * time.Millisecond
)

// A recogniser that is given half a sentence makes up a whole one, but seldom with this confidence.
const wellHeard = 0.7

// Sentence is what is known of the words so far.
type Sentence struct {
	Text         string
	Completeness dialogue.Completeness
	Understood   bool
	// Falling says that the voice died away, as it does at an end and seldom at a hesitation.
	Falling bool
	// Confidence is the recogniser's, if it gave one.
	Confidence *float32
}

// Wait returns the silence that ends the sentence, and a name for its kind.
func Wait(sentence Sentence) (time.Duration, string) {
	text := strings.TrimSpace(sentence.Text)
	trailing := strings.HasSuffix(text, ",") || strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") || strings.HasSuffix(text, "-")
	held := trailing || !sentence.Falling
	switch closed := sentence.Completeness == dialogue.Closed; {
	case text == "", sentence.Completeness == dialogue.Unfinished:
		return UnfinishedWait, "unfinished"
	case !sentence.Understood && (held || sentence.Confidence != nil && *sentence.Confidence < wellHeard):
		return DoubtfulWait, "not yet understood"
	case sentence.Completeness == dialogue.Thin:
		return DoubtfulWait, "thin"
	case closed && held:
		return OpenWait, "closed but held"
	case closed:
		return ClosedWait, "closed"
	case held:
		return DoubtfulWait, "open and held"
	default:
		return OpenWait, "open"
	}
}
