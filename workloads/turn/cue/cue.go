// Package cue checks a plan against the words that it came from, whichever tier made it. It only
// ever removes: what was forbidden, merely intended, reported, asked about, taken back,
// contradicted, or aimed at something that does not exist.
package cue

import (
	"slices"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The reasons that code refers to. The language's cues name the others.
const (
	// Question is a question about an action, which a language model could answer.
	Question = "question"

	contradiction = "contradiction"
	unknownTarget = "unknown target"
)

// Repair returns the plan without what the text did not ask for, and names the reason in Withheld.
func Repair(lang *language.Language, text string, h *house.House, p plan.Plan) plan.Plan {
	if len(p.Steps) == 1 && p.Steps[0].Memory != nil {
		// A fact may have any cue in it, and "forget that" is here the request. Only a retraction counts.
		if said := lang.Words(p.Steps[0].Memory.Text); len(unretracted(lang, said)) < len(said) {
			return plan.Plan{Tier: p.Tier, Withheld: abandonment}
		}
		return p
	}
	words := withoutQuoted(lang, lang.Words(text), h, p)
	talk := divide(lang, words)
	if talk.cue != "" && !talk.requests {
		// With nothing asked for, a question back or an excuse would be as wrong as acting.
		changes := p.Undo || p.Rather != nil && p.Rather.Changes() || p.Ask != nil || p.Problem != nil && p.Problem.Kind != plan.ModelFailed
		if kept := slices.DeleteFunc(slices.Clone(p.Steps), plan.Step.Changes); changes || len(kept) < len(p.Steps) {
			return plan.Plan{Tier: p.Tier, Steps: kept, Withheld: talk.cue}
		}
		return p
	}
	p = remove(p, unknownTarget, func(_ plan.Step, a plan.Action) bool {
		device := h.Device(a.Device)
		return !device.GetSpoken() || house.Capability(device, a.Capability) == nil ||
			p.Tier != plan.TierParser && !a.Broad && otherNumber(lang.Words(device.GetName()), words)
	})
	if talk.cue != "" {
		p = remove(p, talk.cue, func(_ plan.Step, a plan.Action) bool {
			device := h.Device(a.Device)
			names := lang.Words(device.GetName() + " " + h.Zone(device.GetZone()).GetName() + " " + device.GetKind())
			return mentions(talk.cued, names) > mentions(talk.plain, names)
		})
	}
	contested := contradicted(p)
	return remove(p, contradiction, func(s plan.Step, a plan.Action) bool { return contested[settingOf(s, a)] })
}

// Noticed names the cue that makes the whole text something other than a request, if one does.
func Noticed(lang *language.Language, text string) string {
	if talk := divide(lang, lang.Words(text)); !talk.requests {
		return talk.cue
	}
	return ""
}

// remove drops the actions that are unwanted, and the steps that this leaves empty.
func remove(p plan.Plan, reason string, unwanted func(plan.Step, plan.Action) bool) plan.Plan {
	var steps []plan.Step
	for _, step := range p.Steps {
		drop := func(a plan.Action) bool { return unwanted(step, a) }
		if slices.ContainsFunc(step.Actions, drop) {
			p.Withheld, step.Subject = reason, ""
			if step.Actions = slices.DeleteFunc(slices.Clone(step.Actions), drop); len(step.Actions) == 0 {
				continue
			}
		}
		steps = append(steps, step)
	}
	p.Steps = steps
	return p
}

// setting is one capability of one device at one moment.
type setting struct {
	device, capability string
	after              int64
}

func settingOf(s plan.Step, a plan.Action) setting {
	return setting{a.Device, a.Capability, int64(s.After)}
}

// contradicted finds the settings that the plan wants two ways at once.
func contradicted(p plan.Plan) map[setting]bool {
	if p.Tier == plan.TierParser && len(p.Steps) < 2 {
		return nil
	}
	wanted, contested := map[setting]*housev1.Value{}, map[setting]bool{}
	for _, step := range p.Steps {
		for _, a := range step.Actions {
			if a.Capability == house.AddItem || a.Capability == house.CompleteItem || a.Capability == house.RemoveItem {
				continue
			}
			key := settingOf(step, a)
			if earlier, seen := wanted[key]; seen && !proto.Equal(earlier, a.Value) {
				contested[key] = true
			}
			wanted[key] = a.Value
		}
	}
	return contested
}

// otherNumber reports whether the name is "Plug 1" and the words speak only of "plug 5".
func otherNumber(name, words []language.Word) bool {
	for i := 1; i < len(name); i++ {
		if !name[i].IsNumber || slices.ContainsFunc(words, func(w language.Word) bool { return w.Text == name[i].Text }) {
			continue
		}
		for j := 1; j < len(words); j++ {
			if words[j].IsNumber && words[j-1].Stem == name[i-1].Stem {
				return true
			}
		}
	}
	return false
}

func mentions(words, names []language.Word) (count int) {
	for _, name := range names {
		if slices.ContainsFunc(words, func(w language.Word) bool { return w.Stem == name.Stem }) {
			count++
		}
	}
	return count
}

// withoutQuoted drops what the plan takes as text or as a name, so that a message may say "don't
// lock the door" and a script may be called "Never Mind".
func withoutQuoted(lang *language.Language, words []language.Word, h *house.House, p plan.Plan) []language.Word {
	drop := func(text string) {
		quoted := unretracted(lang, lang.Words(text))
		for at := 0; len(quoted) > 0 && at+len(quoted) <= len(words); at++ {
			if slices.EqualFunc(words[at:at+len(quoted)], quoted, func(a, b language.Word) bool { return a.Stem == b.Stem }) {
				words = slices.Delete(words, at, at+len(quoted))
				return
			}
		}
	}
	if p.Ask != nil {
		drop(p.Ask.Quoted)
	}
	for _, step := range p.Steps {
		switch {
		case step.Reminder != nil:
			drop(step.Reminder.Text)
		case step.Message != nil:
			drop(step.Message.Text)
		case step.Task != nil:
			drop(step.Task.Request)
		case step.Timer != nil:
			drop(step.Timer.Name)
		}
		for _, a := range step.Actions[:min(len(step.Actions), plan.MaxSteps)] {
			if a.Capability == house.Activate {
				drop(h.Device(a.Device).GetName())
				for _, alias := range h.Device(a.Device).GetAliases() {
					drop(alias)
				}
			} else if house.Capability(h.Device(a.Device), a.Capability).GetTakesText() {
				drop(a.Value.GetText())
			}
		}
	}
	return words
}

// unretracted returns free text without the "never mind" at its end, which is said to Nova.
func unretracted(lang *language.Language, text []language.Word) []language.Word {
	for at := 1; at < len(text); at++ {
		mark, length := lang.Cues.First(text[at:])
		if mark.Value == abandonment && at+length == len(text) && (text[at-1].Pause || lang.Listed("retractions", language.Join(text[at:]))) {
			return text[:at]
		}
	}
	return text
}
