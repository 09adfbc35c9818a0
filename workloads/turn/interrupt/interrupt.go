// Package interrupt classes what is heard while Nova speaks, with no model.
package interrupt

import (
	"slices"
	"strings"
	"time"

	"nova.home.arpa/nova/workloads/turn/words"
)

// Class is a kind of interruption. Only a barge-in stops playback.
type Class int

// The classes.
const (
	// False is an echo, a filler or a sound too short to be a word.
	False Class = iota
	// Backchannel shows that someone is listening.
	Backchannel
	// CrossTalk is meant for someone else.
	CrossTalk
	// BargeIn is a stop phrase, or anything addressed to Nova.
	BargeIn
)

const shortestWord = 260 * time.Millisecond

// Speech is what was heard.
type Speech struct {
	Text      string
	Length    time.Duration
	Addressed bool
	Echo      bool
	Ringing   bool
}

// Classify says what the speech is.
func Classify(speech Speech) Class {
	said := slices.DeleteFunc(words.Texts(speech.Text), func(word string) bool { return words.Fillers[word] })
	switch {
	case speech.Echo:
		return False
	case speech.Addressed || Stops(speech.Text, speech.Ringing):
		return BargeIn
	case words.Backchannels[strings.Join(words.Texts(speech.Text), " ")]:
		return Backchannel
	case len(said) == 0 || speech.Length < shortestWord:
		return False
	default:
		return CrossTalk
	}
}

// Stops reports whether a sentence of the text asks only for silence. Other sentences may be a
// television's, or Nova's own.
func Stops(text string, ringing bool) bool {
	return slices.ContainsFunc(words.Sentences(text), func(sentence []string) bool {
		phrase := strings.Join(slices.DeleteFunc(sentence, func(word string) bool { return words.Courtesies[word] }), " ")
		return words.Stops[phrase] || ringing && words.Dismissals[phrase]
	})
}
