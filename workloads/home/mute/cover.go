package mute

import (
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

// mute is one zone's.
type mute struct {
	// Until is zero for good.
	Until time.Time `json:"until,omitzero"`
	By    string    `json:"by"`
	// Satellites and Panels have been in the zone while it was muted. They stay muted wherever they are
	// moved, or an edit of the manifests, which a token can make, would unmute them.
	Satellites []string `json:"satellites,omitempty"`
	Panels     []string `json:"panels,omitempty"`
}

// outlasts reports whether the mute goes on after a time, which is zero for never.
func (m mute) outlasts(end time.Time) bool {
	return !end.IsZero() && (m.Until.IsZero() || m.Until.After(end))
}

// mutes holds each zone's by its id. Once shared it is not changed.
type mutes map[string]mute

// inForce is a copy without those that are over, in which each holds all that is in its zone.
func (all mutes) inForce(now time.Time, layout *house.Layout, spec *config.Spec) mutes {
	current := mutes{}
	for zone, m := range all {
		if !m.outlasts(now) {
			continue
		}
		for _, satellite := range spec.Satellites {
			if covers(layout, zone, satellite.Spec.Zone) {
				m.Satellites = union(m.Satellites, satellite.Name)
			}
		}
		for _, panel := range spec.Panels {
			if covers(layout, zone, panel.Spec.Zone) {
				m.Panels = union(m.Panels, panel.Name)
			}
		}
		current[zone] = m
	}
	return current
}

// covers holds for a muted zone itself even while the layout lacks it.
func covers(layout *house.Layout, muted, zone string) bool {
	return zone == muted || layout.Within(zone, muted)
}

func union(names []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, more))))
}

// orders is what turn is told, and nil when nothing is muted.
func (all mutes) orders(layout *house.Layout) *householdv1.Muted {
	if len(all) == 0 {
		return nil
	}
	muted := &householdv1.Muted{}
	for zone, m := range all {
		zones := []string{zone}
		for _, inner := range layout.Zones() {
			if covers(layout, zone, inner.GetId()) {
				zones = append(zones, inner.GetId())
			}
		}
		muted.Zones = union(muted.Zones, zones...)
		muted.Satellites, muted.Panels = union(muted.Satellites, m.Satellites...), union(muted.Panels, m.Panels...)
	}
	return muted
}

func (all mutes) zones() []string { return slices.Sorted(maps.Keys(all)) }

// describe says how far a mute has taken hold, by turn's report alone. It is settled once nothing
// that is connected has more to confirm.
func (m mute) describe(zone string, layout *house.Layout, spec *config.Spec, sources []*presencev1.Source) (described *mutev1.Mute, settled bool) {
	described, settled = &mutev1.Mute{Zone: zone}, true
	if !m.Until.IsZero() {
		described.Until = timestamppb.New(m.Until)
	}
	for _, satellite := range spec.Satellites {
		name := satellite.Name
		if !slices.Contains(m.Satellites, name) {
			continue
		}
		dialled, _ := satellite.Spec.Dial()
		switch at := slices.IndexFunc(sources, func(source *presencev1.Source) bool { return source.GetSatellite() == name }); {
		case at >= 0 && sources[at].GetMuting() == presencev1.Muting_MUTING_CLOSED:
			described.Closed = append(described.Closed, name)
		case at >= 0 && sources[at].GetMuting() == presencev1.Muting_MUTING_IGNORED:
			// A device that Nova calls cannot be told to close its microphone.
			described.Ignored, settled = append(described.Ignored, name), settled && dialled != ""
		default:
			described.Unconfirmed, settled = append(described.Unconfirmed, name), settled && at < 0
		}
	}
	for _, source := range sources {
		if source.GetSatellite() == "" && source.GetMicrophone() > presencev1.Microphone_MICROPHONE_CLOSED &&
			(covers(layout, zone, source.GetZone()) || slices.Contains(m.Panels, source.GetPanel())) {
			described.OpenPages++
		}
	}
	return described, settled && described.GetOpenPages() == 0
}
