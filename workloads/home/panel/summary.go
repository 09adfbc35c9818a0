package panel

import (
	"fmt"
	"math"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	"nova.home.arpa/nova/internal/house"
)

// tally counts what is in a zone and in those inside it.
type tally struct {
	devices, lights, lightsOn, open, unlocked int
	lit, playing                              bool
	hazards                                   []string
	// Those of the zone itself.
	thermostats, thermometers []*housev1.Capability
}

// Summarise sums up every zone, and the whole house under the empty id.
func Summarise(now *house.House) map[string]*panelv1.Summary {
	tallies := map[string]*tally{"": {}}
	for _, zone := range now.Zones() {
		tallies[zone.GetId()] = &tally{}
	}
	for _, device := range now.Devices() {
		// A group would count its members twice.
		if !device.GetShown() || len(device.GetMembers()) > 0 {
			continue
		}
		tallies[""].add(device)
		for zone := range now.Lineage(device.GetZone()) {
			tallies[zone.GetId()].add(device)
		}
		if own := now.Zone(device.GetZone()); own != nil {
			tallies[own.GetId()].addOwn(device)
		}
		if device.GetKind() == house.KindLight && is(device, house.Power, true) && !device.GetExcluded() {
			for id := range now.Reaching(device.GetZone()) {
				tallies[id].lit = true
			}
		}
	}
	summaries := make(map[string]*panelv1.Summary, len(tallies))
	for id, counted := range tallies {
		summaries[id] = &panelv1.Summary{Text: counted.text(), Lit: counted.lit, Attention: counted.open+counted.unlocked+len(counted.hazards) > 0}
	}
	return summaries
}

// is reports whether a toggle is known to be so.
func is(device *housev1.Device, capability string, on bool) bool {
	value, known := house.Capability(device, capability).GetValue().GetKind().(*housev1.Value_On)
	return known && value.On == on
}

func (t *tally) add(device *housev1.Device) {
	t.devices++
	switch {
	case device.GetKind() == house.KindLight && device.GetAvailable():
		t.lights++
		t.lightsOn += pick(is(device, house.Power, true), 1, 0)
	case is(device, house.Locked, false):
		t.unlocked++
	case house.IsWayIn(device):
		ajar := house.Capability(device, house.Position).GetValue().GetNumber() > 0
		t.open += pick(ajar || is(device, house.Open, true) || is(device, house.Reading, true), 1, 0)
	case house.IsHazardSensor(device) && is(device, house.Reading, true):
		word, _, _ := house.StateWords(device, house.Reading)
		if word = pick(device.GetClass() == "moisture", "Leak", word); !slices.Contains(t.hazards, word) {
			t.hazards = append(t.hazards, word)
		}
	case house.Capability(device, house.Playback).GetValue().GetText() == "playing":
		t.playing = true
	}
}

func (t *tally) addOwn(device *housev1.Device) {
	if reading := house.Capability(device, house.Temperature); device.GetKind() == house.KindClimate && reading.GetValue() != nil {
		if house.IsOwn(device) {
			// It reads the room's thermometer, where a unit reads its own.
			t.thermostats = slices.Insert(t.thermostats, 0, reading)
		} else {
			t.thermostats = append(t.thermostats, reading)
		}
	}
	if device.GetKind() == house.KindSensor && device.GetClass() == "temperature" {
		t.thermometers = append(t.thermometers, house.Capability(device, house.Reading))
	}
}

// text puts first what must not be cut off on a small tile.
func (t *tally) text() string {
	parts := slices.Clone(t.hazards)
	if t.open > 0 {
		parts = append(parts, fmt.Sprintf("%d open", t.open))
	}
	if t.unlocked > 0 {
		parts = append(parts, fmt.Sprintf("%d unlocked", t.unlocked))
	}
	if t.lights > 0 {
		parts = append(parts, pick(t.lightsOn == 0, "Lights off", counted(t.lightsOn, "light")+" on"))
	}
	// Only a thermostat, or a room's sole thermometer, speaks for the room: another may be in the oven.
	if readings := slices.Concat(t.thermostats, t.thermometers); len(t.thermostats) > 0 || len(readings) == 1 {
		if number, known := readings[0].GetValue().GetKind().(*housev1.Value_Number); known {
			parts = append(parts, house.Format(house.Number(math.Round(number.Number*10)/10))+"°")
		}
	}
	if t.playing {
		parts = append(parts, "Playing")
	}
	if len(parts) == 0 {
		return pick(t.devices == 0, "Empty", counted(t.devices, "device"))
	}
	return strings.Join(parts, " · ")
}

func counted(count int, noun string) string {
	return fmt.Sprintf("%d %s%s", count, noun, pick(count == 1, "", "s"))
}
