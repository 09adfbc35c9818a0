package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/language"
)

// maxRemarkWords keeps a command from being picked out of a long stretch of talk.
const maxRemarkWords = 7

// remarked reads a command that comes with its reason: "I'm off for a nap, dim the lamp", "the
// hall light is on, turn it off".
func (r *reader) remarked(words []language.Word) (out outcome) {
	r.lang.Match("remarked", words, func(slots language.Slots) bool {
		command, before, after := slots["command"], slots["before"], slots["after"]
		if *r.budget--; *r.budget <= 0 {
			return true
		}
		if !r.harmless(before, "remark.barred.before") || !r.harmless(after, "remark.barred") {
			return false
		}
		if command[0].Start > words[0].Start && !r.opensCommand(command) {
			return false
		}
		// "The moon lamp off" is not something about the moon, and then "lamp off".
		if n := len(before); n > 0 && !before[n-1].Pause && r.index.byStem[before[n-1].Stem] != nil {
			if _, noun := r.lang.Devices.Take(language.Noun, command); noun > 0 {
				return false
			}
		}
		reader := r
		if place := slots["place"]; place != nil {
			zones := r.zonesOf(place)
			if len(zones) != 1 {
				return false
			}
			// The command is meant as if it were said in that room.
			there := *r
			there.Zone, there.Memory, reader = zones[0], Memory{Zone: zones[0]}, &there
		}
		if subject := slots["subject"]; subject != nil {
			if len(subject) > maxRemarkWords {
				return false
			}
			if reader, command = r.about(subject, command); reader == nil {
				return false
			}
		}
		if attempt := reader.simple(command); attempt.doable() && attempt.explicit && len(attempt.Steps) > 0 && attempt.Steps[0].Changes() {
			out, out.closed = attempt, false
		}
		return out.doable()
	})
	return out
}

// harmless reports whether free words can change nothing about the command beside them: they name
// no device, place or time, command nothing, and set no condition.
func (r *reader) harmless(words []language.Word, barred string) bool {
	if len(words) == 0 {
		return true
	}
	if len(words) > maxRemarkWords || r.lang.Listed("dangling", words[len(words)-1].Text) {
		return false
	}
	for i, word := range words {
		mark, _ := r.lang.Devices.First(words[i:])
		_, zone := r.zoneAt(words[i:])
		switch {
		case zone > 0, word.IsNumber, r.lang.Listed("remark.barred", word.Text), r.lang.Listed(barred, word.Text):
			return false
		case mark.Role == language.Place, mark.Role == language.Act, mark.Role == language.Day,
			mark.Role == language.Noun && !r.lang.Listed("remark.pastimes", word.Stem):
			return false
		}
	}
	return true
}

func (r *reader) opensCommand(words []language.Word) bool {
	switch mark, _ := r.lang.Devices.First(words); mark.Role {
	case language.Verb, language.Act, language.Lean, language.Way, language.Please, language.Correction:
		return true
	case language.Noun:
		_, verb := r.lang.Devices.Take(language.Lean, words)
		return verb > 0 || len(words) <= 3
	}
	return false
}

// about puts the subject of a remark in place of the command's "it".
func (r *reader) about(subject, command []language.Word) (*reader, []language.Word) {
	if mark, _ := r.lang.Devices.First(subject[len(subject)-1:]); mark.Role != language.Property && r.asTargets(subject) == nil {
		return nil, nil
	}
	at := slices.IndexFunc(command, func(w language.Word) bool {
		_, pronoun := r.lang.Devices.Take(language.Pronoun, []language.Word{w})
		return pronoun > 0
	})
	if at < 0 {
		return r, command
	}
	return r.reading(r.said(command[:at]) + " " + r.said(subject) + " " + r.said(command[at+1:]))
}
