package parse

import (
	"slices"
	"strings"
	"time"

	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func remembers(m plan.Memory) outcome { return done(plan.Step{Memory: &m}) }

// slot returns the first words that a pattern's slot can take.
func (r *reader) slot(key, name string, words []language.Word) (taken []language.Word) {
	r.lang.Match(key, words, func(slots language.Slots) bool {
		taken = slots[name]
		return true
	})
	return taken
}

// free quotes free text with any sign that is part of it: "£15", "hunter2!".
func (r *reader) free(words []language.Word) string {
	start, end := words[0].Start, words[len(words)-1].End
	for start > 0 && !slices.Contains([]byte(" ,:;"), r.Text[start-1]) && r.Text[start-1] != '\n' {
		start--
	}
	for end < len(r.Text) && !slices.Contains([]byte(" ,.;?\n"), r.Text[end]) && (r.Text[end] != '!' || words[len(words)-1].IsNumber) {
		end++
	}
	return r.Text[start:end]
}

// memory reads a request that plainly teaches, corrects, surveys or forgets. It comes before the other
// grammars, since a fact may have any words in it.
func (r *reader) memory(words []language.Word) (out outcome) {
	core := r.trim(words)
	// A courtesy's last word may be the request's first, and a fact may end in one: "the key is for me".
	from := slices.IndexFunc(words, func(w language.Word) bool { return w == core[0] })
	if from+len(core) < len(words) && !r.lang.Listed("fact.courtesy", words[from+len(core)].Text) {
		core = words[from:]
	}
	answer := r.Memory.Answer
	switch {
	case len(answer.IDs) > 0 && (r.lang.Is("forget.last", words) || r.lang.Is("forget.last", core)):
		return closed(remembers(plan.Memory{Op: plan.Forget, About: answer}))
	case len(r.Memory.Named.IDs) > 0 && r.lang.Is("forget.last", core):
		return closed(remembers(plan.Memory{Op: plan.Forget, About: r.Memory.Named}))
	case r.lang.Is("forget.all", core):
		return remembers(plan.Memory{Op: plan.Forget})
	case r.lang.Is("survey.all", core):
		return remembers(plan.Memory{Op: plan.Survey})
	case r.lang.Is("export", core):
		return closed(remembers(plan.Memory{Op: plan.Export}))
	case r.lang.Is("teach.empty", core):
		return outcome{Plan: plan.Plan{Ask: &plan.Ask{For: plan.MissingFact, Memory: &plan.Memory{Op: plan.Teach}}}, grade: settled}
	case r.lang.Is("dispute", core) && (answer.Question != "" || r.Memory.Words != "" || r.Memory.Missed != ""):
		return remembers(plan.Memory{Op: map[bool]plan.MemoryOp{false: plan.Dispute, true: plan.Insist}[answer.Reading], About: answer})
	}
	if topic := r.slot("survey", "text", core); topic != nil {
		return remembers(plan.Memory{Op: plan.Survey, Text: r.said(topic)})
	}
	if topic := r.slot("forget", "text", core); topic != nil && !r.lang.Is("forget.last", core) && r.timer(core).grade == unread && r.changeReminder(words, core).grade == unread {
		return remembers(plan.Memory{Op: plan.Forget, Text: r.said(topic)})
	}
	_ = out.improve(r.teaching(core)) || len(core) < len(words) && out.improve(r.teaching(words)) || out.improve(r.correcting(core)) || out.improve(r.recalledAgain(words))
	return out
}

// lastly reads what would be about memory only if it is about nothing else.
func (r *reader) lastly(words []language.Word) outcome {
	core := r.trim(words)
	if topic := r.slot("forget.loosely", "text", core); topic != nil && !r.lang.Is("forget.last", core) {
		return remembers(plan.Memory{Op: plan.Forget, Text: r.said(topic)})
	}
	if errand := r.slot("teach.stated", "text", words); errand != nil {
		if reminder := r.errand(errand); reminder.grade == settled {
			return reminder
		}
	}
	if noted := r.noting(words); noted.grade == settled {
		return noted
	}
	answer := r.Memory.Answer
	if answer.Question == "" && len(answer.IDs) == 0 || r.lang.Is("question", core) {
		return outcome{}
	}
	words = r.opened(words)
	text := r.slot("correct.weakly", "text", words)
	said := fact.English().Read(r.free(text), "")
	denies := text[0] != words[0]
	switch asked := fact.English().Ask(answer.Question, ""); {
	case !answer.Reading && !asked.AnsweredBy(said) && asked.Touches(said) && (said.Subject != "" || r.lang.Is("teach.told", text)) && (!denies || !said.Pointing && !answer.Taught):
		// It is only offered, so it need not be sure to be the answer.
		return r.taught(plan.Memory{Op: plan.Teach, Unasked: true}, text)
	case said.Subject == "", answer.Reading && !denies:
	case denies && (said.Pointing || answer.Reading && r.readable(said) || answer.Taught):
		return r.corrected(text)
	case asked.AnsweredBy(said) && denies:
		return r.corrected(text)
	case asked.AnsweredBy(said):
		return r.taught(plan.Memory{Op: plan.Teach, Unasked: true}, text)
	}
	return r.answering(text, denies)
}

// openings lists the words as they are, and then with less and less of what leads up to them: "oh, and by the way".
func (r *reader) openings(words []language.Word) (all [][]language.Word) {
	for ; words != nil; words = r.slot("opening", "text", words) {
		all = append(all, words)
	}
	return all
}

func (r *reader) opened(words []language.Word) []language.Word {
	all := r.openings(words)
	return all[len(all)-1]
}

// cued is the text that comes with a cue to keep it. Of the ways to read the cue, the longest wins.
func (r *reader) cued(key string, words []language.Word) (text []language.Word) {
	var leads bool
	for _, words := range r.openings(words) {
		r.lang.Match(key, words, func(slots language.Slots) bool {
			// Only the same cue may grow: in "remember that Sam does not forget", the last words are the fact's.
			if other := slots["text"]; text == nil || len(other) < len(text) && (other[0] == words[0]) == leads {
				text, leads = other, other[0] == words[0]
			}
			return false
		})
	}
	return text
}

// noting offers whatever follows a cue, though it cannot be taken apart, and a sentence that comes with a hint of one.
func (r *reader) noting(words []language.Word) outcome {
	const fewestWords = 3
	text := r.cued("teach.stated", words)
	if text == nil {
		text = r.cued("teach.stated", r.trim(words))
	}
	if text == nil || r.lang.Is("teach.doubtful", r.opened(r.trim(words))) {
		if text = r.cued("teach.hinted", words); text == nil || fact.English().Read(r.free(text), "").Subject == "" {
			return outcome{}
		}
	}
	if len(text) < fewestWords || text[0].Text == "to" || r.lang.Listed("fact.pointing", text[0].Text) || r.lang.Is("question", text) ||
		text[0] == words[0] && !text[len(text)-1].Pause || strings.HasSuffix(r.Text, "?") && r.lang.Is("teach.reminiscing", r.opened(words)) {
		return outcome{}
	}
	return r.taught(plan.Memory{Op: plan.Teach, Unasked: true}, text)
}

// answering offers what is said next as the answer to a question that Nova had none for: "it's in the
// porch", or a sentence with all that the question mentions.
func (r *reader) answering(text []language.Word, denies bool) outcome {
	if r.lang.Is("teach.fragment", text) && fact.English().Read(r.free(text), "").Subject == "" {
		r, text = r.reading(r.lang.Say("word.fragment", r.free(text)))
	}
	answer := r.Memory.Answer
	asked, said := fact.English().Ask(answer.Question, ""), fact.English().Read(r.free(text), "")
	if r.lang.Is("teach.answer", text) {
		if !answer.Unknown || !asked.SettledBy(said) {
			return outcome{}
		}
		out := r.corrected(text)
		out.Steps[0].Memory.Unasked = true
		return out
	}
	likely := asked.Extends(said) || denies && answer.Unknown && !said.Personal
	if said.Subject == "" {
		// With no verb that a fact has, "I'll ring Jo" is talk.
		likely = asked.Extends(said) && !said.Personal && (answer.Unknown || len(answer.IDs) > 0)
	}
	if !likely || said.Pointing || r.readable(said) {
		return outcome{}
	}
	return r.taught(plan.Memory{Op: plan.Teach, Unasked: true}, text)
}

func (r *reader) teaching(core []language.Word) outcome {
	for _, form := range []struct {
		key    string
		memory plan.Memory
	}{{"teach.private", plan.Memory{Personal: true}}, {"teach.shared", plan.Memory{Shared: true}}, {"teach", plan.Memory{}}, {"teach.stated", plan.Memory{}}} {
		text := r.cued(form.key, core)
		if text == nil {
			continue
		}
		if reminder := r.errand(text); reminder.doable() {
			return reminder
		}
		if form.key == "teach.stated" && !r.isFact(text, core) {
			continue
		}
		form.memory.Op = plan.Teach
		return r.taught(form.memory, text)
	}
	return outcome{}
}

// isFact reports whether words with no "that" before them are a fact, and the whole is no other request.
func (r *reader) isFact(text, whole []language.Word) bool {
	stated := fact.English().Read(r.free(text), "").Subject != "" || r.lang.Is("teach.told", text)
	if !stated || text[0].Text == "to" || r.lang.Is("question", text) {
		return false
	}
	other := r.sentence(whole)
	return !other.doable() || !slices.ContainsFunc(other.Steps, plan.Step.Changes)
}

// errand reads "I need to ring the vet at five" as the reminder that it is.
func (r *reader) errand(words []language.Word) outcome {
	text := r.slot("teach.errand", "text", words)
	if text == nil {
		return outcome{}
	}
	other, otherWords := r.reading(r.lang.Say("word.remind", r.said(text)))
	return other.newReminder(otherWords, otherWords)
}

func (r *reader) taught(m plan.Memory, text []language.Word) outcome {
	m.Text = r.free(text)
	if said := fact.English().Read(m.Text, ""); r.readable(said) || m.About.Reading && (said.Pointing || said.Subject == "") {
		return remembers(plan.Memory{Op: plan.Insist, About: m.About})
	}
	if m.About.Reading {
		m.About = plan.Answer{}
	}
	return remembers(m)
}

func (r *reader) correcting(core []language.Word) outcome {
	text := r.slot("correct", "text", core)
	if text == nil {
		return outcome{}
	}
	if command := r.sentence(text); command.doable() && command.explicit && slices.ContainsFunc(command.Steps, plan.Step.Changes) {
		return command
	}
	if said := fact.English().Read(r.free(text), ""); (said.Subject == "" || said.Pointing) && r.Memory.Answer.Question == "" && len(r.Memory.Answer.IDs) == 0 {
		return outcome{}
	}
	return r.corrected(text)
}

func (r *reader) corrected(text []language.Word) outcome {
	out := r.taught(plan.Memory{Op: plan.Teach, Corrects: true, About: r.Memory.Answer}, text)
	m := out.Steps[0].Memory
	asked, askedWords := r.reading(m.About.Question)
	if said := fact.English().Read(m.Text, ""); m.Op == plan.Teach && said.Pointing && len(m.About.IDs) == 0 && len(askedWords) > 0 {
		if subject := asked.slot("question.subject", "text", asked.trim(askedWords)); subject != nil {
			verb := askedWords[slices.Index(askedWords, subject[0])-1]
			m.Text = asked.said(subject) + " " + verb.Text + " " + said.Object
		}
	}
	return out
}

// readable reports whether a fact is one that Nova reads from the house or works out.
func (r *reader) readable(said fact.Fact) bool {
	if said.Subject == "" || said.Pointing || said.Predicate != fact.Is && said.Predicate != fact.Note {
		return false
	}
	forms := []string{"word.whether"}
	if object := r.lang.Words(said.Object); len(object) > 0 && object[0].IsNumber {
		forms = append(forms, "word.what")
	}
	return slices.ContainsFunc(forms, func(form string) bool {
		other, words := r.reading(r.lang.Say(form, said.Subject, said.Object))
		other.Memory = Memory{}
		out := other.simple(words)
		return out.doable() && len(out.Steps) == 1 && out.Steps[0].Reads()
	})
}

// factAnswer reads the words as the fact that Nova asked for, unless they are a request of their own.
func (r *reader) factAnswer(words []language.Word) outcome {
	if alone := r.sentence(words); alone.doable() && alone.explicit && !r.readable(fact.English().Read(r.free(words), "")) || r.lang.Is("question", r.trim(words)) {
		return outcome{}
	}
	if out := r.memory(words); out.grade == settled {
		return out
	}
	if r.Memory.Ask.Memory.Corrects {
		return r.corrected(words)
	}
	return r.taught(*r.Memory.Ask.Memory, words)
}

// recalledAgain reads "what was it in March?" as the last answer, for another time.
func (r *reader) recalledAgain(words []language.Word) outcome {
	if len(r.Memory.Answer.IDs) == 0 {
		return outcome{}
	}
	m := plan.Memory{Op: plan.Recall, About: r.Memory.Answer}
	if rest := r.dated(&m, words); !m.Past() || !r.lang.Is("past.again", rest) {
		return outcome{}
	}
	return closed(remembers(m))
}

// dated takes the past time out of a question, and returns the rest of it.
func (r *reader) dated(m *plan.Memory, words []language.Word) (rest []language.Word) {
	rest = words
	_ = r.lang.Match("past.when", words, func(slots language.Slots) (ok bool) {
		if m.From, m.Until, ok = r.bygone(slots["when"]); ok {
			rest = slots["text"]
		}
		return ok
	}) || r.lang.Match("past.former", words, func(slots language.Slots) bool {
		m.Former, rest = true, slices.Concat(slots["text"], slots["rest"])
		return true
	})
	return rest
}

// bygone reads a time that has begun: "March", "March 2026", "2025", "last week".
func (r *reader) bygone(words []language.Word) (from, until time.Time, ok bool) {
	const earliestYear = 1900
	year, month, months := r.Now.Year(), time.January, 12
	if last := words[len(words)-1]; last.IsNumber && last.Number >= earliestYear && last.Number <= float64(year) {
		year, words, ok = int(last.Number), words[:len(words)-1], true
	}
	if name, length := r.lang.Dates.Take(language.Month, words[max(len(words)-1, 0):]); length > 0 && (len(words) == 1 || len(words) == 2 && words[0].Text == "last") {
		if month, months = time.Month(numberOf(name)), 1; !ok && (month > r.Now.Month() || month == r.Now.Month() && len(words) == 2) {
			year--
		}
	} else if len(words) > 0 {
		o, timed := r.occasionOf(occasion{}, words)
		if ok || !timed {
			return from, until, false
		}
		if span, known := o.span(r.Now, true); known && span.From.Before(r.Now) {
			return span.From, span.Until, true
		}
		return from, until, false
	}
	from = time.Date(year, month, 1, 0, 0, 0, 0, r.Now.Location())
	return from, from.AddDate(0, months, 0), true
}

// Asks reports whether a text has the form of a question, whatever it is about.
func (p *Parser) Asks(text string) bool {
	r, words := reader{lang: p.lang}, p.lang.Words(text)
	return p.lang.Is("question", r.trim(words)) || len(words) > 1 && text[len(text)-1] == '?' && len(r.trim(words)) == len(words)
}

// Past reads a question about what was true at another time. It returns nil for any other.
func (p *Parser) Past(text string, now time.Time) *plan.Memory {
	r, words := reader{Input: Input{Text: text, Now: now}, lang: p.lang}, p.lang.Words(text)
	if len(words) > maxWords || !p.lang.Is("past.tense", words) {
		return nil
	}
	m := &plan.Memory{Op: plan.Recall}
	for _, word := range r.dated(m, words) {
		m.Text += word.Text + " "
	}
	if !m.Past() {
		return nil
	}
	return m
}

// Statement is a text without its courtesies.
func (p *Parser) Statement(text string) string {
	r, words := reader{Input: Input{Text: text}, lang: p.lang}, p.lang.Words(text)
	if len(words) == 0 || len(words) > maxWords {
		return ""
	}
	return r.free(r.slot("statement", "text", words))
}
