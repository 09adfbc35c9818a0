// Package parse is the deterministic tier of understanding. It gives each word of a sentence its
// possible senses, from the language and from the house's names, and tries the readings in order of
// likelihood until one accounts for every word. A word left over means that nothing is done.
package parse

import (
	"slices"
	"sync"
	"time"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const (
	// maxWords and maxReadings bound the work that one utterance can cause.
	maxWords    = 80
	maxReadings = 300
)

// Parser is safe for concurrent use.
type Parser struct {
	lang *language.Language

	mu    sync.Mutex
	index *index
}

// New returns a parser for a language.
func New(lang *language.Language) *Parser { return &Parser{lang: lang} }

// Input is an utterance and all that it is understood against.
type Input struct {
	Text  string
	House *house.House
	// Zone is the id of the room spoken in, if known.
	Zone string
	// Now is in the household's time zone.
	Now time.Time
	// Heard says that a recogniser wrote the text, and may have mistaken one word for another.
	Heard  bool
	Memory Memory
	// People are what the household's people are called.
	People []string
	// Names are those that people have taught, and Person is whose own apply beside the household's.
	Names  Names
	Person string
}

// Memory is what the conversation so far lets the speaker leave out.
type Memory struct {
	// Words is the last request, and Devices and Zone what it was about.
	Words   string
	Devices []string
	Zone    string
	// Timer is the timer that it was about.
	Timer *plan.Which
	// Alarm is the id of the alarm that it set.
	Alarm string
	// Reminder is the id of the reminder that it made.
	Reminder string
	// Report is what it asked.
	Report *plan.Report
	// Answer is what Nova answered or was taught, and Named the name that it learned.
	Answer, Named plan.Answer
	// Missed is the last request, if the parser could not tell what it was for. Guessed says that the
	// language model then changed something.
	Missed  string
	Guessed bool
	// Ask is the question that Nova has open.
	Ask *plan.Ask
	// Elsewhere says that it was made in another room, so that only "it" refers to it.
	Elsewhere bool
	// Age is the time since the last request.
	Age time.Duration
}

// Completeness says how likely it is that the speaker has finished.
type Completeness int

// The degrees of completeness.
const (
	// Open is a sentence that could be over, and could go on: "turn off the lights".
	Open Completeness = iota
	// Closed is a question, or a command with its target named.
	Closed
	// Unfinished breaks off: "set the lamp to".
	Unfinished
	// Thin can be carried out, but only by guessing what usually comes next: "open the study", "a timer for five".
	Thin
)

// Result is the parser's account of an utterance.
type Result struct {
	Plan plan.Plan
	// Accounted says that every word was. Otherwise Plan is empty or a guess at what is wrong.
	Accounted    bool
	Completeness Completeness
}

// Parse has no side effects.
func (p *Parser) Parse(in Input) Result {
	budget := maxReadings
	r := reader{Input: in, lang: p.lang, index: p.indexOf(in.House), budget: &budget}
	reserveStack(len(in.Text))
	words := p.lang.Words(in.Text)
	r.senses = &senses{of: words, options: make([][]option, len(words))}
	out := r.utterance(words)
	if lost := out.grade < settled || out.Ask != nil && out.Ask.For == plan.MissingDevice; len(words) <= maxWords {
		if named := r.nicknamed(words, lost); named.grade == settled {
			out = named
		}
	}
	out.Tier = plan.TierParser
	if len(out.Steps) > plan.MaxSteps {
		out.Plan = plan.Plan{Tier: plan.TierParser, Problem: &plan.Problem{Kind: plan.TooMany}}
	}
	if out.grade == unread {
		out.Plan = plan.Plan{Rather: out.Rather}
	}
	return Result{Plan: out.Plan, Accounted: out.grade > guessed, Completeness: r.completeness(words, out)}
}

// reserveStack has the stack grow once, while it is shallow. Each turn runs on a new goroutine, and
// doubling its stack again and again under the parser took a sixth of the time.
//
//go:noinline
func reserveStack(length int) byte {
	if length >= 0 {
		return 0
	}
	var room [24 << 10]byte
	room[-length] = 1
	return room[-length/2]
}

// Prepare indexes the house now, if its layout is new.
func (p *Parser) Prepare(h *house.House) { p.indexOf(h) }

func (p *Parser) indexOf(h *house.House) *index {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.index == nil || p.index.layout != h.Layout {
		p.index = newIndex(p.lang, h)
	}
	return p.index
}

// grade orders the outcomes of rival readings.
type grade int

const (
	unread grade = iota
	// guessed has words that mean nothing here, where a device's name should be.
	guessed
	// stuck is understood, but cannot be done or lacks a value. Another reading may do better.
	stuck
	settled
)

type outcome struct {
	plan.Plan
	grade grade
	// closed says that more words would hardly change the meaning.
	closed bool
	// thin says that the thing to act on was left unsaid.
	thin bool
	// explicit says that the sentence names both what to do and to what.
	explicit bool
	// verbless marks a command such as "lamp on", which one lost word would make a question.
	verbless bool
}

func done(step plan.Step) outcome {
	return outcome{Plan: plan.Plan{Steps: []plan.Step{step}}, grade: settled, explicit: true}
}

func cannot(kind plan.Obstacle, subject, detail string) outcome {
	return outcome{Plan: plan.Plan{Problem: &plan.Problem{Kind: kind, Subject: subject, Detail: detail}}, grade: stuck}
}

// improve keeps the better of two outcomes, or the earlier of equals, and reports whether it is settled.
func (o *outcome) improve(other outcome) bool {
	if other.grade > o.grade || o.grade == unread && other.Rather != nil {
		*o = other
	}
	return o.grade == settled
}

// doable reports whether the outcome is something to carry out, as opposed to a question back.
func (o *outcome) doable() bool { return o.grade == settled && o.Ask == nil && !o.unmutes() }

// verbatim reports whether the words make sense as they stand, though nothing can be done yet. No slip
// is then looked for, which would make "remind me of this" into "remind me off".
func (o *outcome) verbatim() bool {
	return o.Ask != nil && (o.Ask.Quoted != "" || o.Ask.For == plan.MissingSubject) ||
		o.Problem != nil && slices.Contains([]plan.Obstacle{plan.WholeList, plan.Elsewhere, plan.ReadOnly}, o.Problem.Kind)
}

// outright returns the steps for a longer sentence, which has no room for second thoughts.
func (o *outcome) outright() []plan.Step {
	if o.Rather != nil && o.Rather.Report != nil {
		return []plan.Step{*o.Rather}
	}
	return o.Steps
}

// reader reads one text.
type reader struct {
	Input
	lang   *language.Language
	index  *index
	budget *int
	senses *senses
}

// reading returns a reader of another text in the same conversation, and that text's words.
func (r *reader) reading(text string) (*reader, []language.Word) {
	other := *r
	other.Text = text
	return &other, r.lang.Words(text)
}

func (r *reader) said(words []language.Word) string {
	if len(words) == 0 {
		return ""
	}
	return r.Text[words[0].Start:words[len(words)-1].End]
}

// ask makes a question whose answer belongs at a byte of the text.
func (r *reader) askFor(missing plan.Missing, at int) outcome {
	return outcome{Plan: plan.Plan{Ask: &plan.Ask{For: missing, Before: r.Text[:at], After: r.Text[at:]}}, grade: settled}
}

func (r *reader) utterance(words []language.Word) (best outcome) {
	if len(words) == 0 {
		return best
	}
	if len(words) > maxWords {
		_ = best.improve(r.message(r.trim(words))) || best.improve(r.reach(words))
		return best
	}
	if named := r.naming(words, r.trim(words)); named.grade == settled {
		return named
	}
	if r.Memory.Ask != nil {
		if answered := r.answer(words); answered.grade > unread {
			return answered
		}
	}
	if best.improve(r.phrase(words)) || best.improve(r.reach(words)) || best.improve(r.memory(words)) || best.improve(r.followUp(words)) || best.improve(r.sentence(words)) || best.improve(r.introduction(words)) {
		return best
	}
	// The sentence as a whole may have used up the budget.
	*r.budget = max(*r.budget, maxReadings/3)
	_ = best.improve(r.selfCorrected(words)) || best.improve(r.remarked(words)) || !best.verbatim() && best.improve(r.misheard(words, best.grade))
	if best.grade < stuck && best.Rather == nil {
		best.improve(r.lastly(words))
	}
	return best
}

func (r *reader) sentence(words []language.Word) (best outcome) {
	_ = best.improve(r.message(r.trim(words))) || best.improve(r.simple(words)) || best.improve(r.compound(words)) ||
		best.improve(r.music(r.trim(words)))
	return best
}

// simple reads a sentence that one grammar covers. Devices come before set phrases, so that a
// script called "Good night" is run.
func (r *reader) simple(words []language.Word) (best outcome) {
	core := r.trim(words)
	if best.improve(r.undo(words, core)) || best.improve(r.mute(core)) || best.improve(r.alert(core)) || best.improve(r.enquiry(core)) || best.improve(r.routine(core, "")) || best.improve(r.climate(core)) || best.improve(r.preset(core)) ||
		best.improve(r.changeReminder(words, core)) || best.improve(r.report(words, core)) || best.improve(r.newReminder(words, core)) {
		return best
	}
	gists := r.gists(core)
	if best.improve(r.keptQuestion(gists)) {
		return best
	}
	if best.grade == stuck {
		// The words of a reminder that lacks its time are no command, but may be for a list.
		best.improve(r.list(words, core))
		return best
	}
	// An item may have a timer's word in it: "add egg timer to the list".
	listed := slices.ContainsFunc(core, func(w language.Word) bool { return r.lang.Listed("list.word", w.Stem) })
	_ = listed && best.improve(r.list(words, core)) || best.improve(r.timer(core)) || !listed && best.improve(r.list(words, core)) ||
		best.improve(r.devices(words)) || best.improve(r.social(words, core)) ||
		best.improve(r.routine(core, ".loose")) || best.improve(r.houseQuestion(gists)) || best.grade < stuck && best.improve(r.looseReport(core))
	if best.doable() && len(best.Steps) == 1 && best.Steps[0].Query != nil && best.Steps[0].Query.Days > 0 {
		// A device knows only the present weather.
		if forecast := r.houseQuestion(gists); forecast.doable() {
			return forecast
		}
	}
	return r.orReminder(best, core)
}

// compound reads requests of different grammars that are joined: "set a timer and dim the lamp".
func (r *reader) compound(words []language.Word) outcome {
	for i := 2; i < len(words)-1 && *r.budget > 0; i++ {
		_, length := r.lang.Devices.Take(language.And, words[i:])
		if length == 0 && !words[i-1].Pause || i+length == len(words) {
			continue
		}
		*r.budget--
		first := r.simple(words[:i])
		if first.grade < settled && length > 0 {
			first = r.music(r.trim(words[:i]))
		}
		if !first.doable() || !first.explicit {
			continue
		}
		if rest := r.sentence(words[i+length:]); rest.doable() && rest.explicit && !rest.Undo {
			rest.Steps, rest.Undo, rest.Rather = append(first.outright(), rest.outright()...), first.Undo, nil
			return rest
		}
	}
	return outcome{}
}

// trim drops courtesies from both ends.
func (r *reader) trim(words []language.Word) []language.Word {
	for len(words) > 0 {
		mark, length := r.lang.Devices.First(words)
		switch mark.Role {
		case language.Please, language.Want, language.Ensure, language.Filler, language.Chatter, language.And:
			if length < len(words) {
				words = words[length:]
				continue
			}
		}
		break
	}
	for start := max(1, len(words)-5); start < len(words); start++ {
		mark, length := r.lang.Devices.First(words[start:])
		if start+length == len(words) && (mark.Role == language.Please || mark.Role == language.Also) {
			return r.trim(words[:start])
		}
	}
	return words
}

func (r *reader) completeness(words []language.Word, out outcome) Completeness {
	if len(words) == 0 {
		return Unfinished
	}
	last := words[len(words)-1]
	lacksUnit := last.IsNumber && len(out.Steps) > 0 && out.Steps[len(out.Steps)-1].Timer != nil
	switch {
	case out.doable() && (out.thin || lacksUnit) && !r.lang.Listed("dangling", last.Text):
		return Thin
	case out.doable() && out.closed && !last.IsNumber && !r.lang.Listed("dangling", last.Text):
		return Closed
	case out.doable() && len(out.Steps) > 0 && (out.Steps[0].Query != nil || out.Steps[0].Social != ""):
		return Open
	case r.lang.Listed("dangling", last.Text):
		return Unfinished
	case out.Ask != nil && len(out.Ask.Devices)+len(out.Ask.Zones)+len(out.Ask.Offer) == 0:
		return Unfinished
	}
	return Open
}
