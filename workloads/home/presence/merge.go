package presence

import (
	"maps"
	"slices"

	approvalv1 "nova.home.arpa/nova/api/proto/nova/approval/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	wholeHouse = ""
	turnAway   = "Nova's turn service is not answering"
)

// scene is all that presence depends on, at one moment.
type scene struct {
	layout     *house.Layout
	satellites []v1.Satellite
	// report is nil while turn is away.
	report *presencev1.ReportRequest
	// moods are those in force, oldest first.
	moods     []mood
	approvals []*approvalv1.Approval
}

// sources adds what turn cannot report: the satellites that it has lost, its own absence, and approvals.
func (s scene) sources() []*presencev1.Source {
	sources := slices.Clone(s.report.GetSources())
	if s.report == nil {
		sources = append(sources, &presencev1.Source{State: presencev1.State_STATE_ERROR, Reason: turnAway})
	}
	for _, approval := range s.approvals {
		sources = append(sources, &presencev1.Source{Zone: approval.GetZone(), State: presencev1.State_STATE_NEEDS_YOU, Reason: "an action awaits approval"})
	}
	for _, satellite := range s.satellites {
		if slices.ContainsFunc(sources, func(source *presencev1.Source) bool { return source.GetSatellite() == satellite.Name }) {
			continue
		}
		// A satellite that is cut off keeps its microphone open.
		lost := &presencev1.Source{Zone: satellite.Spec.Zone, State: presencev1.State_STATE_ERROR, Reason: turnAway, Microphone: presencev1.Microphone_MICROPHONE_UNCONFIRMED}
		if s.report != nil {
			lost.Reason = satellite.Name + " is not connected"
		}
		sources = append(sources, lost)
	}
	return sources
}

// around lists a zone, those that it is in, and the house.
func (s scene) around(zone string) []string {
	ids := []string{wholeHouse, zone}
	for outer := range s.layout.Lineage(zone) {
		ids = append(ids, outer.GetId())
	}
	return ids
}

// merge gives the presence of the house, and of each zone that has any. States and microphones
// spread outwards, and moods inwards.
func (s scene) merge() []*presencev1.Presence {
	merged := map[string]*presencev1.Presence{}
	in := func(zone string) *presencev1.Presence {
		if merged[zone] == nil {
			merged[zone] = &presencev1.Presence{Zone: zone}
		}
		return merged[zone]
	}
	for _, source := range s.sources() {
		for _, zone := range s.around(source.GetZone()) {
			presence := in(zone)
			presence.Microphone = max(presence.GetMicrophone(), source.GetMicrophone())
			if source.GetState() > presence.GetState() {
				presence.State, presence.Reason = source.GetState(), source.GetReason()
			}
		}
	}
	in(wholeHouse).Mood = s.moodOf(wholeHouse)
	for _, zone := range s.layout.Zones() {
		if name := s.moodOf(zone.GetId()); name != "" {
			in(zone.GetId()).Mood = name
		}
	}
	var all []*presencev1.Presence
	for _, zone := range slices.Sorted(maps.Keys(merged)) {
		presence := merged[zone]
		if presence.GetState() == presencev1.State_STATE_UNSPECIFIED {
			presence.State = presencev1.State_STATE_IDLE
		}
		if presence.GetState() != presencev1.State_STATE_IDLE {
			presence.Mood = ""
		}
		all = append(all, presence)
	}
	return all
}

func (s scene) moodOf(zone string) string {
	for _, mood := range slices.Backward(s.moods) {
		if mood.zone == wholeHouse || s.layout.Within(zone, mood.zone) {
			return mood.name
		}
	}
	return ""
}
