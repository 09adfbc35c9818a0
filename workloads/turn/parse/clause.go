package parse

import (
	"slices"
	"strconv"
	"strings"

	"nova.home.arpa/nova/internal/language"
)

// clauses sorts one reading's terms into frames.
type clauses struct {
	*reader
	words  []language.Word
	terms  []*term
	frames []*frame
	*frame
	// excepting says that descriptions go to the exceptions, and located that a preposition came last.
	excepting, located bool
}

var nothing = &term{Mark: language.Mark{Role: language.Cue}}

// frames returns nil when the terms make no sense in this order, with the position of the one at
// fault, or else -1.
func (r *reader) frames(words []language.Word, terms []*term) (frames []*frame, failedAt int) {
	c := clauses{reader: r, words: words, terms: terms}
	c.begin(0)
	for i := range terms {
		if !c.take(i) {
			return nil, i
		}
	}
	if !c.polite && c.ask == "" && strings.HasPrefix(r.Text[words[len(words)-1].End:], "?") {
		// Beside a verb, a recogniser's question mark says little, but a writer's means doubt.
		c.chatter, c.status = c.chatter || !r.Heard, true
		if !c.requested() && len(c.states) > 0 || c.predicate {
			c.ask = askYes
		}
	}
	for _, f := range c.frames {
		f.finish()
		// "It lights up" has two subjects, and so does an answer put after "turn it off".
		if t := &f.targets[0]; t.pronoun && t.described() && r.Memory.Ask == nil && f.ask == "" && !f.verb {
			return nil, -1
		}
	}
	return c.frames, -1
}

// begin starts a new clause at a term.
func (c *clauses) begin(i int) {
	from := 0
	if c.frame != nil {
		from = slices.IndexFunc(c.words, func(w language.Word) bool { return w.Start >= c.terms[i].words[0].Start })
		c.frame.words = c.frame.words[:len(c.frame.words)-len(c.words[from:])]
	}
	c.frame = &frame{words: c.words[from:], targets: make([]target, 1, 2)}
	c.frames = append(c.frames, c.frame)
	c.excepting, c.located = false, false
}

// near returns the closest term in a direction that is no filler.
func (c *clauses) near(i, step int) *term {
	for i += step; i >= 0 && i < len(c.terms); i += step {
		if c.terms[i].Role != language.Filler {
			return c.terms[i]
		}
	}
	return nothing
}

func (c *clauses) take(i int) bool {
	t := c.terms[i]
	switch t.Role {
	case language.Verb, language.Act, language.Lean, language.Not:
		if c.runsOn(i) {
			c.begin(i)
		}
		if c.lang.Listed("participles", t.words[0].Text) {
			c.participle = true
		} else if t.Value != leanMade {
			c.imperative = true
		}
	}
	switch t.Role {
	case language.Noun, language.Place, language.Name, language.Unknown:
		c.describe(i, *t)
		return true
	case language.Scope, language.All, language.Everything, language.Pronoun, language.Article, language.Except:
		return c.takeReach(i)
	case language.Number:
		return c.takeNumber(i)
	case language.Ask, language.Be, language.Asking, language.Compare, language.Sky, language.Day, language.Or, language.Past:
		return c.takeQuestion(i)
	case language.In, language.To, language.By, language.And, language.If, language.When:
		return c.takeJoint(i)
	case language.Verb, language.Please, language.Want, language.Ensure, language.Filler, language.Loose, language.Chatter,
		language.Not, language.Also, language.Correction, language.Modal:
		return c.takeMood(i)
	}
	return c.takeAction(i)
}

// runsOn reports whether a verb starts a new clause with no "and" before it.
func (c *clauses) runsOn(i int) bool {
	if !c.says() && !c.weakOn || !c.hasTarget() || i > 0 && &c.terms[i-1].words[0] == &c.terms[i].words[0] {
		return false
	}
	return c.condition || c.ask == "" && c.near(i, -1).Role != language.To && c.saysAhead(i, true) &&
		slices.ContainsFunc(c.terms[i:], func(t *term) bool { return describes(t) || t.Role == language.Pronoun })
}

func (c *clauses) takeJoint(i int) bool {
	next := c.near(i, 1)
	switch c.terms[i].Role {
	case language.In:
		c.located = true
		return (next != nothing || c.ask != "") && next.Role != language.And
	case language.To:
		c.to = true
		return c.near(i, -1) != nothing || len(c.Memory.Devices) > 0 || next.Role == language.Number
	case language.By:
		return next.Role == language.Number || next.Role == language.Degree
	case language.When:
		return false
	case language.If:
		if c.says() || c.hasTarget() {
			c.begin(i)
		}
		c.condition = true
	case language.And:
		switch {
		case !c.says() && !c.weakOn && !c.hasTarget():
			c.also, c.chatter = i == 0, c.chatter || i == 0 && c.Memory.Words == ""
		case next == nothing:
			return false
		case (c.says() || c.weakOn) && c.saysAhead(i+1, false), c.complaint != "" && !c.says():
			c.begin(i + 1)
		case c.terms[i].Value == "but":
			// "Every light but the lamp" leaves the lamp out.
			c.excepting, c.except = true, append(c.except, target{})
		default:
			c.nextTarget()
		}
	}
	return true
}

// saysAhead reports whether the terms up to the next "and" say what to do. Verbs count too, unless
// strict.
func (c *clauses) saysAhead(from int, strict bool) bool {
	for i := from; i < len(c.terms); i++ {
		switch t := c.terms[i]; t.Role {
		case language.And:
			return false
		case language.Act, language.Way, language.Level, language.Color, language.White, language.Choice, language.Unit, language.To:
			return true
		case language.Verb, language.Ask, language.Not, language.Complaint:
			if !strict {
				return true
			}
		case language.Lean:
			if t.Value != leanMade {
				return true
			}
		case language.State:
			if !c.mayBePreposition(i) {
				return true
			}
		}
	}
	return false
}

// mayBePreposition tells the "on" of "the lights on the landing" from that of "turn on the lights".
func (c *clauses) mayBePreposition(i int) bool {
	t, next, before := c.terms[i], c.near(i, 1), c.near(i, -1)
	if !c.lang.Listed("prepositions", t.words[0].Text) || before.Role == language.Verb || before == nothing {
		return false
	}
	return next.Role == language.Article || next.Role == language.Level || next.Role == language.All ||
		describes(next) && (!c.lang.Listed("adverbs", next.words[0].Text) || describes(c.near(i+1, 1)))
}

func (c *clauses) takeMood(i int) bool {
	switch c.terms[i].Role {
	case language.Verb:
		// In "the kitchen switch", and in "turn on switch two", it is a noun.
		if before := c.near(i, -1); before.Role == language.Article || c.verb && before.Role != language.To && c.isNoun(c.terms[i]) {
			return false
		}
		c.verb, c.manner = true, c.terms[i].Value
	case language.Filler:
		c.chatter = c.chatter || c.terms[i].Value == "hesitation"
	case language.Please:
		c.polite = true
	case language.Want:
		c.wish = true
	case language.Ensure:
		c.ensure = true
	case language.Loose, language.Chatter:
		c.chatter = c.chatter || c.terms[i].Role == language.Chatter
		before, next := c.near(i, -1), c.near(i, 1)
		inName := before.Role == language.Article || c.terms[i].Role == language.Loose && describes(next) && !c.terms[i].words[0].Pause
		return !inName
	case language.Modal:
		return !c.hasTarget() && slices.ContainsFunc(c.terms[i:], func(t *term) bool { return t.Role == language.Ensure })
	case language.Not:
		c.negated = true
	case language.Also:
		c.also = true
	case language.Correction:
		c.corrects = true
		return !c.says() && !c.hasTarget() && !c.verb && len(c.frames) == 1
	}
	return true
}

func (c *clauses) isNoun(t *term) bool {
	_, length := c.lang.Devices.Take(language.Noun, t.words)
	return length == len(t.words)
}

func (c *clauses) takeQuestion(i int) bool {
	t := c.terms[i]
	opens := !c.says() && !c.hasTarget() && !c.verb && !c.wish && !c.ensure && c.property == "" && !c.target().article
	switch t.Role {
	case language.Ask:
		asked := c.ask != ""
		if !asked || c.ask == askValue {
			c.ask = t.Value
		}
		// "I will turn it off" asks nothing.
		return opens && (!c.asking || t.Value != askYes) || asked && t.Value == askValue && !c.hasTarget()
	case language.Be:
		c.copula = true
		// "I'm off to the garden" tells, and does not ask.
		if before := c.near(i, -1); opens && c.ask == "" && (before == nothing || !c.lang.Listed("speakers", before.words[0].Text)) {
			c.ask = askYes
		}
	case language.Asking:
		c.asking, c.status = true, c.status || t.Value == "status"
		// In "the left curtain" it is part of a name.
		return c.near(i, -1).Role != language.Article || !describes(c.near(i, 1)) || c.index.byStem[t.words[0].Stem] == nil
	case language.Compare:
		return agree(&c.compare, t.Value)
	case language.Sky:
		c.either = c.either || c.sky != ""
		c.sky = t.Value
	case language.Day:
		c.days, _ = strconv.Atoi(t.Value)
		// "Did it come on today" looks back, and "is it on today" does not.
		c.asking, c.past = true, c.past || !c.copula
	case language.Past:
		c.past = true
	case language.Or:
		c.either, c.asking = true, true
	}
	return true
}

// agree sets a part of a frame, unless it says something else already.
func agree[T comparable](part *T, value T) bool {
	var unset T
	if *part != unset && *part != value {
		return false
	}
	*part = value
	return true
}

func (c *clauses) takeAction(i int) bool {
	t := c.terms[i]
	switch t.Role {
	case language.Act:
		c.predicate = t.Value == actOpen && len(t.words) == 1 && c.hasTarget() && !c.requested()
		c.plainAct = c.plainAct || c.near(i, 1).Role != language.Terse
		// In "the front door lock" it is a noun.
		return (c.near(i, -1).Role != language.Article || t.Value == actNext || t.Value == actPrevious) && (c.act == "" || !c.isNoun(t)) && agree(&c.act, t.Value)
	case language.Lean:
		// In "the ceiling light the study has", it is a noun.
		if t.Value == actOn && describes(c.near(i, -1)) && c.isNoun(&term{words: t.words[:1]}) {
			return false
		}
		if c.lean == "" || c.lean == leanMade || t.Value == actNext || t.Value == actPrevious {
			c.lean = t.Value
		}
		return c.near(i, -1).Role != language.Article || t.Value == leanMade
	case language.State:
		if c.mayBePreposition(i) {
			c.weakOn, c.located = true, true
		} else {
			c.states = appendNew(c.states, t.Value)
			c.stateFirst = c.stateFirst || !c.hasTarget() && c.lang.Listed("prepositions", t.words[0].Text) && c.near(i, 1).Role == language.Article
		}
	case language.Way:
		return agree(&c.way, ways[t.Value])
	case language.Degree:
		c.degree = t.Value
		return c.near(i, -1).Role != language.Article || c.near(i, -1).Value == "any"
	case language.Property:
		if vague[c.property] {
			c.property = ""
		}
		return vague[t.Value] && c.property != "" || agree(&c.property, t.Value)
	case language.Terse:
		c.terse = len(t.words)
	case language.Hint:
		c.hint = t.Value
	case language.Implied:
		return agree(&c.implied, t.Value)
	case language.Level:
		level := amount{set: true, level: t.Value, unit: unitPercent, to: true}
		if number := numberOf(t.Value); number > 0 {
			level.level, level.value = "", number
		}
		return agree(&c.amount, level)
	case language.Unit:
		if t.Value != unitOwn {
			c.amount.unit = t.Value
		}
		return c.amount.set || c.ask != ""
	case language.Color:
		if before := c.near(i, -1); c.isNoun(&term{words: t.words[:1]}) && len(t.words) > 1 &&
			(before.Role == language.Article && before.Value != "any" || before.Role == language.Place && !before.located || before.Role == language.Name) {
			// "The kitchen light blue" is blue, and not light blue.
			return false
		}
		return c.former(i) || agree(&c.color, t.Value)
	case language.White:
		return c.former(i) || agree(&c.kelvin, numberOf(t.Value))
	case language.Choice:
		return agree(&c.choice, t.Value)
	case language.Complaint:
		c.complaint = t.Value
	case language.Delay:
		c.atClock, c.delayFirst = t.Value == atClock, !c.says() && !c.hasTarget()
		return t.length > 0 && agree(&c.after, t.length)
	case language.Span:
		return t.length > 0 && agree(&c.span, t.length)
	default:
		return false
	}
	return true
}

// former reports whether a value is the one to change from, as in "from white to red".
func (c *clauses) former(i int) bool {
	before := c.near(i, -1)
	return before.Role == language.In && before.Value == "from" && c.near(i, 1).Role == language.To
}

// vague holds the properties that any other narrows: "the brightness level".
var vague = map[string]bool{propertyLevel: true, propertyMode: true}

// numberOf reads a mark's value, which is zero when it is a word or empty.
func numberOf(value string) float64 {
	if value == "" || value[0] > '9' {
		return 0
	}
	number, _ := strconv.ParseFloat(value, 64)
	return number
}
