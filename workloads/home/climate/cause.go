package climate

import (
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// Some integrations report a command as done at once, and take that back at the next poll if it has
// not arrived. So a report within echoTime may be undone without that being a person's doing: up to
// maxRelapses times in a row, or any number once enough recoveries prove that the integration does it.
const (
	echoTime    = 5 * time.Second
	maxRelapses = 2
	proof       = 2
)

func (r *record) optimistic() bool { return r.Recoveries >= proof }

// cause is why a device's mode or setpoint changed.
type cause int

const (
	// foreign is a change that none of Nova's commands accounts for.
	foreign cause = iota
	answer
	echo
	relapse
)

// explain accounts for a change in one field of the setting, and updates the commands to match.
func (r *record) explain(device *housev1.Device, from, to setting, now time.Time) cause {
	is := func(s setting) bool {
		return to.Mode != "" && s.Mode == to.Mode || s.Setpoint != 0 && sameSetpoint(s.Setpoint, to.Setpoint, r.Unit)
	}
	if i := slices.IndexFunc(r.Unanswered, func(c command) bool { return c.echoed() && c.Undo == to }); i >= 0 && r.mayRelapse(device, r.Unanswered[i]) {
		c := &r.Unanswered[i]
		if !r.counted(*c) {
			r.Relapses++
		}
		c.Undo, c.Relapsed = setting{}, true
		if r.Asked.Mode == "" {
			r.Asked.Mode, r.Attempts = r.Seen.Mode, r.Relapses
		}
		if c.Mode != "" && c.At.Equal(r.AskedAt) {
			r.Asked.Mode = c.Mode
		}
		return relapse
	}
	fits := func(c command) bool { return !c.echoed() && is(c.setting) }
	if i := slices.IndexFunc(r.Unanswered, func(c command) bool { return fits(c) && !c.Relapsed && now.Sub(c.At) <= echoTime }); i >= 0 && from != (setting{}) {
		r.Unanswered[i].Undo = from
		return echo
	}
	// The oldest is struck off. A repeat of it stays, as that may still arrive.
	i := slices.IndexFunc(r.Unanswered, fits)
	if i < 0 {
		return foreign
	}
	if r.Relapses = 0; r.Unanswered[i].Relapsed {
		r.Recoveries = proof
	}
	r.Unanswered = slices.Delete(r.Unanswered, i, i+1)
	return answer
}

// mayRelapse gives no such doubt to a plain heater that goes off again: that is how people answer
// one that they do not want.
func (r *record) mayRelapse(device *housev1.Device, c command) bool {
	return device.GetCause() == housev1.Cause_CAUSE_UNSPECIFIED && (r.optimistic() || r.Relapses < maxRelapses || r.counted(c)) &&
		(device.GetKind() == house.KindClimate || r.Seen.Mode.runs())
}

// counted keeps a mode and a setpoint that were sent together from counting as two relapses.
func (r *record) counted(c command) bool {
	return slices.ContainsFunc(r.Unanswered, func(other command) bool { return other.Relapsed && other.At.Equal(c.At) })
}
