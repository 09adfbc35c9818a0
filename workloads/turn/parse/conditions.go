package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// houseQuestion reads what no device has answered, about the weather, electricity, heating or routines.
func (r *reader) houseQuestion(gists []gist) (out outcome) {
	for i := range gists {
		g := &gists[i]
		switch {
		case g.barred():
		case g.topic == topicCalendar:
			if r.editsCalendar(g) {
				out = cannot(plan.ReadOnly, "", "")
			}
		case !g.asks() && !g.bare():
		case g.topic == topicWeather:
			out = r.aboutWeather(g)
		case g.topic == topicEnergy:
			out = r.aboutEnergy(g)
		case g.topic == topicHeating:
			out = r.aboutHeating(g)
		case g.topic == topicRoutine:
			out = r.aboutRoutines(g)
		}
		if out.grade > unread {
			break
		}
	}
	return out
}

func (r *reader) aboutWeather(g *gist) outcome {
	const longestPlace = 4
	surely := g.has(language.Noun, language.Sky)
	// An umbrella "for my walk" is wanted at home.
	if from, to := g.strays(); to > 0 && (g.has(language.Noun) || !surely && !g.hints("outside") || !g.follows(from, language.For) || to-from > 2) {
		if surely && to-from <= longestPlace && (g.follows(from, language.In) || to < len(g.pieces) && g.pieces[to].is(language.Noun) && g.asks()) {
			return cannot(plan.Elsewhere, "", "")
		}
		return outcome{}
	}
	// With nothing else to go by, "is it warm" is about the room.
	if g.has(language.Past) || !surely && !g.hints("outside") && (!g.when.timed() || g.when.hasDays && g.when.days == 0 && !g.hints("will")) {
		return outcome{}
	}
	var kinds []string
	for _, p := range g.pieces {
		if p.is(language.Sky) {
			kinds = appendNew(kinds, p.marks[0].Value)
		}
	}
	report := plan.Report{Topic: plan.Forecast}
	switch high, low := g.hints("high"), g.hints("low"); {
	case len(kinds) == 1:
		report.Subject = kinds[0]
	case high && !low:
		report.Topic = plan.High
	case low && !high:
		report.Topic = plan.Low
	}
	if !g.when.timed() && !g.hints("will") && report.Subject != plan.SkyDry {
		return r.weather(&frame{sky: report.Subject, targets: make([]target, 1), words: g.words})
	}
	out := r.reportOn(g, report, false)
	if out.grade == settled {
		return r.forecastable(out)
	}
	return out
}

func (r *reader) aboutEnergy(g *gist) outcome {
	if _, to := g.strays(); to > 0 || !g.has(language.Noun) && !g.asks() {
		return outcome{}
	}
	today := !g.when.timed() || g.when.hasDays && g.when.days == 0
	var topic plan.Topic
	switch {
	case g.hints("bill"):
		if g.has(language.Past) || g.when.shift != 0 || g.hints("when") || g.hints("due") {
			return outcome{}
		}
		topic = plan.Bill
	case g.hints("base"):
		topic = plan.BaseLoad
	case g.hints("most"), g.hints("price"):
		if !today || g.has(language.Past) {
			return outcome{}
		}
		topic = map[bool]plan.Topic{true: plan.Price, false: plan.Hungriest}[g.hints("price")]
	case !g.hints("use") && !g.hints("cost"):
		return outcome{}
	case g.when.timed(), g.has(language.Past):
		return r.reportOn(g, plan.Report{Topic: plan.Used}, true)
	case g.hints("cost"):
		topic = plan.Cost
	default:
		topic = plan.Power
	}
	return done(plan.Step{Report: &plan.Report{Topic: topic}, Words: r.said(g.words)})
}

func (r *reader) aboutHeating(g *gist) outcome {
	if _, to := g.strays(); to > 0 || !g.asks() || !g.hints("state") || g.when.dated() && (!g.when.hasDays || g.when.days != 0) {
		return outcome{}
	}
	var where []language.Word
	for _, p := range g.pieces {
		if p.is(language.Place) {
			where = append(where, g.words[p.from:p.to]...)
		}
	}
	zones := r.heldZones(where, true)
	if len(zones) == 0 {
		return outcome{}
	}
	return done(plan.Step{Report: &plan.Report{Topic: plan.Thermostats, Zones: zones}, Words: r.said(g.words)})
}

func (r *reader) aboutRoutines(g *gist) outcome {
	// A routine's name may hold any word, a time's too: "the morning routine".
	noun := slices.IndexFunc(g.pieces, func(p piece) bool { return p.is(language.Noun) })
	if noun < 0 {
		return outcome{}
	}
	report, rest := plan.Report{Topic: plan.Routines}, *g
	for from := range noun {
		if routine := r.routineCalled(g.wordsOf(from, noun)); routine != nil {
			report.Subject, rest.pieces = plan.RoutineName(routine), slices.Concat(g.pieces[:from], g.pieces[noun:])
			break
		}
	}
	switch _, strays := rest.strays(); {
	case strays > 0, !rest.asks() && !r.namesMany(g), rest.has(language.Past), rest.has(language.When) && report.Subject == "" && g.when.timed():
		return outcome{}
	case rest.hints("left"):
		report.Topic = plan.RunLeft
	case rest.hints("next") && report.Subject != "":
		report.Topic = plan.NextRun
	case rest.hints("running"):
		report.Topic = plan.Runs
	case report.Subject != "", rest.hints("next"), !r.namesMany(g):
		return outcome{}
	}
	return done(plan.Step{Report: &report, Words: r.said(g.words)})
}
