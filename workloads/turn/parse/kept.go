package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// keptQuestion reads a question about reminders, a list or the calendar. It comes before the grammars
// that would take "read what I added to the list" for a change.
func (r *reader) keptQuestion(gists []gist) (out outcome) {
	for i := range gists {
		g := &gists[i]
		subject, ok := g.subject()
		if !ok || g.barred() || !g.asks() && (!g.bare() || subject != nil || !r.namesMany(g)) {
			continue
		}
		switch g.topic {
		case topicReminders:
			out = r.aboutReminders(g, subject)
		case topicList:
			out = r.aboutList(g, subject)
		case topicCalendar:
			out = r.aboutCalendar(g, subject)
		}
		if out.grade > unread {
			break
		}
	}
	return out
}

func (r *reader) aboutReminders(g *gist, subject []language.Word) outcome {
	report := plan.Report{Topic: plan.Reminders, Subject: r.said(subject)}
	switch {
	case slices.ContainsFunc(g.pieces, func(p piece) bool { return p.is(language.Anchor) && r.namesList(g.words[p.from]) && p.to-p.from == 2 }):
		// The household has a list that is called "Reminders".
		return outcome{}
	case g.hints("due") && !g.when.timed():
		report.Topic = plan.Due
	case g.hints("next"):
		report.Topic = plan.NextReminder
	}
	return r.reportOn(g, report, false)
}

func (r *reader) aboutList(g *gist, item []language.Word) outcome {
	// The wordings of patterns.txt know better where an item's name ends.
	if out := r.readList(g.words); out.grade == settled {
		return out
	}
	var name []language.Word
	for _, role := range []language.Role{language.Anchor, language.Noun} {
		for _, p := range g.pieces {
			if p.is(role) && (role == language.Anchor || len(name) < 2) {
				name = append(name, g.words[p.from:p.to]...)
			}
		}
	}
	if g.hints("tasks") && len(name) < 2 {
		if name == nil && g.when.timed() {
			return outcome{}
		}
		name = append(name, language.Word{Stem: r.lang.List("list.tasks")[0]})
	}
	if lists, _ := r.lists(name); len(lists) == 0 || name == nil {
		return outcome{}
	}
	return r.onList("", language.Slots{"item": item, "list": name}, g.words)
}

func (r *reader) aboutCalendar(g *gist, subject []language.Word) outcome {
	report := plan.Report{Topic: plan.Events}
	switch {
	case !g.has(language.Noun) && (subject != nil || !g.when.timed()), g.pieces[0].is(language.Verb) && len(g.pieces) > 1, g.hints("edit") && !g.asks():
		return outcome{}
	case g.hints("any") && subject == nil && (!g.has(language.If) || g.has(language.Ask)):
		// "How is a meeting booked" is about no meeting that there is.
		return outcome{}
	case subject != nil:
		report = plan.Report{Topic: plan.Event, Subject: r.said(subject), Tentative: !g.has(language.Anchor)}
	case g.hints("next"):
		report.Topic = plan.NextEvent
	}
	return r.reportOn(g, report, g.has(language.Past))
}

// editsCalendar reports whether the words ask to add, move or remove an event.
func (r *reader) editsCalendar(g *gist) bool {
	rest := gist{pieces: g.pieces[1:]}
	if rest.has(language.Anchor) {
		return g.pieces[0].is(language.Verb) || g.hints("edit") && !g.asks()
	}
	// "Set the lights for the meeting" is about the lights.
	return g.pieces[0].is(language.Verb) && rest.has(language.Noun) && !slices.ContainsFunc(rest.pieces, func(p piece) bool {
		_, device := r.lang.Devices.Take(language.Noun, g.words[p.from:])
		return device > 0 && p.stray()
	})
}
