package cue

import (
	"slices"

	"nova.home.arpa/nova/internal/language"
)

const (
	abandonment = "abandonment"
	reported    = "reported"
	// reach is how many words may lie between a cue and the verb that it governs.
	reach = 2
)

// talk is an utterance divided into what a cue governs and what it does not.
type talk struct {
	cue         string
	cued, plain []language.Word
	// requests says that the plain part has a verb of command.
	requests bool
}

// divide returns the zero talk when the words hold no cue.
func divide(lang *language.Language, words []language.Word) (t talk) {
	if !cued(lang, words) {
		return t
	}
	for at := 0; at < len(words); {
		mark, length := lang.Cues.First(words[at:])
		end := at + max(length, 1)
		switch {
		case mark.Value == abandonment && at > 0 && (end == len(words) || words[end-1].Pause):
			t = talk{cue: abandonment, cued: slices.Clone(words[:end])}
		case mark.Value == reported && at > 0 && length > 1 && end == len(words):
			// "Turn it off, she said."
			t = talk{cue: reported, cued: words}
		case mark.Role == language.Cue && mark.Value != abandonment && governs(lang, words, end):
			end = clauseEnd(lang, words, end)
			t.cue, t.cued = mark.Value, append(t.cued, words[at:end]...)
		default:
			t.plain = append(t.plain, words[at:end]...)
			t.requests = t.requests || length == 0 && commands(lang, words[at:])
		}
		at = end
	}
	return t
}

func cued(lang *language.Language, words []language.Word) bool {
	for at := range words {
		if _, length := lang.Cues.Take(language.Cue, words[at:]); length > 0 {
			return true
		}
	}
	return false
}

// governs reports whether a verb of command comes soon after a cue that ends at a word.
func governs(lang *language.Language, words []language.Word, end int) bool {
	if last, _ := lang.Cues.First(words[end-1 : end]); last.Role == language.Verb {
		return true
	}
	for at := end; at <= end+reach && at < len(words); at++ {
		if commands(lang, words[at:]) {
			return true
		}
		// "I'm going to bed, turn off the light" is about going to bed.
		mark, _ := lang.Cues.First(words[at:])
		if mark.Role != language.Filler {
			return false
		}
	}
	return false
}

func commands(lang *language.Language, words []language.Word) bool {
	if mark, _ := lang.Cues.First(words); mark.Role == language.Verb {
		return true
	}
	for _, sense := range lang.Devices.Senses(words) {
		for _, mark := range sense.Marks {
			if mark.Role == language.Verb || mark.Role == language.Act || mark.Role == language.Lean && sense.Marks[0].Role != language.Noun {
				return true
			}
		}
	}
	return false
}

// clauseEnd returns where a cue stops governing: at a "but", or at a pause before a new command.
func clauseEnd(lang *language.Language, words []language.Word, from int) int {
	for at := from + 2; at < len(words); at++ {
		if mark, _ := lang.Cues.First(words[at:]); mark.Role == language.And {
			return at
		}
		_, polite := lang.Devices.Take(language.Please, words[at:])
		if words[at-1].Pause && commands(lang, words[at:]) || polite > 0 && at+polite < len(words) && commands(lang, words[at+polite:]) {
			return at
		}
	}
	return len(words)
}
