package parse

import (
	"slices"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func closed(out outcome) outcome {
	out.closed = true
	return out
}

func (r *reader) undo(words, core []language.Word) outcome {
	if r.lang.Is("undo", words) || r.lang.Is("undo", core) {
		return outcome{Plan: plan.Plan{Undo: true}, grade: settled, closed: true, explicit: true}
	}
	return outcome{}
}

func (r *reader) social(words, core []language.Word) outcome {
	for _, social := range []plan.Social{plan.Hush, plan.Dismiss, plan.Greeting, plan.Thanks, plan.Help, plan.Identity, plan.Repeat} {
		if r.lang.Is(string(social), words) || r.lang.Is(string(social), core) {
			if out := r.stopMusic(core); social == plan.Hush && out.doable() {
				return out
			}
			out := done(plan.Step{Social: social})
			// "Hello" and "no" are often only the start.
			out.closed, out.explicit = social != plan.Greeting && social != plan.Dismiss, false
			return out
		}
	}
	return outcome{}
}

// stopMusic takes a bare "stop" to mean what is playing in the room, if anything is.
func (r *reader) stopMusic(words []language.Word) outcome {
	if _, length := r.lang.Devices.Take(language.Act, words); length != len(words) {
		return outcome{}
	}
	var step plan.Step
	for _, at := range r.index.byZone[r.Zone] {
		if device := r.House.Devices()[r.index.entries[at].position]; isPlaying(device) && !device.GetExcluded() {
			step.Actions = append(step.Actions, plan.Action{Device: device.GetId(), Capability: house.Playback, Value: pause.value})
		}
	}
	if step.Actions == nil {
		return outcome{}
	}
	return outcome{Plan: plan.Plan{Steps: []plan.Step{step}}, grade: settled}
}

// enquiry reads a question for the time, the date or what is playing.
func (r *reader) enquiry(words []language.Word) (out outcome) {
	for _, fixed := range []struct {
		key   string
		query plan.Query
	}{
		{"time", plan.Query{Kind: plan.AskTime}}, {"date", plan.Query{Kind: plan.AskDate}}, {"date.tomorrow", plan.Query{Kind: plan.AskDate, Days: 1}},
	} {
		if r.lang.Is(fixed.key, words) {
			return closed(done(plan.Step{Query: &fixed.query}))
		}
	}
	r.lang.Match("playing", words, func(slots language.Slots) bool {
		c, _ := r.player(slots["where"], house.Playback, true)
		query := &plan.Query{Kind: plan.AskPlaying}
		for _, m := range c.matches {
			query.Readings = append(query.Readings, plan.Reading{Device: m.device.GetId(), Capability: house.Playback})
		}
		if len(c.matches) > 0 {
			out = done(plan.Step{Query: query})
		}
		return len(c.matches) > 0
	})
	return out
}

// asTargets reads words that do nothing but name devices or places.
func (r *reader) asTargets(words []language.Word) (targets []target) {
	if len(words) == 0 {
		return make([]target, 1)
	}
	r.eachReading(words, func(_ []*term, frames []*frame) bool {
		if len(frames) == 1 && frames[0].onlyTargets() && !frames[0].requested() && frames[0].ask == "" {
			targets = frames[0].targets
		}
		return targets != nil
	})
	return targets
}

// onlyTargets reports whether the clause names devices or places, and says nothing of them.
func (f *frame) onlyTargets() bool {
	return f.hasTarget() && !f.says() && f.property == "" && !f.copula && !f.asking && !f.negated && !f.condition && f.after+f.span == 0 &&
		!slices.ContainsFunc(f.targets, func(t target) bool { return t.has(language.Unknown) })
}

// player chooses the media players that the words name, or else the likeliest.
func (r *reader) player(where []language.Word, capability string, reads bool) (choice, outcome) {
	targets := r.asTargets(where)
	if len(targets) != 1 {
		return choice{}, outcome{}
	}
	p := purpose{required: nounPlayer, reads: reads, lacks: capability, fit: func(m match) fit {
		return map[bool]fit{true: natural, false: unable}[house.Capability(m.device, capability) != nil]
	}}
	if reads {
		p.likely, p.urgent = isPlaying, true
	}
	c, failure := r.choose(targets[0], p)
	if len(c.matches) > 1 && !reads && !targets[0].all && !targets[0].house && !targets[0].plural() {
		// Music goes to one of a room's players, and not to its television.
		prefer(&c.matches, func(m match) bool { return m.device.GetClass() != "tv" })
		c.matches = c.matches[:1]
	}
	return c, failure
}

// message reads words to be said in other rooms.
func (r *reader) message(words []language.Word) (out outcome) {
	if r.lang.Is("message.empty", words) {
		return r.askFor(plan.MissingMessage, words[len(words)-1].End)
	}
	const longestPlace = 8
	r.lang.Match("message", words, func(slots language.Slots) bool {
		message := &plan.Message{Text: r.said(slots["text"])}
		where := slots["where"]
		if region := slots["region"]; region != nil {
			// Only "upstairs" and its like need no preposition.
			if where = region; len(region) > 1 || !r.lang.Listed("adverbs", region[0].Text) {
				return false
			}
		}
		if where != nil {
			if len(where) > longestPlace {
				return false
			}
			if message.Zones = r.zonesOf(where); message.Zones == nil {
				return false
			}
		}
		// Slots fill shortest first, so a later match has more of the place: "the hall and the study".
		if out.grade == unread || len(out.Steps[0].Message.Zones) < len(message.Zones) {
			out = done(plan.Step{Message: message, Words: r.said(words)})
		}
		return where == nil
	})
	return out
}

// zonesOf returns the zones that the words name, or nil if they say anything else.
func (r *reader) zonesOf(words []language.Word) []string {
	var zones []string
	for len(words) > 0 {
		zone, length := r.zoneAt(words)
		if length > 0 {
			zones = appendNew(zones, zone)
		} else if mark, n := r.lang.Devices.First(words); n < len(words) && (mark.Role == language.Article || mark.Role == language.And) {
			length = n
		} else {
			return nil
		}
		words = words[length:]
	}
	return zones
}
