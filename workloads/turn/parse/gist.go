package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The topics of gist.txt.
const (
	topicReminders = "reminders"
	topicList      = "list"
	topicCalendar  = "calendar"
	topicRoutine   = "routine"
	topicWeather   = "weather"
	topicEnergy    = "energy"
	topicHeating   = "heating"
)

// gistTopics has first those whose entries may be about the rest: "a reminder to check the weather".
var gistTopics = []string{topicReminders, topicList, topicCalendar, topicRoutine, topicWeather, topicEnergy, topicHeating}

// maxGistWords keeps a question from being picked out of a long stretch of talk.
const maxGistWords = 24

// gist is a sentence about one topic, sorted into parts whatever their order. It is only ever
// answered or declined, so it can be read more loosely than a command.
type gist struct {
	topic  string
	words  []language.Word
	pieces []piece
	when   occasion
}

// piece is a phrase with all its marks. A word that the topic has no use for has none: it is stray.
type piece struct {
	from, to int
	marks    []language.Mark
}

func (p piece) is(roles ...language.Role) bool {
	return slices.ContainsFunc(p.marks, func(m language.Mark) bool { return slices.Contains(roles, m.Role) })
}

func (p piece) stray() bool { return p.marks == nil }

func (g *gist) has(roles ...language.Role) bool {
	return slices.ContainsFunc(g.pieces, func(p piece) bool { return p.is(roles...) })
}

func (g *gist) hints(value string) bool {
	return slices.ContainsFunc(g.pieces, func(p piece) bool { return slices.Contains(p.marks, language.Mark{Role: language.Hint, Value: value}) })
}

// gists sorts the words once for each topic that they name, or failing that suggest.
func (r *reader) gists(words []language.Word) (all []gist) {
	if len(words) > maxGistWords {
		return nil
	}
	var named, implied []string
	var room [8]language.Sense
	for at := range words {
		for _, sense := range r.lang.Gist.AppendSenses(room[:0], words[at:]) {
			switch mark := sense.Marks[0]; mark.Role {
			case language.Noun:
				named = append(named, mark.Value)
			case language.Implied:
				implied = append(implied, mark.Value)
			case language.Sky:
				implied = append(implied, topicWeather)
			}
		}
		if _, sky := r.lang.Devices.Take(language.Sky, words[at:]); sky > 0 {
			implied = append(implied, topicWeather)
		}
	}
	if named == nil {
		named = implied
	}
	for _, topic := range gistTopics {
		if slices.Contains(named, topic) {
			all = append(all, r.gistOf(topic, words))
		}
	}
	return all
}

func (r *reader) gistOf(topic string, words []language.Word) gist {
	g := gist{topic: topic, words: words}
	// A time of gist.txt yields to any other: "for the day of 5 March".
	var vague []language.Mark
	for at := 0; at < len(words); {
		marks, length := r.gistPhrase(topic, words[at:])
		if when, n := r.gistTime(&g, words[at:]); n > length || n == length && when.present != g.when.present {
			g.when, marks, length = when, []language.Mark{{Role: language.When}}, n
		} else if (piece{marks: marks}).is(language.Day, language.Period) {
			vague, marks = marks, []language.Mark{{Role: language.When}}
		} else if at > 0 && !slices.ContainsFunc(marks, func(m language.Mark) bool { return m.Role != language.Verb && m.Role != language.Scope }) {
			// Only the first word commands: "a meeting with Mark".
			marks = nil
		}
		g.pieces = append(g.pieces, piece{at, at + max(length, 1), marks})
		at += max(length, 1)
	}
	if !g.when.dated() {
		for _, mark := range vague {
			g.when.mark(mark, 0)
		}
	}
	// What is on at three is answered for the whole day.
	if o := &g.when; o.hasClock || o.after > 0 && o.after < day {
		o.hasDays, o.hasClock, o.after = o.hasDays || !o.dated(), false, 0
	}
	return g
}

// gistPhrase gives the marks of the longest phrase that has a sense in the topic.
func (r *reader) gistPhrase(topic string, words []language.Word) (marks []language.Mark, length int) {
	var room [8]language.Sense
	for _, sense := range r.lang.Gist.AppendSenses(room[:0], words) {
		if sense.Length >= length && !slices.ContainsFunc(sense.Marks, func(m language.Mark) bool {
			return (m.Role == language.Noun || m.Role == language.Implied || m.Role == language.Scope) && m.Value != topic
		}) {
			marks, length = append(marks, sense.Marks...), sense.Length
		}
	}
	if _, n := r.lang.Devices.Take(language.Filler, words); length == 0 && n == len(words) {
		return []language.Mark{{Role: language.Article}}, n
	}
	switch topic {
	case topicWeather:
		if kind, n := r.lang.Devices.Take(language.Sky, words); n > length {
			return []language.Mark{{Role: language.Sky, Value: kind}}, n
		}
		if length == 0 && words[0].IsNumber {
			return []language.Mark{{Role: language.Number}}, 1
		}
	case topicHeating:
		if zone, n := r.zoneAt(words); n > 0 && n >= length {
			return []language.Mark{{Role: language.Place, Value: zone}}, n
		}
	case topicList:
		if length == 0 && r.namesList(words[0]) {
			return []language.Mark{{Role: language.Name}, {Role: language.Anchor}}, 1
		}
	}
	return marks, length
}

func (r *reader) namesList(word language.Word) bool {
	return slices.ContainsFunc(r.index.byKind[house.KindTodo], func(at int32) bool { return slices.Contains(r.index.entries[at].stems, word.Stem) })
}

// gistTime adds to the gist's time a date, a stretch of hours, or the "five day" of a forecast.
func (r *reader) gistTime(g *gist, words []language.Word) (occasion, int) {
	const longestForecast = 16
	o := g.when
	if _, from := r.lang.Gist.Take(language.Span, words); from > 0 {
		if _, start := r.clock(words[from:]); start > 0 {
			// "Three to four" has been read as one time already.
			_, to := r.lang.Gist.Take(language.To, words[from+start:])
			_, end := r.clock(words[from+start+to:])
			o.hasClock = true
			return o, from + start + min(to, end) + end
		}
	}
	if period, n := r.lang.Dates.Take(language.Period, words[1:]); n > 0 && words[0].IsNumber && g.topic == topicWeather && !o.timed() {
		if days := int(words[0].Number) * map[plan.Period]int{plan.Day: 1, plan.Week: 7}[plan.Period(period)]; days > 0 && days <= longestForecast {
			return occasion{period: plan.Day, count: days, shift: 1, shifted: true}, 1 + n
		}
	}
	o, n := r.extended(o, words)
	if !o.plain() {
		return g.when, 0
	}
	return o, n
}

// asks reports whether the sentence opens as a question does.
func (g *gist) asks() bool {
	if g.pieces[len(g.pieces)-1].is(language.Ask) {
		// "My reminders are what?"
		return true
	}
	topical := false
	for _, p := range g.pieces {
		switch {
		case p.is(language.Ask), p.is(language.Be) && !topical:
			return true
		case p.is(language.Noun, language.Implied, language.Sky):
			topical = true
		case !p.is(language.When, language.Article, language.In):
			return false
		}
	}
	return false
}

// barred reports whether a cue makes it talk of another sort. One inside an entry's name does not.
func (g *gist) barred() bool {
	from, to := g.strays()
	if !g.follows(from, language.Named) {
		to = from
	}
	return slices.ContainsFunc(slices.Concat(g.pieces[:from], g.pieces[to:]), func(p piece) bool { return p.is(language.Cue) })
}

// bare reports whether the sentence is only the name of what is wanted: "tomorrow's meetings".
func (g *gist) bare() bool {
	return g.has(language.Noun, language.Anchor) && !slices.ContainsFunc(g.pieces, func(p piece) bool {
		return !p.stray() && !p.is(language.Noun, language.Anchor, language.When, language.Article, language.In, language.Loose, language.Hint, language.Be)
	})
}

// strays returns the pieces from the first stray one to the last, as a range that is empty if there is none.
func (g *gist) strays() (from, to int) {
	for i, p := range g.pieces {
		if p.stray() {
			if to == 0 {
				from = i
			}
			to = i + 1
		}
	}
	return from, to
}

func (g *gist) wordsOf(from, to int) []language.Word {
	if from == to {
		return nil
	}
	return g.words[g.pieces[from].from:g.pieces[to-1].to]
}

// follows reports whether a piece comes after one of a role, with at most articles between.
func (g *gist) follows(at int, role language.Role) bool {
	for at--; at >= 0; at-- {
		if p := g.pieces[at]; p.is(role) || !p.is(language.Article) {
			return p.is(role)
		}
	}
	return false
}

// subject returns the stray words, and reports whether they stand where the name of an entry can:
// "a meeting with Jo", "the dentist appointment", "is the dentist on the calendar".
func (g *gist) subject() (words []language.Word, ok bool) {
	const longest = 10
	from, to := g.strays()
	if words = g.wordsOf(from, to); words == nil {
		return nil, true
	}
	before, after := gist{pieces: g.pieces[:from]}, gist{pieces: g.pieces[to:]}
	switch {
	case len(words) > longest:
		return nil, false
	case len(after.pieces) > 0 && after.pieces[0].is(language.Anchor) && g.topic != topicReminders && !g.opensWithPreposition(to):
		// "My work calendar" may be one that is not here.
		return nil, false
	case before.has(language.Noun, language.Anchor):
		return words, g.follows(from, language.Named) || before.has(language.If) && after.has(language.Anchor) && !g.pieces[from-1].is(language.Noun)
	case len(after.pieces) > 0 && after.pieces[0].is(language.Noun) && g.topic != topicList:
		// A noun that is a verb too names no entry: "the heating schedule".
		return words, !after.pieces[0].is(language.Verb)
	}
	return words, before.has(language.If) && after.has(language.Anchor)
}

// opensWithPreposition tells the piece "on my schedule" from "calendar".
func (g *gist) opensWithPreposition(at int) bool {
	return g.topic == topicCalendar && g.pieces[at].to-g.pieces[at].from > 2
}

// namesMany tells "tomorrow's meetings", which asks for them, from "meeting tomorrow", which tells of one.
func (r *reader) namesMany(g *gist) bool {
	return slices.ContainsFunc(g.words, func(w language.Word) bool { return r.lang.Listed("collection", w.Stem) }) ||
		slices.ContainsFunc(g.pieces, func(p piece) bool { return p.is(language.Noun) && g.words[p.to-1].Plural() })
}

// reportOn asks the report for the gist's time, if the topic can be asked about such a time.
func (r *reader) reportOn(g *gist, report plan.Report, back bool) outcome {
	var ok bool
	if report.Span, ok = g.when.span(r.Now, back); !ok || report.Span.Period == plan.Billing && g.topic != topicEnergy {
		return outcome{}
	}
	return done(plan.Step{Report: &report, Words: r.said(g.words)})
}
