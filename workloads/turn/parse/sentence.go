package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// devices reads commands to devices, and questions about them.
func (r *reader) devices(words []language.Word) (best outcome) {
	r.eachReading(words, func(terms []*term, frames []*frame) bool {
		if when := slices.IndexFunc(terms, func(t *term) bool { return t.Role == language.When }); when > 0 {
			return best.improve(r.standingOrder(words, terms[:when], terms[when].Value))
		}
		return best.improve(r.resolve(frames))
	})
	return best
}

// standingOrder recognises a command that is to wait for something, which Nova does not keep.
// Obstacle is the value of the mark that says when, if it has one.
func (r *reader) standingOrder(words []language.Word, command []*term, obstacle string) outcome {
	frames, _ := r.frames(words, command)
	out := r.resolve(frames)
	if out.grade < settled || out.Ask == nil && (len(out.Steps) == 0 || !out.Steps[0].Changes()) {
		return outcome{}
	}
	if obstacle != "" {
		return cannot(plan.Obstacle(obstacle), "", "")
	}
	out = cannot(plan.Conditional, "", "")
	out.grade = guessed
	return out
}

// resolve turns frames into steps. One that fails fails them all.
func (r *reader) resolve(frames []*frame) outcome {
	if len(frames) > 1 && !slices.ContainsFunc(frames, func(f *frame) bool { return f.hasTarget() || f.property != "" || f.complaint != "" || f.polite }) {
		// "Play and pause" lists things.
		return outcome{}
	}
	all := outcome{explicit: true}
	recent, inSentence := r.Memory.Devices, false
	var unmet *plan.Step
	var forbidden []string
	for i, f := range frames {
		if f.condition && f.complaint != "" && (i > 0 || f.requested() && !f.targets[0].has(language.Unknown)) {
			// "If it's hot" is a matter of opinion.
			return cannot(plan.Unjudged, "", "")
		}
		if f.complaint != "" && !f.says() && !f.condition && len(frames) > 1 {
			continue
		}
		f.inherit(frames, i)
		var out outcome
		if f.ask != "" || f.condition {
			out = r.question(f, recent)
		} else {
			out = r.command(f, recent, inSentence)
		}
		forbids := (f.negated || f.keeps()) && f.ask == "" && !f.condition
		if forbids && out.Ask != nil && len(out.Ask.Devices) > 0 {
			// Nobody needs to say which of them to leave alone.
			forbidden, all.Withheld, all.grade = append(forbidden, out.Ask.Devices...), "negation", settled
			continue
		}
		if !out.doable() {
			return out
		}
		step := out.Steps[0]
		recent, inSentence = step.Devices(), true
		switch {
		case forbids:
			forbidden, all.Withheld = append(forbidden, step.Devices()...), "negation"
		case !f.condition:
			all.Steps = append(all.Steps, step)
		case step.Query.Kind != plan.AskAll && step.Query.Kind != plan.AskAny || len(frames) == 1:
			return outcome{}
		case !step.Query.Holds(r.House):
			step.Query.Unmet, unmet = true, &step
		}
		all.verbless = all.verbless || out.verbless
		all.grade, all.closed, all.thin, all.explicit = settled, out.closed, out.thin, all.explicit && (out.explicit || i > 0)
	}
	for i := range all.Steps {
		spare(&all.Steps[i], forbidden)
	}
	all.Steps = slices.DeleteFunc(all.Steps, func(s plan.Step) bool { return len(s.Actions) == 0 && s.Query == nil })
	if unmet != nil {
		all.Steps = []plan.Step{*unmet}
	} else if slices.ContainsFunc(all.Steps, func(s plan.Step) bool { return s.AtClock }) && len(all.Steps) <= plan.MaxSteps &&
		!slices.ContainsFunc(all.Steps, func(s plan.Step) bool { return s.Query != nil }) {
		// A time of day is easily misheard, and the mistake would show only hours later.
		all.Plan = plan.Plan{Ask: &plan.Ask{For: plan.MissingConsent, Offer: all.Steps}}
	}
	return all
}

// spare keeps a broad command from devices: "turn off the lights, but don't turn off the lamp".
func spare(step *plan.Step, devices []string) {
	before := len(step.Actions)
	step.Actions = slices.DeleteFunc(step.Actions, func(a plan.Action) bool { return a.Broad && slices.Contains(devices, a.Device) })
	if len(step.Actions) < before {
		step.Subject = ""
	}
}

// inherit fills in what a clause leaves to its neighbours: "set the hall light to 20 and the
// lounge to 50", "turn on and dim the lamp".
func (f *frame) inherit(frames []*frame, i int) {
	if i == 0 {
		if len(frames) > 1 && !f.hasTarget() && f.property == "" && frames[1].hasTarget() && !frames[1].condition && f.way == 0 {
			f.targets = frames[1].targets
		}
		return
	}
	previous := frames[i-1]
	if previous.delayFirst && f.after == 0 && f.ask == "" {
		f.after, f.atClock, f.delayFirst = previous.after, previous.atClock, true
	}
	if f.requested() || f.ask != "" || f.condition || previous.condition {
		// "Don't turn off the lamp and close the blind" may forbid both.
		f.negated = f.negated || previous.negated && !f.polite && !previous.words[len(previous.words)-1].Pause
		return
	}
	f.verb, f.negated, f.ask = previous.requested(), previous.negated, previous.ask
	if t := &f.targets[0]; f.hasTarget() && !t.described() && f.property == "" {
		t.terms, f.property = append(t.terms, previous.targets[0].only(false)...), previous.property
	}
}
