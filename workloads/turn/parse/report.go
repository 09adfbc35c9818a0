package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// tense says which times a topic may be asked about.
type tense int

const (
	present tense = iota
	future
	past
)

type enquiry struct {
	key   string
	topic plan.Topic
	tense tense
	// dated says that the words ask it only beside a time.
	dated bool
	// today says that they ask it of today, unless another time is named.
	today bool
}

// enquiries are tried in this order.
var enquiries = func() (all []enquiry) {
	for _, e := range []enquiry{
		{topic: plan.Due}, {topic: plan.Reminders, tense: future, dated: true}, {topic: plan.NextReminder},
		{topic: plan.NextEvent, tense: future}, {topic: plan.Events, tense: future, dated: true}, {topic: plan.Event, tense: future},
		{topic: plan.RunLeft}, {topic: plan.Runs}, {topic: plan.Routines}, {topic: plan.NextRun}, {topic: plan.Thermostats},
		{topic: plan.Used, tense: past, dated: true}, {topic: plan.Power}, {topic: plan.Cost}, {topic: plan.Bill, tense: future},
		{topic: plan.Hungriest}, {topic: plan.Price}, {topic: plan.BaseLoad},
		{topic: plan.High, tense: future, dated: true}, {topic: plan.Low, tense: future, dated: true}, {topic: plan.Forecast, tense: future, dated: true},
		{topic: plan.Cameras}, {topic: plan.Internet}, {topic: plan.Hosts}, {topic: plan.Health},
	} {
		all = append(all, enquiry{key: string(e.topic), topic: e.topic, tense: e.tense})
		if e.dated {
			e.key = string(e.topic) + ".dated"
			all = append(all, e)
		}
	}
	return append(all, enquiry{key: "events.today", topic: plan.Events, tense: future, today: true})
}()

var looseEnquiries = []enquiry{
	{key: "event.loose", topic: plan.Event, tense: future}, {key: "event.loose.dated", topic: plan.Event, tense: future, dated: true},
}

// report reads a question that one of home's services answers.
func (r *reader) report(words, core []language.Word) outcome {
	report := r.enquired(core, enquiries)
	if report == nil && r.lang.Is("camera.show", core) {
		return cannot(plan.NoScreen, "", "")
	}
	if report == nil {
		return outcome{}
	}
	step := plan.Step{Report: report, Words: r.said(core)}
	out := done(step)
	out.closed = !report.Span.IsZero() || report.Topic == plan.Internet || report.Topic == plan.Hungriest
	switch report.Topic {
	case plan.Forecast, plan.High, plan.Low:
		if out = r.forecastable(out); out.grade < settled || report.Topic != plan.Forecast {
			return out
		}
	case plan.Power, plan.Used, plan.Price, plan.Cameras, plan.Internet:
	default:
		return out
	}
	// A household without the feature may have a sensor that tells.
	if sensed := r.devices(words); sensed.doable() && len(sensed.Steps) == 1 && sensed.Steps[0].Query != nil {
		sensed.Rather = &step
		return sensed
	}
	return out
}

// forecastable leaves a question about the forecast to home, where no weather is among the devices.
func (r *reader) forecastable(question outcome) outcome {
	if len(r.index.byKind[house.KindWeather]) > 0 {
		return question
	}
	out := cannot(plan.NoWeather, "", "")
	out.grade, out.Rather = guessed, &question.Steps[0]
	return out
}

// looseReport reads "when is the dentist", which only the calendar can show to be about it.
func (r *reader) looseReport(core []language.Word) outcome {
	report := r.enquired(core, looseEnquiries)
	if report == nil && r.lang.Is("event.add", core) {
		return cannot(plan.ReadOnly, "", "")
	}
	if report == nil {
		return outcome{}
	}
	report.Tentative = true
	return done(plan.Step{Report: report})
}

// enquired finds the question in the words, with or without a "tell me", an "actually" and a time.
func (r *reader) enquired(words []language.Word, among []enquiry) (report *plan.Report) {
	if idle := func(w language.Word) bool { return r.lang.Listed("enquiry.idle", w.Text) }; slices.ContainsFunc(words, idle) {
		if report = r.enquired(slices.DeleteFunc(slices.Clone(words), idle), among); report != nil {
			return report
		}
	}
	if report = r.enquiredAround(words, among); report == nil {
		r.lang.Match("enquiry", words, func(slots language.Slots) bool {
			report = r.enquiredAround(slots["text"], among)
			return report != nil
		})
	}
	return report
}

func (r *reader) enquiredAround(words []language.Word, among []enquiry) *plan.Report {
	if report := r.enquiredAbout(words, occasion{}, among); report != nil {
		return report
	}
	for at := range words {
		if _, opens := r.lang.Dates.First(words[at:]); opens == 0 && !words[at].IsNumber {
			continue
		}
		if o, n := r.extended(occasion{}, words[at:]); n > 0 && (o.timed() || o.present) {
			// What is on at three is answered for the whole day.
			o.hasDays, o.hasClock = o.hasDays || o.hasClock && !o.dated(), false
			if report := r.enquiredAbout(slices.Concat(words[:at], words[at+n:]), o, among); report != nil {
				return report
			}
		}
	}
	return nil
}

func (r *reader) enquiredAbout(words []language.Word, o occasion, among []enquiry) (report *plan.Report) {
	for _, e := range among {
		if e.dated && !o.timed() || e.tense == present && o.timed() && (e.topic == plan.Due || !o.hasDays || o.days != 0) {
			continue
		}
		if r.lang.Match(e.key, words, func(slots language.Slots) bool {
			o := o
			o.hasDays = o.hasDays || e.today && !o.timed()
			span, ok := o.span(r.Now, e.tense == past)
			report = &plan.Report{Topic: e.topic, Span: span}
			return ok && (span.Period != plan.Billing || e.topic == plan.Used || e.topic == plan.Bill) && r.aim(report, slots)
		}) {
			return report
		}
	}
	return nil
}

// aim fills in what the question is about, and reports whether the slots' words name such a thing.
func (r *reader) aim(report *plan.Report, slots language.Slots) bool {
	subject := slices.Concat(slots["subject"], slots["text"])
	switch sky, name := slots["sky"], slots["name"]; {
	case report.Topic == plan.Thermostats:
		report.Zones = r.heldZones(slots["where"], true)
		return report.Zones != nil
	case sky != nil:
		kind, length := r.lang.Devices.Take(language.Sky, sky)
		for _, other := range []string{plan.SkyDry, plan.SkyRainy} {
			if r.lang.Listed("forecast."+other, language.Join(sky)) {
				kind, length = other, len(sky)
			}
		}
		report.Subject = kind
		return length == len(sky)
	case name != nil:
		routine := r.routineCalled(name)
		report.Subject = plan.RoutineName(routine)
		return routine != nil
	case len(subject) == 0:
		return true
	}
	const longestSubject = 6
	report.Subject = r.said(subject)
	_, article := r.lang.Devices.Take(language.Article, subject)
	return article < len(subject) && len(subject) <= longestSubject && !r.lang.Listed("item.barred", subject[0].Text) &&
		!slices.ContainsFunc(subject, func(w language.Word) bool { return r.anchorAt([]language.Word{w}) })
}

// reportedAgain reads "what about tomorrow" as the last question, for another time.
func (r *reader) reportedAgain(words []language.Word) outcome {
	_, lead := r.lang.Devices.Take(language.Also, words)
	_, and := r.lang.Devices.Take(language.And, words[lead:])
	report := *r.Memory.Report
	at := slices.IndexFunc(enquiries, func(e enquiry) bool { return e.topic == report.Topic })
	o, ok := r.occasionOf(occasion{}, words[lead+and:])
	if !ok || enquiries[at].tense == present {
		return outcome{}
	}
	if report.Span, ok = o.span(r.Now, enquiries[at].tense == past); !ok || report.Span.Period == plan.Billing && report.Topic != plan.Used {
		return outcome{}
	}
	return closed(done(plan.Step{Report: &report}))
}
