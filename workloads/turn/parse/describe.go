package parse

import (
	"slices"
	"strconv"

	"nova.home.arpa/nova/internal/language"
)

func (c *clauses) target() *target {
	if c.excepting {
		return &c.except[len(c.except)-1]
	}
	return &c.targets[len(c.targets)-1]
}

func (c *clauses) nextTarget() {
	switch {
	case c.target().empty():
	case c.excepting:
		c.except = append(c.except, target{})
	default:
		c.targets = append(c.targets, target{})
	}
}

func describes(t *term) bool { return t.Role.Describes() || t.Role == language.Unknown }

func (c *clauses) describe(i int, t term) {
	t.located = c.located
	// "Switch" is a noun beyond doubt once the clause has its verb.
	t.doubtful = t.doubtful && (t.Role != language.Noun || !c.requested() && c.ask == "" && !c.target().article)
	// A list may be said with commas, or with nothing, between all but its last two members.
	if before := c.near(i, -1); before.Role.Describes() && slices.ContainsFunc(c.terms[i:], func(t *term) bool { return t.Role == language.And }) {
		rivals := t.named && before.named && !c.House.Within(t.zones[0], before.zones[0]) && !c.House.Within(before.zones[0], t.zones[0])
		if rivals || before.words[len(before.words)-1].Pause {
			c.nextTarget()
		}
	}
	target := c.target()
	c.valueFirst = c.valueFirst || target.empty() && c.hasValue()
	target.terms, target.end = append(target.terms, t), t.words[len(t.words)-1].End
}

func (c *clauses) takeReach(i int) bool {
	t, before := c.terms[i], c.near(i, -1)
	if t.Role == language.Article && before.Role.Describes() && before.words[len(before.words)-1].Pause && c.Memory.Ask == nil {
		c.nextTarget()
	}
	if t.Role == language.Except {
		c.excepting, c.except, c.contrast = true, append(c.except, target{}), t.Value == "contrast"
		return c.near(i, 1) != nothing
	}
	target := c.target()
	switch t.Role {
	case language.Article:
		target.article = true
		target.indefinite = target.indefinite || t.Value == "any"
		target.single = target.single || t.Value == "single"
		next := c.near(i, 1)
		return t.Value != "pointing" || describes(next) || next.Role == language.Property
	case language.All:
		target.all, target.both, target.house = true, t.Value == "both", target.house || t.Value == "house"
		if t.Value == "whole" && c.near(i, 1).Role != language.Place {
			return false
		}
	case language.Everything:
		target.everything = true
	case language.Pronoun:
		target.pronoun = true
	default:
		target.here = target.here || t.Value == "here"
		target.there = target.there || t.Value == "there"
		target.house = target.house || t.Value == "house"
	}
	target.end = t.words[len(t.words)-1].End
	return true
}

func (c *clauses) takeNumber(i int) bool {
	t, before := c.terms[i], c.near(i, -1)
	if c.former(i) {
		return true
	}
	label := term{Mark: language.Mark{Role: language.Name}, words: t.words, zones: c.index.zonesByWord[t.words[0].Stem]}
	if c.near(i, 1).Role != language.Unit && !t.words[0].Fraction {
		if stem := c.numbered(i); stem != nil && (before.Role == language.And || before.words[len(before.words)-1].Pause) {
			c.nextTarget()
			c.describe(i, term{Mark: language.Mark{Role: language.Name}, words: stem, zones: c.index.zonesByWord[stem[0].Stem]})
			c.describe(i, label)
			return true
		}
		if describes(before) {
			c.describe(i, label)
			return true
		}
	}
	// "One" is more often a thing than a level, unless something says that a level is coming.
	thing := t.words[0].Spelled && t.words[0].Number == 1 && before.Role != language.To && before.Role != language.By &&
		before.Role != language.Way && before.Role != language.Property && c.near(i, 1).Role != language.Unit
	if c.amount.set || before.Role == language.In || thing {
		return false
	}
	if c.amount = amountOf(t.words[0]); t.Value != "" {
		c.amount.value, _ = strconv.ParseFloat(t.Value, 64)
	}
	c.amount.to, c.amount.by = before.Role == language.To, before.Role == language.By
	c.amount.slurred = c.Heard && !c.amount.to && !c.amount.by && c.amount.value > 200 && c.amount.value < 300
	return true
}

// numbered returns "plug" for the 2 of "plugs 1 and 2".
func (c *clauses) numbered(i int) []language.Word {
	at := slices.IndexFunc(c.words, func(w language.Word) bool { return w.Start == c.terms[i].words[0].Start })
	numbers := 0
	for at--; at >= 0; at-- {
		if _, and := c.lang.Devices.Take(language.And, c.words[at:at+1]); c.words[at].IsNumber {
			numbers++
		} else if and == 0 {
			break
		}
	}
	if numbers == 0 || at < 0 || c.amount.set || c.index.byStem[c.words[at].Stem] == nil && c.index.zonesByWord[c.words[at].Stem] == nil {
		return nil
	}
	return c.words[at : at+1]
}
