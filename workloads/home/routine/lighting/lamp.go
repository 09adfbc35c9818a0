package lighting

import (
	"math"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	// settling is how long a lamp that has come on gets to finish reporting how.
	settling = 2 * time.Second
	// fading is how long any value on the way to what Nova asked is taken for Nova's doing.
	fading = 2 * time.Minute
	// A lamp that was out of reach for longer than this was switched off at the wall.
	outage = 5 * time.Minute
	// crossing is how long a call may be on its way while someone switches the lamp off.
	crossing = 3 * time.Second
	// A reading may wander this far, and land twice as far from what was asked.
	brightnessNoise, kelvinNoise = 2, 50
)

// look is how a lamp that is on shines. Zero is a value that it does not have.
type look struct {
	Brightness float64 `json:"brightness,omitempty"`
	Kelvin     float64 `json:"kelvin,omitempty"`
	Color      string  `json:"color,omitempty"`
	Effect     string  `json:"effect,omitempty"`
}

func lookOf(device *housev1.Device) look {
	value := func(name string) *housev1.Value { return house.Capability(device, name).GetValue() }
	return look{value(house.Brightness).GetNumber(), value(house.ColorTemperature).GetNumber(), house.Format(value(house.Color)), value(house.Effect).GetText()}
}

// between reports whether a look lies on the way from one to another, give or take some noise.
func (l look) between(from, to look, noises float64) bool {
	within := func(value, a, b, slack float64) bool { return value >= min(a, b)-slack && value <= max(a, b)+slack }
	return l.Color == to.Color && l.Effect == to.Effect &&
		within(l.Brightness, from.Brightness, to.Brightness, noises*brightnessNoise) && within(l.Kelvin, from.Kelvin, to.Kelvin, noises*kelvinNoise)
}

func (l look) like(other look) bool { return l.between(other, other, 1) }

// lamp is what Nova remembers of one, across restarts too.
type lamp struct {
	On bool `json:"on,omitempty"`
	// CameOn and WentOff are when Nova last saw it do so, and Lost is set while it is out of reach.
	CameOn  time.Time `json:"cameOn,omitzero"`
	WentOff time.Time `json:"wentOff,omitzero"`
	Lost    time.Time `json:"lost,omitzero"`
	Settled bool      `json:"settled,omitempty"`
	// Seen is how it shone when it was last on.
	Seen look `json:"seen,omitzero"`
	// Own is the brightness that someone last gave it, which it gets back by day.
	Own     float64 `json:"own,omitempty"`
	Yielded bool    `json:"yielded,omitempty"`
	Asked   call    `json:"asked,omitzero"`
	// NotBefore keeps it to one call a beat.
	NotBefore time.Time `json:"-"`
}

// call is what Nova last asked of a lamp since it came on.
type call struct {
	At      time.Time `json:"at"`
	From    look      `json:"from"`
	To      look      `json:"to"`
	Reached bool      `json:"reached,omitempty"`
}

// observe takes in a reading. It reports whether Nova's own call has just undone someone's switching off.
func (l *lamp) observe(device *housev1.Device, now time.Time) (relit bool) {
	power, shines := house.Capability(device, house.Power).GetValue(), lookOf(device)
	if power == nil {
		if l.Lost.IsZero() {
			l.Lost = now
		}
		return false
	}
	unplugged := !l.Lost.IsZero() && (now.Sub(l.Lost) > outage || !shines.like(l.Seen))
	if l.Lost = (time.Time{}); l.On && (unplugged || !power.GetOn()) {
		l.On, l.WentOff, l.Settled, l.Yielded = false, now, false, false
	}
	switch {
	case !power.GetOn():
	case !l.On:
		l.On, l.CameOn = true, now
		relit = !unplugged && !l.Asked.Reached && now.Sub(l.Asked.At) < crossing && shines.like(l.Asked.To)
		if relit {
			l.Seen = shines
		}
		l.Asked = call{}
	case l.Settled:
		l.compare(shines, now)
	}
	return relit
}

// compare yields to any change that Nova's last call does not account for.
func (l *lamp) compare(shines look, now time.Time) {
	asked := &l.Asked
	recent := now.Sub(asked.At) < fading
	switch {
	case shines.like(l.Seen):
		// Seen stays, so that small turns of a dial add up.
	case !asked.At.IsZero() && !asked.Reached && shines.like(asked.To):
		l.Seen, asked.From, asked.Reached = shines, asked.To, true
	case recent && !l.Yielded && shines.between(asked.From, asked.To, 2):
		l.Seen = shines
	default:
		l.Yielded = true
		l.adopt(shines)
	}
}

// adopt takes a look that was not Nova's doing.
func (l *lamp) adopt(shines look) {
	if math.Abs(shines.Brightness-l.Seen.Brightness) > brightnessNoise {
		l.Own = shines.Brightness
	}
	l.Seen = shines
}

// settle judges how a lamp came on. One that an app, a scene or an automation brought on at new
// values has been set; one that a switch brought on at its own default has not.
func (l *lamp) settle(device *housev1.Device, through requests) {
	shines := lookOf(device)
	atItsOwn := math.Abs(shines.Brightness-l.Own) <= brightnessNoise && shines.like(look{shines.Brightness, l.Seen.Kelvin, l.Seen.Color, l.Seen.Effect})
	changed := l.Seen != look{} && !shines.like(l.Seen) && !atItsOwn
	l.Settled, l.Yielded = true, changed && device.GetCause() != housev1.Cause_CAUSE_UNSPECIFIED && !through.switchedOn
	l.adopt(shines)
}

// wanted is the look to ask for, or false when there is nothing to ask. A lamp brightens only as it
// comes on, since dawn must not wake whoever sleeps beside it. Nothing is asked twice.
func (l *lamp) wanted(device *housev1.Device, t target, justOn bool) (look, bool) {
	fit := func(name string, value, seen, asked, noise float64) float64 {
		capability := house.Capability(device, name)
		value = min(max(value, capability.GetMin()), capability.GetMax())
		if seen == 0 || capability.GetSensitive() || value == asked || math.Abs(value-seen) <= noise {
			return 0
		}
		return value
	}
	var change look
	if brightness := min(l.Own, t.ceiling); justOn || brightness < l.Seen.Brightness {
		change.Brightness = fit(house.Brightness, brightness, l.Seen.Brightness, l.Asked.To.Brightness, brightnessNoise)
	}
	if t.kelvin > 0 {
		change.Kelvin = fit(house.ColorTemperature, t.kelvin, l.Seen.Kelvin, l.Asked.To.Kelvin, kelvinNoise)
	}
	return change, change != look{}
}

// ask notes a call, and returns its actions.
func (l *lamp) ask(device string, change look, now time.Time) (actions []*housev1.Action) {
	to := l.Seen
	if !l.Asked.At.IsZero() {
		to = l.Asked.To
	}
	if change.Brightness > 0 {
		to.Brightness, actions = change.Brightness, append(actions, set(device, house.Brightness, house.Number(change.Brightness)))
	}
	if change.Kelvin > 0 {
		to.Kelvin, actions = change.Kelvin, append(actions, set(device, house.ColorTemperature, house.Number(change.Kelvin)))
	}
	l.Asked = call{At: now, From: l.Seen, To: to}
	return actions
}

func set(device, capability string, value *housev1.Value) *housev1.Action {
	return &housev1.Action{Target: &housev1.Action_Device{Device: device}, Capability: capability, Value: value}
}
