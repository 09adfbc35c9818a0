package parse

import (
	"encoding/hex"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The values of act and lean marks.
const (
	actOn       = "on"
	actOff      = "off"
	actToggle   = "toggle"
	actOpen     = "open"
	actClose    = "close"
	actLock     = "lock"
	actUnlock   = "unlock"
	actUnlatch  = "unlatch"
	actStart    = "start"
	actStop     = "stop"
	actPause    = "pause"
	actResume   = "resume"
	actNext     = "next"
	actPrevious = "previous"
	actMute     = "mute"
	actUnmute   = "unmute"
	actDock     = "dock"
	actPress    = "press"
	actArm      = "arm"
	actDisarm   = "disarm"
	// actUnwanted is "I don't want", which turns off only what is said to be on.
	actUnwanted = "unwanted"
	// leanMade is a thing whose maker starts when it is asked for: "some coffee, please".
	leanMade = "made"
	// leanPower is "power", which needs an "up" or a "down".
	leanPower = "power"
)

const (
	playing = "playing"
	paused  = "paused"
	// plainWhite is the colour temperature that stands for white on a lamp without colours.
	plainWhite = 4000
)

// means is one way to carry out an act.
type means struct {
	capability string
	value      *housev1.Value
	fit        fit
}

var (
	on, off = house.On(true), house.On(false)

	cleaning = means{house.Task, house.Text("cleaning"), natural}
	mowing   = means{house.Task, house.Text("mowing"), natural}
	docking  = means{house.Task, house.Text("docked"), natural}
	play     = means{house.Playback, house.Text(playing), natural}
	pause    = means{house.Playback, house.Text(paused), natural}
	halt     = means{house.Playback, house.Text("stopped"), natural}
	activate = means{house.Activate, nil, natural}
)

// meansOf lists the ways to carry out each act. A device takes the first that it has.
var meansOf = map[string][]means{
	actOn: {
		{house.Power, on, natural}, activate, cleaning, mowing, play, {house.Mode, house.Text("auto"), natural},
		{house.Mode, house.Text("heat_cool"), natural}, {house.Mode, house.Text("heat"), natural}, {house.Mode, house.Text("cool"), natural},
		{house.Open, on, stretched}, {house.Press, nil, stretched},
	},
	actOff:      {{house.Power, off, natural}, docking, halt, pause, {house.Mode, house.Text("off"), natural}, {house.Open, off, stretched}},
	actStart:    {activate, cleaning, mowing, {house.Power, on, natural}, play, {house.Press, nil, natural}, {house.Locked, on, stretched}},
	actStop:     {pause, halt, docking, {house.Task, house.Text("idle"), natural}, {house.Stop, nil, natural}, {house.Power, off, natural}},
	actOpen:     {{house.Open, on, natural}, {house.Position, house.Number(100), natural}, {house.Locked, off, stretched}, {house.Power, on, stretched}},
	actClose:    {{house.Open, off, natural}, {house.Position, house.Number(0), natural}, {house.Locked, on, stretched}, {house.Power, off, stretched}},
	actLock:     {{house.Locked, on, natural}},
	actUnlock:   {{house.Locked, off, natural}},
	actUnlatch:  {{house.Unlatch, nil, natural}},
	actPause:    {pause, {house.Task, house.Text(paused), natural}},
	actResume:   {play, cleaning, mowing},
	actNext:     {{house.Next, nil, natural}},
	actPrevious: {{house.Previous, nil, natural}},
	actMute:     {{house.Muted, on, natural}, {house.Volume, house.Number(0), stretched}},
	actUnmute:   {{house.Muted, off, natural}},
	actDock:     {docking},
	actPress:    {{house.Press, nil, natural}, activate},
	actArm:      {{house.Alarm, house.Text("armed_away"), natural}, {house.Alarm, house.Text("armed_home"), natural}},
	actDisarm:   {{house.Alarm, house.Text("disarmed"), natural}},
}

func isOn(d *housev1.Device, capability string) bool {
	return house.Capability(d, capability).GetValue().GetOn()
}

func textOf(d *housev1.Device, capability string) string {
	return house.Capability(d, capability).GetValue().GetText()
}

func isPlaying(d *housev1.Device) bool { return textOf(d, house.Playback) == playing }

// working reports whether a robot is out.
func working(d *housev1.Device) bool {
	task := textOf(d, house.Task)
	return task == cleaning.value.GetText() || task == mowing.value.GetText()
}

func set(capability string, value *housev1.Value) []plan.Action {
	return []plan.Action{{Capability: capability, Value: value}}
}

// changes works out what the frame does to one device.
func (f *frame) changes(d *housev1.Device) ([]plan.Action, fit) {
	if !f.hasValue() {
		return f.plain(d)
	}
	var actions []plan.Action
	switch f.act {
	case actOn, actStart, actOpen, actClose, actArm, "":
	default:
		return nil, unable
	}
	for _, part := range []struct {
		said   bool
		change func(*housev1.Device) []plan.Action
	}{
		{f.color != "" || f.kelvin > 0, f.recolor}, {f.choice != "", f.pick}, {f.amount.set || f.way != 0, f.adjust},
	} {
		if !part.said {
			continue
		}
		change := part.change(d)
		if change == nil {
			return nil, unable
		}
		actions = append(actions, change...)
	}
	asleep := house.Capability(d, house.Power) != nil && !isOn(d, house.Power) && actions[0].Capability != house.Power
	if asleep && (actions[0].Capability == house.Source ||
		(f.act == actOn || f.lean == actStart) && d.GetKind() != house.KindLight && d.GetKind() != house.KindFan && f.choice == "") {
		wake, _ := f.perform(actOn, d)
		actions = append(wake, actions...)
	}
	return actions, natural
}

// plain carries out an act that comes with no value.
func (f *frame) plain(d *housev1.Device) ([]plan.Action, fit) {
	act := f.act
	switch capability := house.Capability(d, f.property); {
	case f.property == "", f.property == house.Brightness, f.property == house.Position, vague[f.property]:
	case f.property == house.Volume && (act == actOff || act == actStop):
		act = actMute
	case f.property == house.Volume && act == actOn:
		act = actUnmute
	case f.property == house.Volume && bareActs[act]:
	case capability.GetShape() == housev1.Shape_SHAPE_TOGGLE && (act == actOn || act == actStart || act == actOff || act == actStop || act == actToggle):
		return set(f.property, house.On(act == actOn || act == actStart || act == actToggle && !isOn(d, f.property))), natural
	case capability.GetShape() == housev1.Shape_SHAPE_COMMAND && !capability.GetTakesText() && (act == actOn || act == actStart || act == actPress):
		return set(f.property, nil), natural
	case house.IsAdapted(d) && (act == actOn || act == actOff):
		// One of a choice's options may be "off".
		named := frame{property: f.property, choice: act}
		if actions := named.pick(d); actions != nil && actions[0].Capability == f.property {
			return actions, natural
		}
		return nil, unable
	case f.property == house.Tilt && capability != nil && (act == actOpen || act == actClose):
		return set(house.Tilt, house.Number(map[bool]float64{true: capability.GetMax(), false: capability.GetMin()}[act == actOpen])), natural
	default:
		return nil, unable
	}
	return f.perform(act, d)
}

func (f *frame) perform(act string, d *housev1.Device) ([]plan.Action, fit) {
	kind := d.GetKind()
	switch {
	case act == actToggle:
		return toggle(d)
	case kind == house.KindValve && (act == actOn || act == actStart):
		act = actOpen
	case kind == house.KindValve && (act == actOff || act == actStop):
		act = actClose
	case kind == house.KindMediaPlayer && (act == actStart || act == actOn && f.mentions(nounMusic)) && textOf(d, house.Playback) == paused:
		act = actResume
	case kind == house.KindClimate && (f.mentions(nounHeating) || f.mentions(nounCooling)):
		mode := map[bool]string{true: "heat", false: "cool"}[f.mentions(nounHeating)]
		modes := house.Capability(d, house.Mode).GetChoices()
		switch offers := slices.Contains(modes, mode); {
		case offers && (act == actOn || act == actStart):
			return set(house.Mode, house.Text(mode)), natural
		case !offers && (slices.Contains(modes, "heat") || slices.Contains(modes, "cool")):
			return nil, unable
		}
	}
	for _, m := range meansOf[act] {
		if m.capability == house.Power && (act == actOpen || act == actClose) && !f.opensByPower(d) {
			continue
		}
		capability := house.Capability(d, m.capability)
		if shape := capability.GetShape(); capability != nil && shape != housev1.Shape_SHAPE_READING &&
			(shape != housev1.Shape_SHAPE_CHOICE || slices.Contains(capability.GetChoices(), m.value.GetText())) {
			return set(m.capability, m.value), m.fit
		}
	}
	if only := sole(d, housev1.Shape_SHAPE_TOGGLE); only != nil && !spokenByVerb[only.GetName()] && (act == actOn || act == actOff) {
		return set(only.GetName(), house.On(act == actOn)), stretched
	}
	return nil, unable
}

// opensByPower reports whether "open" and "close" can only mean the device's power. An appliance
// has a door, and closing that must not cut it off.
func (f *frame) opensByPower(d *housev1.Device) bool {
	kind := d.GetKind()
	return kind == house.KindLight || kind == house.KindFan || kind == house.KindMediaPlayer || kind == house.KindClimate ||
		slices.ContainsFunc(doorless, f.mentions)
}

// doorless holds the nouns for what a plug or relay may work, and has no door of its own.
var doorless = []string{nounLight, nounLamp, "fan", "tv", "switch", "plug", "valve", "sprinkler", "pump", "gate", "blind", "curtain", "shutter"}

// together makes a toggle of several lights move them all one way, as a wall switch would.
func (f *frame) together(matches []match) *frame {
	if f.act != actToggle || slices.ContainsFunc(matches, func(m match) bool { return house.Capability(m.device, house.Power) == nil }) {
		return f
	}
	alike := *f
	if alike.act = actOn; slices.ContainsFunc(matches, func(m match) bool { return isOn(m.device, house.Power) }) {
		alike.act = actOff
	}
	return &alike
}

// toggle decides now, because a toggle that is sent twice undoes itself.
func toggle(d *housev1.Device) ([]plan.Action, fit) {
	for _, name := range []string{house.Power, house.Open, house.Locked} {
		if house.Capability(d, name) != nil {
			partOpen := name == house.Open && house.Capability(d, house.Position).GetValue().GetNumber() > 0
			return set(name, house.On(!isOn(d, name) && !partOpen)), natural
		}
	}
	return nil, unable
}

// sole returns the device's one capability of a shape, or nil when it has none or several.
func sole(d *housev1.Device, shape housev1.Shape) *housev1.Capability {
	var only *housev1.Capability
	for _, capability := range d.GetCapabilities() {
		if capability.GetShape() == shape {
			if only != nil {
				return nil
			}
			only = capability
		}
	}
	return only
}

func (f *frame) recolor(d *housev1.Device) []plan.Action {
	whites, colors := house.Capability(d, house.ColorTemperature), house.Capability(d, house.Color)
	kelvin := f.kelvin
	if f.color == "ffffff" && colors == nil {
		kelvin = plainWhite
	}
	switch rgb, _ := hex.DecodeString(f.color); {
	case kelvin > 0 && whites != nil:
		return set(house.ColorTemperature, house.Number(min(max(kelvin, whites.GetMin()), whites.GetMax())))
	case colors == nil:
		return nil
	case len(rgb) == 3:
		return set(house.Color, house.RGB(rgb[0], rgb[1], rgb[2]))
	case kelvin < plainWhite:
		return set(house.Color, house.RGB(255, 180, 107))
	}
	return set(house.Color, house.RGB(255, 255, 255))
}

// pick sets the choice on the capability that was named, or else on the first that offers it.
func (f *frame) pick(d *housev1.Device) []plan.Action {
	var found []plan.Action
	for _, capability := range d.GetCapabilities() {
		at := slices.IndexFunc(capability.GetChoices(), func(choice string) bool { return strings.EqualFold(choice, f.choice) })
		if at < 0 || capability.GetShape() != housev1.Shape_SHAPE_CHOICE {
			continue
		}
		if found == nil || capability.GetName() == f.property {
			found = set(capability.GetName(), house.Text(capability.GetChoices()[at]))
		}
	}
	return found
}

// lacks names what a device must be missing if it cannot do this.
func (f *frame) lacks() string {
	switch {
	case f.color != "" || f.kelvin > 0:
		return house.Color
	case f.hasValue():
		return f.wanted()
	}
	return f.act
}
