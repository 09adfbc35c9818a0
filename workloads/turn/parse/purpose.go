package parse

import (
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
)

// purpose says which devices the command is likely to be for.
func (f *frame) purpose() purpose {
	p := purpose{required: f.implied, implied: f.impliedNouns(), lacks: f.lacks()}
	p.fit = func(m match) fit {
		_, fit := f.changes(m.device)
		return fit
	}
	playback := func(state string) func(*housev1.Device) bool {
		return func(d *housev1.Device) bool {
			return textOf(d, house.Playback) == state || state == playing && working(d)
		}
	}
	switch {
	case f.act == actPause, f.act == actStop, f.act == actNext, f.act == actPrevious, f.act == actDock, f.act == actOff && f.mentions(nounMusic):
		p.likely, p.urgent = playback(playing), !f.targets[0].described() || f.mentions(nounMusic) || f.mentions(nounPlayer)
	case f.act == actResume, f.mentions(nounMusic) && f.act != "":
		p.likely = playback(paused)
	case f.act == actUnmute:
		p.likely = func(d *housev1.Device) bool { return isOn(d, house.Muted) }
	case slices.Contains(p.implied, nounPlayer) && !f.targets[0].placed() || f.mentions(nounMusic):
		p.likely = playback(playing)
	case f.way != 0 && !f.amount.to, slices.Contains(p.implied, nounPlayer):
		p.likely = func(d *housev1.Device) bool { return isOn(d, house.Power) }
	}
	return p
}

var impliedByProperty = map[string][]string{
	house.Brightness: {nounLight}, house.Color: {nounLight}, house.ColorTemperature: {nounLight}, house.Effect: {nounLight},
	house.Volume: {nounPlayer}, house.Source: {nounPlayer}, house.Temperature: {nounThermostat}, propertyTarget: {nounThermostat},
	house.Speed: {"fan"}, house.Oscillate: {"fan"}, house.Direction: {"fan"}, house.Position: {"cover"}, house.Tilt: {"cover"},
	house.Humidity: {"humidifier", nounThermostat},
}

var impliedByAct = map[string][]string{
	actOn: {nounLight}, actToggle: {nounLight}, actOff: {nounEverything}, actOpen: {nounOpening}, actClose: {nounOpening},
	actLock: {"lock"}, actUnlock: {"lock"}, actUnlatch: {"lock"}, actArm: {"alarm"}, actDisarm: {"alarm"}, actDock: {nounRobot},
	actPause: {nounPlayer}, actStop: {nounPlayer}, actResume: {nounPlayer}, actNext: {nounPlayer}, actPrevious: {nounPlayer},
	actMute: {nounPlayer}, actUnmute: {nounPlayer},
}

// impliedNouns says what a command is for when it names only a place, or nothing.
func (f *frame) impliedNouns() []string {
	property := f.wanted()
	switch {
	case f.color != "", f.kelvin > 0 && f.hint == "", f.inKelvin():
		return []string{nounLight}
	case impliedByProperty[property] != nil:
		return impliedByProperty[property]
	case property != "" && property != propertyLevel, f.choice != "" && f.act != actArm:
		return []string{nounAnything}
	case f.amount.unit != "" && f.amount.unit != unitPercent:
		return []string{nounThermostat}
	case f.amount.set && f.amount.unit == "" && (f.targets[0].pronoun || f.corrects || f.manner == mannerKeeps) && f.targets[0].placed():
		// "Make it 21 in here", "keep the study at 21".
		return []string{nounThermostat}
	case f.act != "":
		return impliedByAct[f.act]
	case f.way != 0 && !f.targets[0].has(language.Place):
		return []string{nounPlayer}
	}
	return []string{nounLight}
}
