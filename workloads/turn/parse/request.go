package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
)

// mannerKeeps marks "leave" and "keep".
const mannerKeeps = "keeps"

// bareActs may be said with no target at all.
var bareActs = map[string]bool{
	actNext: true, actPrevious: true, actPause: true, actResume: true, actMute: true, actUnmute: true, actDock: true, actArm: true, actDisarm: true,
}

// addressed reports whether the clause reads as a request, and not as talk that has such words in it.
func (f *frame) addressed(recent bool) bool {
	if f.asking || f.sky != "" || f.compare != "" || f.copula && !f.ensure {
		return false
	}
	t := &f.targets[0]
	pointed := t.described() || t.placed() || t.everything || f.property != ""
	switch {
	case f.chatter && !pointed && !recent:
		return false
	case f.terse > 0 && !pointed && !recent && !f.amount.set && f.hint == "" && f.property == "" && f.act != actMute && !f.tersely():
		return false
	case f.participle && !f.imperative && !f.polite && !f.wish && !f.ensure:
		return false
	case f.manner == "omits" && slices.Contains(f.states, stateOff) && f.act == "":
		// "Take the cover off."
		return false
	case t.pronoun && t.described() && f.manner != "moves" && f.act == "" && len(f.states) == 0 && !f.hasValue() && (f.lean == "" || f.lean == leanMade):
		// "Put it on the oven", "put it in the coffee maker".
		return false
	case f.lean == leanMade && (f.manner == "omits" || f.manner == mannerKeeps || f.manner == "partakes") && len(f.words) <= 3:
		// "Have a coffee."
		return false
	case f.manner == mannerKeeps && f.implied == "vacuum" && t.placed():
		// "Keep the study tidy."
		return false
	case f.manner == "moves" && f.amount.unit == unitDegrees && !f.amount.to && f.way == 0 && !pointed:
		// "Turn it ninety degrees."
		return false
	case f.chatter && f.ensure && !f.verb && !f.polite && !f.wish:
		// "Well, the light should be blue."
		return false
	case f.requested():
		return true
	case !f.hasTarget() && f.amount.level != "" && (t.article || f.amount.level == "high"), f.chatter && f.stateFirst,
		f.property == house.Color && !f.hasTarget() && !recent:
		return false
	case f.chatter && (len(f.states) == 0 || !t.described()), t.indefinite, t.article && (f.valueFirst && f.property == "" || !t.described() && !t.placed()), f.lean == leanMade:
		return false
	case slices.ContainsFunc(f.states, func(state string) bool { return state != stateOn && state != stateOff }):
		return false
	}
	return pointed && (t.placed() || t.described() || t.everything || f.way != 0 || f.amount.set || f.property == house.Volume) || recent
}

// keeps reports whether the clause asks for things to stay as they are: "leave the oven on". With a
// value or a length of time it asks for something new.
func (f *frame) keeps() bool {
	return f.manner == mannerKeeps && !f.hasValue() && f.span == 0 && (len(f.states) > 0 || f.weakOn || f.predicate || f.act == actOpen)
}

// surelyCommands reports whether words that name nothing here must be meant as a device's name,
// which those of "calm down" and "play nicely" are not.
func (f *frame) surelyCommands() bool {
	valued := f.amount.set || f.color != "" || f.kelvin > 0 || f.property != ""
	return len(f.states) > 0 || f.requested() && (valued || f.act != "" && f.lean != actResume || f.way != 0 && f.manner == "moves")
}

// tersely reports whether a terse word stands alone, or beside a verb that leaves no doubt.
func (f *frame) tersely() bool {
	return len(f.words) == f.terse || f.polite && len(f.words) == f.terse+1 || f.plainAct
}

// standsAlone reports whether the command means something with no target: "louder", "pause".
func (f *frame) standsAlone() bool {
	return bareActs[f.act] || f.implied != "" && (f.implied != nounLight || f.targets[0].empty() && f.act == actOn || slices.Contains(f.states, stateDark)) ||
		f.property != "" && !vague[f.property] && (f.property != house.Speed && f.property != house.Position || f.amount.set) ||
		(f.hint == house.Temperature || f.hint == propertyLevel || f.hint == house.Volume) && f.hasValue() && f.kelvin == 0 && f.requested() ||
		f.amount.unit != "" && f.amount.unit != unitPercent && f.verb || f.act == actLock && len(f.words) > 1 && f.targets[0].empty()
}

// mayBeAQuestion reports whether a clause with no verb could be what is left of "is the lamp on",
// with its first word lost or turned into another.
func (r *reader) mayBeAQuestion(f *frame) bool {
	if len(f.states) == 0 && !f.predicate || f.hasValue() || !f.targets[0].article || f.corrects || f.also && r.Memory.Words != "" {
		return false
	}
	if f.stateFirst {
		// A recogniser drops the "turn" of "turn on the lamp". A writer means a place by it.
		return !r.Heard
	}
	first, length := r.lang.Devices.First(f.words)
	second, _ := r.lang.Devices.First(f.words[length:])
	if first.Role == language.All {
		return false
	}
	return first.Role == language.Article && r.Heard || second.Role == language.Article && first.Role != language.State
}
