package parse

import (
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// airing is what follows a title, and says when and how to play it.
type airing struct {
	step     plan.Step
	volume   *housev1.Value
	obstacle plan.Obstacle
}

// music reads a request to play something by name.
func (r *reader) music(words []language.Word) (out outcome) {
	if !r.lang.Is("music", words) {
		return out
	}
	var whole airing
	request := r.withoutAiring(words, &whole)
	r.lang.Match("music", request, func(slots language.Slots) bool {
		how := whole
		text := r.withoutAiring(slots["text"], &how)
		if !r.isTitle(text, request) {
			return false
		}
		c, failure := r.player(slots["where"], house.PlayMedia, false)
		if len(c.matches) == 0 {
			if failure.Ask != nil && slots["where"] == nil {
				failure.Ask.Before += " " + r.lang.Say("word.on")
			}
			out.improve(failure)
			return failure.grade > unread
		}
		how.step.Words = r.said(words)
		out = r.air(r.said(text), c, how)
		return true
	})
	return out
}

func (r *reader) air(title string, c choice, how airing) outcome {
	if how.obstacle != "" {
		return cannot(how.obstacle, "", "")
	}
	step := how.step
	step.Zone = c.zone
	for _, m := range c.matches {
		id := m.device.GetId()
		if how.volume != nil {
			if house.Capability(m.device, house.Volume) == nil {
				return cannot(plan.Unable, r.lang.Say("the", m.device.GetName()), house.Volume)
			}
			step.Actions = append(step.Actions, plan.Action{Device: id, Capability: house.Volume, Value: how.volume, Broad: c.broad})
		}
		step.Actions = append(step.Actions, plan.Action{Device: id, Capability: house.PlayMedia, Value: house.Text(title), Broad: c.broad})
	}
	out := done(step)
	if step.AtClock {
		out.Plan = plan.Plan{Ask: &plan.Ask{For: plan.MissingConsent, Offer: out.Steps}}
	}
	return out
}

// withoutAiring takes times and a volume off the end of the words, and leaves at least one word.
func (r *reader) withoutAiring(words []language.Word, how *airing) []language.Word {
	for at := 1; at < len(words); at++ {
		if r.takeAiring(words[at:], how) {
			return r.withoutAiring(words[:at], how)
		}
	}
	return words
}

func (r *reader) takeAiring(words []language.Word, how *airing) bool {
	if mark, length, n := r.delay(words); n == len(words) {
		if mark.Role == language.Span {
			how.step.For = length
		} else {
			how.step.After, how.step.AtClock = length, mark.Value == atClock
		}
		return true
	}
	if obstacle, n := r.lang.Devices.Take(language.When, words); n == len(words) && n > 1 && obstacle != "" {
		how.obstacle = plan.Obstacle(obstacle)
		return true
	}
	return r.lang.Match("music.volume", words, func(slots language.Slots) bool {
		level := slots["level"]
		if len(level) == 1 && level[0].IsNumber {
			how.volume = house.Number(amountOf(level[0]).value)
			return true
		}
		name, n := r.lang.Devices.Take(language.Level, level)
		if n < len(level) {
			return false
		}
		how.volume = house.Number(max(numberOf(name), 100*shares[name]))
		return true
	})
}

// isTitle reports whether the text could be music, after the verb that opens the request.
func (r *reader) isTitle(text, request []language.Word) bool {
	first, last := text[0], text[len(text)-1]
	if r.lang.Listed("not.music", first.Stem) || r.lang.Listed("not.music", last.Stem) || r.lang.Listed("dangling", last.Text) ||
		r.lang.Listed("not.title", language.Join(text)) {
		return false
	}
	// "Put on the lamp" is never a song, whether or not there is a lamp.
	if _, verb := r.lang.Devices.Take(language.Verb, request); verb > 0 && r.asTargets(text) != nil {
		return false
	}
	// People also say "put on" and "listen to" to each other.
	everyday := r.lang.Listed("everyday.verb", request[0].Text) && (r.lang.Listed("everyday.opener", first.Text) || r.lang.Listed("everyday.thing", last.Stem))
	return !everyday || slices.ContainsFunc(request, func(w language.Word) bool { return r.lang.Listed("musical", w.Stem) })
}
