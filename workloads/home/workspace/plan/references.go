package plan

import (
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// references says which objects stop working, as when they name something that is not there.
func (p *planner) references() {
	failing := map[manifest.Key]string{}
	for _, verdict := range p.Before.Verdicts {
		failing[manifest.KeyOf(verdict)] = verdict.GetMessage()
	}
	told := map[manifest.Key]bool{}
	for _, verdict := range p.After.Verdicts {
		key := manifest.KeyOf(verdict)
		unknown := !p.After.House.Link().GetUp() && slices.Contains([]string{"EntityMissing", "ZoneMissing"}, verdict.GetReason())
		if !verdict.GetReady() && verdict.GetMessage() != failing[key] && !unknown {
			p.warn(topicReference, "%s would not work as written: %s.", key, verdict.GetMessage())
			told[key] = true
		}
	}
	if !p.After.House.Link().GetUp() {
		return
	}
	// A verdict stops at its first cause, and not every reference has one.
	for _, object := range p.Preview.GetAfter() {
		key := manifest.KeyOf(object)
		for _, reference := range manifest.References(object) {
			if to := reference.To; !told[key] && !p.After.has(to, p.after[to]) && !p.danglesAlready(key, to) {
				p.warn(topicReference, "%s would name a %s that is not there: %s is %q.", key, to.Kind, reference.Field, to.Name)
			}
		}
	}
}

func (p *planner) danglesAlready(from, to manifest.Key) bool {
	return !p.Before.has(to, p.records[to].GetObject()) &&
		slices.ContainsFunc(manifest.References(p.records[from].GetObject()), func(reference manifest.Reference) bool { return reference.To == to })
}

// has takes the side's manifest with that key, which zones and devices can do without.
func (s Side) has(key manifest.Key, declared *resourcesv1.Object) bool {
	switch key.Kind {
	case v1.KindZone:
		return s.House.Zone(key.Name) != nil
	case v1.KindDevice:
		return s.House.Device(key.Name) != nil
	default:
		return declared != nil
	}
}
