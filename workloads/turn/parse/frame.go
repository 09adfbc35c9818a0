package parse

import (
	"slices"
	"time"

	"nova.home.arpa/nova/internal/language"
)

// frame is one clause with its words sorted into parts, before any device is looked up.
type frame struct {
	words []language.Word
	mood

	// act is what to do. Lean stands in for it when nothing else says, and so does weakOn, an "on"
	// that may be a preposition.
	act, lean string
	weakOn    bool
	states    []string
	// way is 1 for up and -1 for down.
	way                     int
	degree                  string
	property, hint, implied string
	amount                  amount
	color, choice           string
	kelvin                  float64
	after, span             time.Duration
	// terse is the length of a word that needs a target, or else to stand alone. PlainAct says that
	// an act was said in other words too.
	plainAct bool
	terse    int
	atClock  bool
	// delayFirst says that the delay opened the sentence, and so holds for all of it.
	delayFirst bool
	complaint  string

	ask, compare, sky string
	days              int
	// past says that a question is about what has been.
	past bool

	targets, except []target
	// contrast says that the exceptions only tell what is not meant, and imply no "all".
	contrast bool
}

// mood is what a clause's small words say about whether it is a request.
type mood struct {
	verb, polite, wish, ensure bool
	chatter, copula, asking    bool
	either, negated, condition bool
	corrects, also, status     bool
	// manner is the value of the verb's mark, where the verb has a sense that is no command.
	manner string
	// stateFirst says that "on" opened the clause, where it may be a preposition.
	stateFirst bool
	// predicate says that the act reads as a state too: "the blind open".
	predicate bool
	// participle and imperative say which forms its verbs have.
	participle, imperative bool
	// to says that a value was announced, and valueFirst that one came before its target.
	to, valueFirst bool
}

// amount is a number or a word for a level.
type amount struct {
	set   bool
	value float64
	// level is "min", "max", "low" or "high" in place of a value.
	level, unit string
	// to and by say that it is a goal, or a difference.
	to, by bool
	// slurred marks a number such as 250, which recognisers write for "to fifty".
	slurred bool
}

// target is the words that pick out some devices.
type target struct {
	terms []term
	// maybe holds words that it shares with the target before, if a device bears them: "the desk lamp and fan".
	maybe []term
	// end is the byte of the text at which it ends.
	end int
	reach
}

// reach is how a target's small words widen or narrow it.
type reach struct {
	all, both, house    bool
	here, there         bool
	everything, pronoun bool
	article, indefinite bool
	// single is "one of", which leaves open which.
	single bool
}

func (t *target) empty() bool {
	return len(t.terms) == 0 && !t.all && !t.house && !t.here && !t.there && !t.everything && !t.pronoun
}

func (t *target) has(role language.Role) bool {
	return slices.ContainsFunc(t.terms, func(t term) bool { return t.Role == role })
}

// described reports whether the target says what sort of thing it is, and not only where.
func (t *target) described() bool {
	return t.has(language.Noun) || t.has(language.Name) || t.has(language.Unknown)
}

func (t *target) placed() bool { return t.has(language.Place) || t.here || t.there || t.house }

// noun returns the last noun, which says what the thing is.
func (t *target) noun() string {
	for _, term := range slices.Backward(t.terms) {
		if term.Role == language.Noun {
			return term.Value
		}
	}
	return ""
}

func (t *target) plural() bool {
	return slices.ContainsFunc(t.terms, func(t term) bool { return t.Role != language.Place && t.plural() })
}

// only returns the terms that are places, or those that are not.
func (t *target) only(places bool) []term {
	return slices.DeleteFunc(slices.Clone(t.terms), func(t term) bool { return (t.Role == language.Place) != places })
}

func (f *frame) hasTarget() bool { return len(f.targets) > 0 && !f.targets[0].empty() }

func (f *frame) hasValue() bool {
	return f.amount.set || f.way != 0 || f.color != "" || f.kelvin > 0 || f.choice != ""
}

// says reports whether the clause says what to do, or what is asked.
func (f *frame) says() bool {
	return f.act != "" || f.lean != "" || len(f.states) > 0 || f.hasValue() || f.compare != ""
}

// requested reports whether the clause has the form of a request, and is no bare phrase.
func (f *frame) requested() bool {
	return f.verb || f.polite || f.wish || f.ensure || f.act != "" || f.lean != "" && f.lean != leanMade
}

// mentions reports whether a target has the noun.
func (f *frame) mentions(noun string) bool {
	return slices.ContainsFunc(f.targets, func(t target) bool { return t.noun() == noun })
}

// finish settles what had to wait for the end of the clause.
func (f *frame) finish() {
	if n := len(f.targets); n > 1 && f.targets[n-1].empty() {
		f.targets = f.targets[:n-1]
	}
	// A bare number after a name is part of it, as in "plug five", unless nothing else says what to do.
	if last := &f.targets[len(f.targets)-1]; !f.says() && !f.weakOn && f.ask == "" && !f.corrects && !f.also && len(last.terms) > 1 {
		if number := last.terms[len(last.terms)-1].words; len(number) == 1 && number[0].IsNumber {
			last.terms = last.terms[:len(last.terms)-1]
			f.amount = amountOf(number[0])
		}
	}
	f.share()
}

func amountOf(number language.Word) amount {
	if number.Fraction {
		return amount{set: true, value: number.Number * 100, unit: unitPercent}
	}
	return amount{set: true, value: number.Number}
}

// share lets joined targets borrow what they leave out: "the hall and lounge lights", "the lights
// in the hall and the lounge", "the lamp and the fan in the study".
func (f *frame) share() {
	targets := f.targets
	for i := len(targets) - 2; i >= 0; i-- {
		t, next := &targets[i], &targets[i+1]
		if !t.has(language.Noun) && !t.everything && !t.pronoun && (!t.described() || !next.article) {
			for _, term := range next.terms {
				if term.Role == language.Noun || term.Role == language.Name && !t.described() {
					t.terms = append(t.terms, term)
				}
			}
		}
		if !t.placed() {
			t.here = next.here
			t.terms = append(t.terms, slices.DeleteFunc(next.only(true), func(t term) bool { return !t.located })...)
		}
	}
	for i := 1; i < len(targets); i++ {
		t, previous := &targets[i], &targets[i-1]
		if !t.described() && !t.pronoun {
			t.terms, t.everything = append(t.terms, previous.only(false)...), previous.everything
			t.all = t.all || previous.all
		} else if !t.placed() && !t.article && !t.has(language.Name) {
			t.terms = append(t.terms, previous.only(true)...)
			t.maybe = slices.DeleteFunc(previous.only(false), func(t term) bool { return t.Role != language.Name })
		}
	}
}
