package climate

import (
	"math"
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	// A command may take effect for this long, or for three polling periods.
	commandLife = 5 * time.Minute
	// Equipment that does not report back is told to stop this many times.
	blindStops = 2
)

// settingOf reads a device. The mode is empty when unknown.
func settingOf(device *housev1.Device) setting {
	if device.GetKind() == house.KindClimate {
		return setting{
			Mode:     mode(house.Capability(device, house.Mode).GetValue().GetText()),
			Setpoint: house.Capability(device, house.TargetTemperature).GetValue().GetNumber(),
		}
	}
	return setting{Mode: modeOf(house.Capability(device, house.Power).GetValue())}
}

func modeOf(power *housev1.Value) mode {
	switch {
	case power == nil:
		return ""
	case power.GetOn():
		return heat
	default:
		return off
	}
}

// sameSetpoint allows for a unit that keeps whole degrees, perhaps of the other scale.
func sameSetpoint(a, b float64, unit string) bool {
	if unit == "°F" {
		return math.Abs(a-b) <= 1
	}
	return math.Abs(a-b) <= 0.55
}

// has reports whether the device's last report shows a setting.
func (r *record) has(wanted setting) bool {
	return wanted.Mode == r.Seen.Mode && (wanted.Setpoint == 0 || sameSetpoint(wanted.Setpoint, r.Seen.Setpoint, r.Unit))
}

// witness takes in the device's state, and reports whether someone other than Nova has changed it.
func (r *record) witness(device *housev1.Device, linkUp bool, now time.Time) (byOthers bool) {
	r.rewind(now)
	seen := settingOf(device)
	if !linkUp || !device.GetAvailable() || seen.Mode == "" {
		if linkUp && !r.Lost {
			r.Lost = true
			if r.Seen.Mode.runs() {
				r.Ran, r.Stopped = r.Seen.Mode, now
			}
		}
		r.liveSince = time.Time{}
		return false
	}
	unwatched := !r.live()
	if unwatched {
		r.liveSince = now
	}
	before, unit := r.Seen, house.Capability(device, house.TargetTemperature).GetUnit()
	// A power cut, which may have stopped Nova too, leaves a unit off and a switch either way.
	powerCut := r.Lost || unwatched && device.GetCause() == housev1.Cause_CAUSE_UNSPECIFIED && (seen.Mode == off || device.GetKind() != house.KindClimate)
	known := before.Mode != "" && !powerCut
	sameUnit := unit == r.Unit
	r.EntityID, r.Seen, r.Unit, r.Lost = device.GetEntityId(), seen, unit, false

	if seen.Setpoint != before.Setpoint {
		cause := r.explain(device, setting{Setpoint: before.Setpoint}, setting{Setpoint: seen.Setpoint}, now)
		// Many units keep a setpoint for each mode, and report it a little after the mode.
		followsMode := seen.Mode != before.Mode || now.Sub(r.ModeAt) <= r.Polling && r.Asked.Setpoint != 0
		byOthers = cause == foreign && !followsMode && sameUnit && seen.Mode.runs() && before.Setpoint != 0 && seen.Setpoint != 0
	}
	hadStopped := before.Mode == off && r.ModeAt.After(r.StopOrdered)
	if seen.Mode != before.Mode {
		cause := r.explain(device, setting{Mode: before.Mode}, setting{Mode: seen.Mode}, now)
		r.noteRun(before.Mode, cause, now)
		byOthers = cause == foreign
	}
	if byOthers = byOthers && known; byOthers {
		r.Unanswered, r.Relapses = slices.DeleteFunc(r.Unanswered, command.echoed), 0
		if hadStopped {
			r.StopOrdered = time.Time{}
		}
	}
	r.settle(device, now)
	return byOthers
}

// noteRun dates starts and stops by their reports, which are seldom earlier than the event, so rests err long.
func (r *record) noteRun(before mode, cause cause, now time.Time) {
	if r.ModeAt = now; cause == relapse && (r.optimistic() || r.Seen.Mode.runs()) {
		r.history = r.Earlier
		return
	}
	r.Earlier = r.history
	if before.runs() {
		r.Ran, r.Stopped, r.Early = before, now, cause == echo
	}
	if r.Seen.Mode.runs() && before != "" {
		r.Starts = append(slices.Clone(r.Starts[max(len(r.Starts)-startsPerHour+1, 0):]), now)
	}
}

// settle forgets what has been done, and what can no longer happen.
func (r *record) settle(device *housev1.Device, now time.Time) {
	r.Unanswered = slices.DeleteFunc(r.Unanswered, func(c command) bool {
		age := now.Sub(later(c.At, r.liveSince))
		stood := c.echoed() && age > r.Polling+echoTime
		if stood && r.Relapses > 0 {
			r.Relapses, r.Recoveries = 0, min(r.Recoveries+1, proof)
		}
		return stood || age > max(commandLife, 3*r.Polling)
	})
	if r.Asked.Mode != "" && r.has(r.Asked) {
		r.forgetAsked()
	}
	if r.StopOrdered.IsZero() || r.Seen.Mode != off || r.mayStart() || slices.ContainsFunc(r.Unanswered, command.echoed) {
		return
	}
	// An "off" from before the order may be out of date until the next poll.
	current := r.ModeAt.After(r.StopOrdered) || now.Sub(later(r.StopOrdered, r.liveSince)) > r.Polling
	if current && (!device.GetAssumed() || r.StopsSent >= blindStops) {
		r.StopOrdered = time.Time{}
	}
}

func (r *record) forgetAsked() { r.Asked, r.Attempts, r.Refusal = setting{}, 0, "" }

// rewind keeps a clock that was put back from lengthening every wait by as much.
func (r *record) rewind(now time.Time) {
	for _, at := range []*time.Time{&r.ModeAt, &r.Stopped, &r.AskedAt, &r.StopOrdered, &r.liveSince} {
		*at = notAfter(*at, now)
	}
	for i := range r.Starts {
		r.Starts[i] = notAfter(r.Starts[i], now)
	}
	for i := range r.Unanswered {
		r.Unanswered[i].At = notAfter(r.Unanswered[i].At, now)
	}
}

func notAfter(at, now time.Time) time.Time {
	if at.After(now) {
		return now
	}
	return at
}
