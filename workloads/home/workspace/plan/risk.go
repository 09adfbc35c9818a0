package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
)

// risks says which safeguards go or come.
func (p *planner) risks() {
	var guarded shift
	var widened []string
	for _, d := range p.kept {
		var lowered, raised bool
		for _, before := range d.before.GetCapabilities() {
			after := house.Capability(d.after, before.GetName())
			lowered = lowered || before.GetSensitive() && !after.GetSensitive()
			raised = raised || after.GetSensitive() && !before.GetSensitive()
			if before.GetShape() == housev1.Shape_SHAPE_RANGE && (after.GetMin() < before.GetMin() || after.GetMax() > before.GetMax()) {
				widened = append(widened, fmt.Sprintf("The %s of %s may be set from %s, where it was held from %s.", spaced(before.GetName()), d.name(), span(after), span(before)))
			}
		}
		if d.before.GetOneWayByVoice() && !d.after.GetOneWayByVoice() {
			widened = append(widened, d.name()+" is no longer one-way by voice.")
		}
		guarded.add(d.name(), lowered, raised && !lowered)
	}
	if names := guarded.stops; len(names) > 0 {
		p.warn(topicRisk, "%s no longer %s an adult's tap. Where speech can name %s, any voice will do, a television's too.",
			listed(names), agreeing(names, "needs", "need"), agreeing(names, "it", "them"))
	}
	if names := guarded.starts; len(names) > 0 {
		p.note(topicRisk, "%s now %s an adult's tap.", listed(names), agreeing(names, "needs", "need"))
	}
	for _, sentence := range widened {
		p.warn(topicRisk, "%s", sentence)
	}
	var wakeless []string
	for id, mode := range p.After.Settings.GetWakeless() {
		if mode == string(v1.WakelessAct) && p.Before.Settings.GetWakeless()[id] != mode {
			wakeless = append(wakeless, p.zoneName(id))
		}
	}
	if len(wakeless) > 0 {
		p.warn(topicRisk, "In %s, Nova acts on commands with no wake word, which a television can say too.", listed(wakeless))
	}
	p.access()
	p.topics()
	p.watches()
}

func span(capability *housev1.Capability) string {
	return house.Format(house.Number(capability.GetMin())) + " to " + house.Format(house.Number(capability.GetMax()))
}

// access says whose rights change.
func (p *planner) access() {
	for _, key := range p.touched {
		before, after := p.records[key].GetObject(), p.after[key]
		if key.Kind != v1.KindPerson {
			continue
		}
		switch was, is := manifest.Text(before, "spec.role"), manifest.Text(after, "spec.role"); {
		case after == nil && before != nil:
			p.warn(topicRisk, "%s is removed, with the rights that it gave.", key)
		case was != is:
			p.say(topicRisk, strings.EqualFold(is, "owner") || strings.EqualFold(is, "adult"), "%s gets the role %s.", key, strings.ToLower(is))
		}
		if after != nil {
			p.terms(key.Name)
		}
	}
}

// terms says how a person's limits and grants change.
func (p *planner) terms(person string) {
	before, after, called := p.Before.Spec.Person(person), p.After.Spec.Person(person), p.After.PersonName(person)
	if before.Limits != nil && after.Limits == nil {
		p.warn(topicRisk, "%s is no longer limited by room or hour.", called)
	}
	for _, grant := range after.Grants {
		if !slices.ContainsFunc(before.Grants, func(old v1.Grant) bool { return equality.Semantic.DeepEqual(old, grant) }) {
			p.warn(topicRisk, "The grant %s lets %s set %s with no adult's tap.", quoted(grant.Name), called, quoted(spaced(grant.Capability)))
		}
	}
	for _, grant := range before.Grants {
		if !slices.ContainsFunc(after.Grants, func(kept v1.Grant) bool { return kept.Name == grant.Name }) {
			p.note(topicRisk, "%s loses the grant %s at once.", called, quoted(grant.Name))
		}
	}
}

// settings says what changes for the whole household, and cannot be read off one field.
func (p *planner) settings() {
	before, after := p.Before.Settings, p.After.Settings
	if words := after.GetProfile().GetWakeWords(); !slices.Equal(before.GetProfile().GetWakeWords(), words) {
		p.note(topicSettings, "The assistant answers to %s, in place of %s.", listed(allQuoted(words)), listed(allQuoted(before.GetProfile().GetWakeWords())))
	}
	if after.GetProfile().GetShadow() && !before.GetProfile().GetShadow() {
		p.warn(topicSettings, "In shadow mode Nova only records what it would have done.")
	}
	if after.GetTranscriptRetention().AsDuration() < before.GetTranscriptRetention().AsDuration() {
		p.warn(topicSettings, "The words of older turns are deleted for good.")
	}
	if after.GetJournalRetention().AsDuration() < before.GetJournalRetention().AsDuration() {
		p.warn(topicSettings, "Older activity is deleted for good.")
	}
	if after.GetTimeZone() != before.GetTimeZone() {
		p.note(topicSettings, "The household's clock follows %s, in place of %s.", after.GetTimeZone(), before.GetTimeZone())
	}
	limited := slices.ContainsFunc(p.After.Spec.Devices, func(device v1.Device) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(device.Spec.Limits)), func(name string) bool { return strings.HasPrefix(name, house.TargetTemperature) })
	})
	if unit := after.GetTemperatureUnit(); unit != before.GetTemperatureUnit() && limited {
		p.warn(topicSettings, "Limits on temperature keep their numbers, which now mean %s.", unit)
	}
}

func allQuoted(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, quoted(text))
	}
	return all
}
