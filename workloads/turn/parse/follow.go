package parse

import (
	"slices"
	"time"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// afterthought is how soon "in the study" must come to count as the end of the last sentence.
const afterthought = 8 * time.Second

// answer reads the words as the answer to Nova's open question, unless they are a request of their own.
func (r *reader) answer(words []language.Word) outcome {
	ask, core := r.Memory.Ask, r.trim(words)
	if social := r.social(words, core); social.doable() && (social.Steps[0].Social == plan.Dismiss || social.Steps[0].Social == plan.Hush) {
		return social
	}
	if ask.For == plan.MissingSpeech {
		return r.sample(words)
	}
	if ask.For == plan.MissingFact {
		return r.factAnswer(words)
	}
	if ask.For == plan.MissingConsent {
		if r.lang.Is("consent", words) {
			steps := slices.Clone(ask.Offer)
			for i := range steps {
				if steps[i].AtClock {
					steps[i].After = max(steps[i].After-r.Memory.Age, time.Second)
				}
			}
			return outcome{Plan: plan.Plan{Steps: steps}, grade: settled, closed: true}
		}
		return outcome{}
	}
	if at := r.ordinal(core); at >= 0 && at < len(ask.Timers) {
		return done(plan.Step{Timer: &ask.Timers[at]})
	}
	if at := r.ordinal(core); at >= 0 && at < len(ask.Alarms) {
		return done(plan.Step{Alarm: &ask.Alarms[at]})
	}
	if ask.For == plan.MissingReminder {
		return r.chosenReminder(core)
	}
	if ask.Before == "" {
		return outcome{}
	}
	text := r.said(core)
	if ask.For != plan.MissingMessage && ask.For != plan.MissingSubject {
		if alone := r.sentence(words); alone.doable() && alone.explicit && len(alone.Steps) > 0 && !r.choosesOffered(alone) {
			return alone
		}
		text = r.chosen(core)
	}
	if before := r.lang.Words(ask.Before); ask.For == plan.MissingColor && len(before) > 0 && !r.lang.Listed("dangling", before[len(before)-1].Text) {
		text = r.lang.Say("word.to") + " " + text
	}
	whole, wholeWords := r.reading(ask.Before + " " + text + " " + ask.After)
	out := whole.sentence(wholeWords)
	if out.grade < settled {
		out.improve(whole.misheard(wholeWords, out.grade))
	}
	if out.grade < stuck {
		return outcome{}
	}
	return out
}

// choosesOffered reports whether the outcome only names one of the devices offered, as a scene's
// bare name does.
func (r *reader) choosesOffered(out outcome) bool {
	actions := out.Steps[0].Actions
	return len(actions) == 1 && actions[0].Value == nil && slices.Contains(r.Memory.Ask.Devices, actions[0].Device)
}

// bare strips "the … one" and "I mean" from an answer.
func (r *reader) bare(words []language.Word) []language.Word {
	r.lang.Match("answer", words, func(slots language.Slots) bool {
		words = slots["text"]
		return true
	})
	return words
}

// ordinal returns 1 for "the second one", and -1 for an answer of another sort.
func (r *reader) ordinal(words []language.Word) int {
	words = r.bare(words)
	if _, article := r.lang.Devices.Take(language.Article, words); article < len(words) {
		words = words[article:]
	}
	if len(words) > 1 {
		return -1
	}
	return slices.Index(r.lang.List("ordinals"), words[0].Text)
}

// chosen spells out "the second one" as what Nova offered second.
func (r *reader) chosen(words []language.Word) string {
	ask := r.Memory.Ask
	switch at := r.ordinal(words); {
	case at < 0:
	case at < len(ask.Zones):
		return r.House.Zone(ask.Zones[at]).GetName()
	case at < len(ask.Devices):
		return r.House.Device(ask.Devices[at]).GetName()
	}
	return r.said(r.bare(words))
}

// followUp reads a phrase that leans on the last request: "no, the bedroom", "and the hall", "more".
func (r *reader) followUp(words []language.Word) (out outcome) {
	if r.Memory.Alarm != "" {
		return r.reclocked(words)
	}
	if r.Memory.Reminder != "" {
		return r.reminded(words)
	}
	if r.Memory.Report != nil {
		return r.reportedAgain(words)
	}
	if r.Memory.Words == "" {
		return out
	}
	last, lastWords := r.reading(r.Memory.Words)
	if r.lang.Is("again", r.trim(words)) {
		return last.devices(lastWords)
	}
	if r.Memory.Timer != nil {
		return r.retimed(words, last.timer(last.trim(lastWords)))
	}
	r.eachReading(words, func(_ []*term, frames []*frame) bool {
		if len(frames) != 1 || !frames[0].onlyTargets() {
			return false
		}
		f := frames[0]
		late := r.Memory.Age < afterthought && !r.Memory.Elsewhere && !f.also && f.ask == "" && !f.verb && !f.targets[0].described() &&
			slices.ContainsFunc(f.targets[0].terms, func(t term) bool { return t.located })
		if !f.corrects && !f.also && !late {
			return false
		}
		out.improve(last.redirected(lastWords, r, f))
		if out.doable() {
			out.Undo = (f.corrects || late) && out.Steps[0].Query == nil
		}
		return out.grade == settled
	})
	return out
}

// retimed reads "no, ten minutes" as the length of the timer that was just started.
func (r *reader) retimed(words []language.Word, started outcome) outcome {
	lead := r.correctionLength(words)
	length, n := r.duration(words[lead:])
	if lead == 0 || n == 0 || lead+n < len(words) || !started.doable() || started.Steps[0].Timer == nil {
		return outcome{}
	}
	timer := started.Steps[0].Timer
	if timer.Length = length; timer.Op == plan.OpChange {
		timer.Which = *r.Memory.Timer
	} else {
		started.Undo = true
	}
	return started
}

// correctionLength counts the words that announce a correction: "no, actually, make it".
func (r *reader) correctionLength(words []language.Word) (length int) {
	for {
		_, n := r.lang.Devices.Take(language.Correction, words[length:])
		if n == 0 {
			return length
		}
		length += n
	}
}

// redirected reads the last request again, with the targets of a phrase that another reader read.
func (r *reader) redirected(words []language.Word, other *reader, phrase *frame) (out outcome) {
	var sort []term
	if len(r.Memory.Devices) > 0 {
		if noun := nounOfKind[r.House.Device(r.Memory.Devices[0]).GetKind()]; noun != "" {
			sort = []term{{Mark: language.Mark{Role: language.Noun, Value: noun}}}
		}
	}
	r.eachReading(words, func(_ []*term, frames []*frame) bool {
		if len(frames) == 0 {
			return false
		}
		last := frames[len(frames)-1]
		old := last.targets[0]
		// What the phrase leaves out stays as it was, as far as such a device exists.
		kept := [][]term{old.only(false), sort}
		if first := &phrase.targets[0]; first.has(language.Noun) {
			kept = [][]term{old.only(true), nil}
		} else if first.described() {
			kept = [][]term{slices.Concat(old.only(true), sort), sort, nil}
		}
		for _, terms := range kept {
			f := *last
			f.verb, f.words, f.except, f.targets = f.ask == "" || f.verb, phrase.words, nil, slices.Clone(phrase.targets)
			for i := range f.targets {
				t := &f.targets[i]
				t.terms, t.indefinite = slices.Concat(borrow(terms, t), t.terms), old.indefinite
			}
			if attempt := other.resolve([]*frame{&f}); attempt.doable() && len(attempt.Steps) == 1 {
				attempt.Steps[0].Words = r.Memory.Words
				out = attempt
				return true
			} else if attempt.Ask != nil {
				// The request that an answer would complete was never said in one piece.
				attempt.Ask.Before, attempt.Ask.After = "", ""
				out = attempt
				return true
			}
		}
		return false
	})
	if out.grade == unread && len(r.Memory.Devices) > 0 {
		return other.noSuch(&phrase.targets[0], nounOfKind[r.House.Device(r.Memory.Devices[0]).GetKind()])
	}
	return out
}

// borrow returns the old terms that a new target may take: no place, if it has one of its own. Their
// words lie in another text, so they cannot be quoted.
func borrow(terms []term, t *target) []term {
	terms = slices.Clone(terms)
	for i := range terms {
		terms[i].words = slices.Clone(terms[i].words)
		for j := range terms[i].words {
			terms[i].words[j].Start, terms[i].words[j].End = 0, 0
		}
	}
	return slices.DeleteFunc(terms, func(old term) bool { return old.Role == language.Place && t.placed() })
}

// selfCorrected reads "turn on the hall, no, the landing light".
func (r *reader) selfCorrected(words []language.Word) outcome {
	for i := len(words) - 2; i >= 2; i-- {
		_, length := r.lang.Devices.Take(language.Correction, words[i:])
		if length == 0 || i+length == len(words) {
			continue
		}
		if out := r.renumbered(words[:i], words[i+length:]); out.doable() {
			return out
		}
		first := r.devices(words[:i])
		if first.grade < stuck || first.Withheld != "" || len(first.Steps) > 1 {
			continue
		}
		second := *r
		second.Memory = Memory{Words: r.said(words[:i])}
		if first.doable() {
			second.Memory.Devices = first.Steps[0].Devices()
		}
		out := second.followUp(words[i:])
		if out.improve(second.devices(words[i:])) {
			out.Undo = false
			return out
		}
	}
	return outcome{}
}

// renumbered reads "a timer for five, no, ten minutes" with the second number in place of the first.
func (r *reader) renumbered(before, after []language.Word) outcome {
	// The first number may have had its unit already.
	for at := len(before) - 1; at >= max(1, len(before)-2) && after[0].IsNumber; at-- {
		if before[at].IsNumber {
			unit := ""
			if len(after) == 1 {
				unit = r.said(before[at+1:])
			}
			mended, words := r.reading(r.said(before[:at]) + " " + r.said(after) + " " + unit)
			return mended.simple(words)
		}
	}
	return outcome{}
}
