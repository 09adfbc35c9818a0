package climate

import (
	"math"
	"slices"
	"time"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	"nova.home.arpa/nova/workloads/home/config"
)

// Temperatures here are in degrees Celsius.
const (
	compressorRest = 10 * time.Minute
	startsPerHour  = 3
	// Heating and cooling are at least reversalGap apart. Until reversalCalm, a thermostat in auto
	// also needs the room to be reversalDrift from its target.
	reversalGap   = 30 * time.Minute
	reversalCalm  = 3 * time.Hour
	reversalDrift = 3
	// freshBand takes the band's place after a request, so that half a degree more is not ignored.
	freshBand = 0.2
	// Heaters join an air conditioner at this many bands below the target.
	boostBands = 1.5
	// overdrive is how far past the target a unit is set, so that its own thermistor does not cycle
	// it. It is also where the unit levels off if Nova can no longer reach it.
	overdrive = 4
)

// zone is all that the planner knows of one zone.
type zone struct {
	config.Climate
	name string
	// wishes has its mode and target filled in.
	wishes wishes
	target float64
	room   reading
	// related are the indexes of the zones that lie around or inside this one.
	related   []int
	depth     int
	equipment []equipment
	// strangers are the climate devices in related zones that no thermostat controls.
	strangers []equipment
}

// equipment is one device, as it is now.
type equipment struct {
	record
	id, name                 string
	compressor, heats, cools bool
	// Its setpoint's bounds, which are equal when it has none.
	lowest, highest float64
}

func (e *equipment) can(direction mode) bool {
	return direction == heat && e.heats || direction == cool && e.cools
}

// decision is what one zone's equipment should be doing, and why.
type decision struct {
	state  climatev1.State
	reason string
	until  time.Time
	// wanted has a setting for each piece of equipment. A zero one leaves it alone.
	wanted []setting
}

// hold is a guard's answer. It is zero when nothing holds.
type hold struct {
	reason string
	until  time.Time
}

// plan decides for every zone. It is a pure function, and keeps nothing between calls.
func plan(zones []zone, linkUp bool, now time.Time) []decision {
	needs := make([]mode, len(zones))
	for i := range zones {
		needs[i] = zones[i].need()
	}
	decisions := make([]decision, len(zones))
	for i := range zones {
		z, d := &zones[i], &decisions[i]
		d.wanted = make([]setting, len(z.equipment))
		if z.wishes.On {
			for j, e := range z.equipment {
				if !e.Manual {
					d.wanted[j].Mode = off
				}
			}
		}
		if needs[i] == "" {
			z.rest(d)
		} else if held := z.opposition(zones, needs, needs[i], now); held.reason != "" {
			d.wait(needs[i], held)
		} else {
			z.run(d, needs[i], now)
		}
		z.admit(d, linkUp)
	}
	return decisions
}

// shortfall is how far the room has to go in a direction.
func (z *zone) shortfall(direction mode) float64 {
	// Rounding keeps 21 − 20.8 from falling short of 0.2.
	short := math.Round((z.target-z.room.degrees)*1e6) / 1e6
	if direction == cool {
		return -short
	}
	return short
}

// need is the way in which the room must move, or nothing. Equipment starts a band from the target
// and stops at it.
func (z *zone) need() mode {
	if !z.wishes.On || z.wishes.suspended() || !z.room.known {
		return ""
	}
	for _, direction := range []mode{heat, cool} {
		band := z.Band
		if z.wishes.Fresh {
			band = min(band, freshBand*z.Degree())
		}
		going := slices.ContainsFunc(z.equipment, func(e equipment) bool { return !e.Lost && e.heading() == direction })
		if short := z.shortfall(direction); z.can(direction) && !z.wishes.Mode.opposes(direction) && (short >= band || going && short > 0) {
			return direction
		}
	}
	return ""
}

// rest explains a zone that needs nothing.
func (z *zone) rest(d *decision) {
	switch {
	case !z.wishes.On:
		d.state = climatev1.State_STATE_OFF
	case z.wishes.suspended():
		d.state, d.reason, d.until = climatev1.State_STATE_SUSPENDED, z.wishes.SuspendedFor, z.wishes.SuspendedUntil
	case !z.room.known:
		d.state, d.reason = climatev1.State_STATE_UNABLE, z.room.problem
	case !slices.ContainsFunc(z.equipment, func(e equipment) bool { return e.live() }):
		d.state, d.reason = climatev1.State_STATE_UNABLE, "none of its equipment can be reached"
	case z.shortfall(cool) >= 2*z.Band:
		d.state, d.reason = climatev1.State_STATE_IDLE, "the room is warmer than its target, and the thermostat only heats"
	case z.shortfall(heat) >= 2*z.Band:
		d.state, d.reason = climatev1.State_STATE_IDLE, "the room is cooler than its target, and the thermostat only cools"
	default:
		d.state, d.reason = climatev1.State_STATE_IDLE, z.room.problem
	}
}

// outranks says which of two nested zones has its way: the one last set, or else the inner.
func (z *zone) outranks(other *zone) bool {
	if !z.wishes.AskedAt.Equal(other.wishes.AskedAt) {
		return z.wishes.AskedAt.After(other.wishes.AskedAt)
	}
	return z.depth > other.depth
}

// opposition keeps heating and cooling apart, within a zone and between nested ones.
func (z *zone) opposition(zones []zone, needs []mode, direction mode, now time.Time) hold {
	gap := reversalGap
	if z.wishes.Mode == auto && z.shortfall(direction) < reversalDrift*z.Degree() {
		gap = reversalCalm
	}
	held := against(z.equipment, direction, gap, now)
	if held.reason != "" && held.until.IsZero() {
		// It is being switched off.
		held.until = now.Add(gap).Truncate(time.Minute).Add(time.Minute)
	}
	holds := []hold{against(z.strangers, direction, 0, now)}
	for _, i := range z.related {
		other, gap := &zones[i], time.Duration(0)
		if other.wishes.On && other.outranks(z) {
			if gap = reversalGap; needs[i].opposes(direction) {
				return hold{reason: other.name + " needs " + needs[i].doing()}
			}
		}
		holds = append(holds, against(other.equipment, direction, gap, now))
	}
	for _, other := range holds {
		if other.reason != "" && other.until.IsZero() {
			return other
		}
		if other.until.After(held.until) {
			held = other
		}
	}
	return held
}

// against finds equipment that works the other way, may be about to, or did less than a gap ago.
func against(all []equipment, direction mode, gap time.Duration, now time.Time) (held hold) {
	opposite := heat
	if direction == heat {
		opposite = cool
	}
	for _, e := range all {
		coming := slices.ContainsFunc(e.Unanswered, func(c command) bool { return c.Mode.opposes(direction) && !c.echoed() })
		if !e.Lost && (e.Seen.Mode.opposes(direction) || coming) {
			return hold{reason: e.name + " is " + opposite.doing()}
		}
		if until := e.Stopped.Add(gap); e.Ran.opposes(direction) && until.After(now) && until.After(held.until) {
			held = hold{e.name + " was " + opposite.doing() + " a short while ago", until}
		}
	}
	return held
}

// guard protects a compressor. Starts are spread evenly, so that the hour's last is not followed by
// a long wait; only a request may take one early.
func (e *equipment) guard(direction mode, fresh bool, now time.Time) (held hold) {
	if !e.compressor || e.Seen.Mode == direction && e.heading() == direction {
		return hold{}
	}
	raise := func(reason string, until time.Time) {
		if until.After(now) && until.After(held.until) {
			held = hold{reason, until}
		}
	}
	const resting = "the compressor is resting"
	if raise(resting, e.Stopped.Add(compressorRest)); e.Early {
		raise(resting, e.Stopped.Add(compressorRest+e.Polling))
	}
	if e.Seen.Mode.runs() {
		raise(resting, now.Add(compressorRest).Truncate(time.Minute).Add(time.Minute))
	}
	if n := len(e.Starts); n > 0 && !fresh {
		raise(resting, e.Starts[n-1].Add(time.Hour/startsPerHour))
	}
	if n := len(e.Starts); n >= startsPerHour {
		raise("the compressor has started three times in the last hour", e.Starts[n-startsPerHour].Add(time.Hour+e.Polling))
	}
	return held
}

// run picks the equipment for a direction: air conditioners first, as they cost less to run.
func (z *zone) run(d *decision, direction mode, now time.Time) {
	var (
		soonest hold
		serving bool
		problem = "none of its equipment can be reached"
	)
	for i, e := range z.equipment {
		if !e.compressor || !e.live() || !e.can(direction) {
			continue
		}
		if held := e.guard(direction, z.wishes.Fresh, now); held.reason == "" {
			d.wanted[i], serving = z.drive(e, direction), serving || e.trouble() == ""
		} else if soonest.reason == "" || held.until.Before(soonest.until) {
			soonest = held
		}
	}
	for i, e := range z.equipment {
		switch {
		case e.compressor || !e.live() || !e.can(direction):
		case z.room.problem != "":
			problem = z.room.problem
		case !serving && soonest.reason == "", e.heading() == heat, z.shortfall(heat) >= boostBands*z.Band:
			d.wanted[i] = z.drive(e, heat)
		}
	}

	d.state, d.reason = climatev1.State_STATE_UNABLE, problem
	if soonest.reason != "" {
		d.wait(direction, soonest)
	}
	for i, e := range z.equipment {
		switch {
		case d.wanted[i].Mode != direction:
		case e.Seen.Mode == direction:
			d.state, d.reason, d.until = pick(direction, climatev1.State_STATE_HEATING, climatev1.State_STATE_COOLING), z.room.problem, time.Time{}
			return
		case e.trouble() != "":
			if d.state == climatev1.State_STATE_UNABLE {
				d.reason = e.trouble()
			}
		default:
			d.state, d.reason, d.until = pick(direction, climatev1.State_STATE_STARTING_TO_HEAT, climatev1.State_STATE_STARTING_TO_COOL), "", time.Time{}
		}
	}
}

func (z *zone) drive(e equipment, direction mode) setting {
	if e.lowest == e.highest {
		return setting{Mode: direction}
	}
	past := pick(direction, 1.0, -1.0) * overdrive * z.Degree()
	return setting{direction, min(max(math.Round(z.target+past), e.lowest), e.highest)}
}

// trouble says why the device is not doing as it is asked, once that is more than slowness.
func (e *equipment) trouble() string {
	const patience = 3
	switch {
	case e.Asked.Mode == "" || e.Asked.Mode == e.Seen.Mode:
		return ""
	case e.Refusal != "":
		return e.name + " could not be set, as " + e.Refusal
	case e.Attempts >= patience:
		return e.name + " is not responding"
	default:
		return ""
	}
}

// admit corrects a state that would claim more than is known.
func (z *zone) admit(d *decision, linkUp bool) {
	quiet := d.state == climatev1.State_STATE_OFF || d.state == climatev1.State_STATE_IDLE
	for i, e := range z.equipment {
		ordered := !e.StopOrdered.IsZero()
		if ordered {
			d.wanted[i] = setting{Mode: off}
		}
		if quiet && d.wanted[i].Mode == off && e.Seen.Mode.runs() && (e.live() || ordered) {
			d.state, d.reason = climatev1.State_STATE_STOPPING, e.trouble()
			if !e.live() {
				d.reason = e.name + " cannot be reached"
			}
		}
	}
	if !linkUp && d.state != climatev1.State_STATE_OFF && d.state != climatev1.State_STATE_SUSPENDED {
		d.state, d.reason, d.until = climatev1.State_STATE_UNABLE, "Home Assistant is not connected", time.Time{}
	}
}

func (d *decision) wait(direction mode, held hold) {
	d.state = pick(direction, climatev1.State_STATE_WAITING_TO_HEAT, climatev1.State_STATE_WAITING_TO_COOL)
	d.reason, d.until = held.reason, held.until
}

func pick[T any](direction mode, heating, cooling T) T {
	if direction == heat {
		return heating
	}
	return cooling
}
