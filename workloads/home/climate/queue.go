package climate

import (
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	modeDebounce     = 1500 * time.Millisecond
	setpointDebounce = 2 * time.Second
	// A device that does not respond is asked less and less often, down to this.
	slowestStart = 15 * time.Minute
	slowestStop  = 2 * time.Minute
)

// queue holds at most one setting for each device: the last that the planner wanted.
type queue map[string]queued

type queued struct {
	setting
	since time.Time
}

// offer replaces what waits for a device, and says when that may be sent. Zero means that there is nothing to send.
func (q queue) offer(device *housev1.Device, id string, r *record, wanted setting, now time.Time) (due time.Time) {
	blind := device.GetAssumed() && !r.StopOrdered.IsZero() && r.StopsSent < blindStops
	if !r.live() || wanted.Mode == "" || r.has(wanted) && !blind {
		if delete(q, id); r.live() {
			r.forgetAsked()
		}
		return time.Time{}
	}
	if q[id].setting != wanted {
		q[id] = queued{wanted, now}
	}
	due = notAfter(q[id].since, now).Add(setpointDebounce)
	if wanted.Mode != r.Seen.Mode {
		due = notAfter(q[id].since, now).Add(modeDebounce)
	}
	switch {
	case blind && r.StopsSent > 0:
		return later(due, r.AskedAt.Add(r.Polling))
	case r.Asked.Mode == "", wanted.Mode == off && r.Asked.Mode != off:
		return due
	}
	// Until it has had time to report, asking again would only chase it.
	slowest := slowestStart
	if wanted.Mode == off {
		slowest = slowestStop
	}
	wait := r.Polling << min(max(r.Attempts-2, 0), 10)
	return later(due, r.AskedAt.Add(max(min(wait, slowest), r.Polling)))
}

// take turns a setting into actions, and notes that they are about to be sent.
func (r *record) take(device *housev1.Device, wanted setting, now time.Time) []*housev1.Action {
	if wanted.Mode != r.Asked.Mode {
		r.forgetAsked()
	}
	r.Asked, r.AskedAt = wanted, now
	r.Attempts++
	if wanted.Mode == off {
		r.StopsSent++
	}
	var actions []*housev1.Action
	set := func(capability string, value *housev1.Value, asked setting) {
		actions = append(actions, &housev1.Action{Target: &housev1.Action_Device{Device: device.GetId()}, Capability: capability, Value: value})
		r.Unanswered = append(r.Unanswered, command{setting: asked, At: now})
	}
	switch {
	case wanted.Mode == r.Seen.Mode && wanted.Mode != off:
	case device.GetKind() == house.KindClimate:
		set(house.Mode, house.Text(string(wanted.Mode)), setting{Mode: wanted.Mode})
	default:
		set(house.Power, house.On(wanted.Mode != off), setting{Mode: wanted.Mode})
	}
	if wanted.Setpoint != 0 && !sameSetpoint(wanted.Setpoint, r.Seen.Setpoint, r.Unit) {
		set(house.TargetTemperature, house.Number(wanted.Setpoint), setting{Setpoint: wanted.Setpoint})
	}
	return actions
}
