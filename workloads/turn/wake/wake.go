// Package wake finds a wake word in a transcript.
package wake

import (
	"maps"
	"slices"
	"strings"

	"nova.home.arpa/nova/workloads/turn/words"
)

// maxGreetings may come before the wake word: "oh, hey Nova".
const maxGreetings = 2

// Address is how surely a text is meant for Nova.
type Address int

const (
	// None means that no wake word was said.
	None Address = iota
	// Mention is a wake word inside other talk. It may be someone speaking over a television, or
	// only speaking of Nova, so it counts only with a request that is fully understood.
	Mention
	// Call is a wake word that opens the text, or follows "hey" or "okay".
	Call
)

// Match is a wake word and the request that goes with it.
type Match struct {
	Address Address
	// Request is the text without the wake word and whatever talk came before it.
	Request string
	// Amid says that other talk came first.
	Amid bool
}

// Find looks for any of the wake words, each of which may be a phrase.
func Find(text string, wakeWords []string) Match {
	all := words.Split(text)
	best := Match{Request: text}
	opening, greetings := true, 0
	for i, word := range all {
		called := i > 0 && words.Calls[all[i-1].Text]
		// A mishearing is an everyday word or a name, so it counts only where a call would stand.
		if length, exact := spells(all[i:], wakeWords); length > 0 && (exact || opening || called) {
			match := Match{Address: Mention, Request: strings.TrimLeft(text[all[i+length-1].End:], " ,.!?:;-"), Amid: !opening}
			switch {
			case exact && (opening || called):
				match.Address = Call
			case match.Request == "" && !opening && !word.Opens:
				match.Request = closingRequest(text, all[:i])
			}
			if match.Address > best.Address {
				best = match
			}
		}
		if greetings++; !words.Greetings[word.Text] || greetings > maxGreetings {
			opening = false
		}
	}
	return best
}

// Doubtful is the match for a text whose first words may be a misheard call, as in "They know me. Lights off."
func Doubtful(text string) Match {
	const longestCall = 3
	all := words.Split(text)
	for i := 1; i < min(len(all), longestCall+1); i++ {
		if strings.ContainsAny(text[all[i-1].End:all[i].Start], ",.!?") {
			return Match{Address: Mention, Request: text[all[i].Start:]}
		}
	}
	return Match{Address: Mention, Request: text}
}

// Openings lists the usual ways to begin a call, for a recogniser to favour.
func Openings(wakeWords []string) []string {
	openings := slices.Clone(wakeWords)
	for _, call := range slices.Sorted(maps.Keys(words.Calls)) {
		for _, wakeWord := range wakeWords {
			openings = append(openings, call+" "+wakeWord)
		}
	}
	return openings
}

// closingRequest is the sentence that a wake word closes: "lights off, Nova".
func closingRequest(text string, before []words.Word) string {
	start := len(before) - 1
	for !before[start].Opens {
		start--
	}
	return text[before[start].Start:before[len(before)-1].End]
}

// spells returns how many leading words make a wake word, which a recogniser may have split in two.
// It is not exact when it is only one of the usual mishearings, which may be somebody's name.
func spells(leading []words.Word, wakeWords []string) (length int, exact bool) {
	for _, wakeWord := range wakeWords {
		parts := words.Texts(wakeWord)
		wanted, joined := strings.Join(parts, ""), ""
		for i, word := range leading[:min(len(leading), len(parts)+1)] {
			joined += word.Text
			if same := words.Sound(joined) == words.Sound(wanted); same || words.Misheard[wanted][joined] {
				return i + 1, same
			}
		}
	}
	return 0, false
}
