package climate

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/gate"
)

const (
	thermostatPrefix = "thermostat."
	// class tells a zone's thermostat from the units behind it.
	class = "zone"
)

// activities never say heating or cooling of equipment that has only been asked to.
var activities = map[climatev1.State]string{
	climatev1.State_STATE_OFF:              "off",
	climatev1.State_STATE_IDLE:             "idle",
	climatev1.State_STATE_HEATING:          "heating",
	climatev1.State_STATE_COOLING:          "cooling",
	climatev1.State_STATE_STARTING_TO_HEAT: "starting",
	climatev1.State_STATE_STARTING_TO_COOL: "starting",
	climatev1.State_STATE_WAITING_TO_HEAT:  "waiting",
	climatev1.State_STATE_WAITING_TO_COOL:  "waiting",
	climatev1.State_STATE_SUSPENDED:        "suspended",
	climatev1.State_STATE_UNABLE:           "stalled",
	climatev1.State_STATE_STOPPING:         "stopping",
}

// face is all that a thermostat shows in the house.
type face struct {
	zone, name, unit, activity             string
	on, heats, cools, known                bool
	mode                                   mode
	target, lowest, highest, step, degrees float64
}

func (s *Service) publish() {
	faces := make([]face, len(s.zones))
	for i, z := range s.zones {
		faces[i] = face{
			zone: z.Zone, name: z.name, unit: z.Unit, activity: activities[s.decisions[i].state],
			on: z.wishes.On, mode: z.wishes.Mode, heats: z.can(heat), cools: z.can(cool), known: z.room.known,
			target: z.target, lowest: z.MinTarget, highest: z.MaxTarget, step: z.step(), degrees: tenths(z.room.degrees),
		}
	}
	if slices.Equal(faces, s.published) {
		return
	}
	s.published = faces
	devices := make([]*housev1.Device, len(faces))
	for i, f := range faces {
		devices[i] = f.device()
	}
	s.deps.Publish(devices)
}

func tenths(degrees float64) float64 { return math.Round(degrees*10) / 10 }

func (f face) device() *housev1.Device {
	modes := &housev1.Capability{Name: house.Mode, Shape: housev1.Shape_SHAPE_CHOICE, Choices: []string{string(off)}, Value: house.Text(string(off))}
	for _, m := range []mode{heat, cool, auto} {
		if m == f.mode || (f.heats || m == cool) && (f.cools || m == heat) {
			modes.Choices = append(modes.Choices, string(m))
		}
	}
	if f.on {
		modes.Value = house.Text(string(f.mode))
	}
	temperature := &housev1.Capability{Name: house.Temperature, Shape: housev1.Shape_SHAPE_READING, Unit: f.unit}
	if f.known {
		temperature.Value = house.Number(f.degrees)
	}
	return &housev1.Device{
		Id: thermostatPrefix + f.zone, Name: f.name + " Thermostat", Zone: f.zone, Kind: house.KindClimate, Class: class,
		Available: true, Shown: true, Spoken: true,
		Capabilities: []*housev1.Capability{
			{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(f.on)},
			modes,
			{
				Name: house.TargetTemperature, Shape: housev1.Shape_SHAPE_RANGE, Value: house.Number(f.target),
				Unit: f.unit, Min: f.lowest, Max: f.highest, Step: f.step, Tolerance: 0.01,
			},
			temperature,
			{Name: house.Activity, Shape: housev1.Shape_SHAPE_READING, Value: house.Text(f.activity)},
		},
	}
}

// Handle carries out an action on a thermostat. What the gate then verifies is that it was taken.
func (s *Service) Handle(ctx context.Context, action *housev1.Action) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := clock()
	s.review(now)
	if !s.wish(action.GetDevice(), action.GetCapability(), action.GetValue(), gate.RequestOf(ctx), now) {
		return errors.New("that zone no longer has a thermostat")
	}
	s.conclude(ctx, now)
	return nil
}

// conclude stores a change before it shows, as showing it is what acknowledges it.
func (s *Service) conclude(ctx context.Context, now time.Time) {
	s.saveOrGoOn(ctx)
	s.review(now)
	s.wake()
}

// wish notes a request to a thermostat, and reports whether the device is one. A person who sets a
// target wants it now, so that also switches the thermostat on and ends a suspension. A routine's
// target does neither.
func (s *Service) wish(device, capability string, value *housev1.Value, request *housev1.ExecuteRequest, now time.Time) bool {
	id, isThermostat := strings.CutPrefix(device, thermostatPrefix)
	i := s.indexOf(id)
	if !isThermostat || i < 0 {
		return false
	}
	w, byPerson := s.wishes[id], request.GetChannel() != housev1.Channel_CHANNEL_ROUTINE
	switch {
	case capability == house.Power && !value.GetOn(), capability == house.Mode && mode(value.GetText()) == off:
		s.switchOff(id, now)
		return true
	case capability == house.TargetTemperature:
		w.Target, w.Unit = new(value.GetNumber()), s.zones[i].Unit
		if !w.On && !byPerson || switchesOff(request, device) {
			return true
		}
	case capability == house.Mode:
		w.Mode = mode(value.GetText())
	}
	if byPerson {
		s.resume(id)
	}
	w.On, w.AskedAt, w.Fresh = true, now, true
	for _, r := range s.records {
		if r.Zone == id {
			r.StopOrdered = time.Time{}
		}
	}
	return true
}

// switchesOff reports whether a request also switches a device off, which a target beside it must not undo.
func switchesOff(request *housev1.ExecuteRequest, device string) bool {
	return slices.ContainsFunc(request.GetActions(), func(action *housev1.Action) bool {
		stops := action.GetCapability() == house.Power && !action.GetValue().GetOn() || action.GetValue().GetText() == string(off)
		return stops && action.GetDevice() == device
	})
}

func (s *Service) indexOf(id string) int {
	return slices.IndexFunc(s.zones, func(z zone) bool { return z.Zone == id })
}

// Witness sees each request that the gate has authorised. One that is already met sends nothing and
// changes no reading, and still says what someone wants: a heater that is told to be off must stay
// off, and a thermostat that is set to the target it had must come on.
func (s *Service) Witness(ctx context.Context, request *housev1.ExecuteRequest, outcomes []*housev1.Outcome) {
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(outcome *housev1.Outcome) bool {
		taken := outcome.GetVerdict() == housev1.Verdict_VERDICT_UNSPECIFIED || outcome.GetVerdict() == housev1.Verdict_VERDICT_ALREADY
		return !taken || !slices.Contains([]string{house.Power, house.Mode, house.TargetTemperature}, outcome.GetCapability())
	})
	if request.GetChannel() == housev1.Channel_CHANNEL_CLIMATE || len(outcomes) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(outcomes, func(outcome *housev1.Outcome) bool {
		return s.records[outcome.GetDevice()] != nil || strings.HasPrefix(outcome.GetDevice(), thermostatPrefix)
	}) {
		return
	}
	now := clock()
	s.review(now)
	for _, outcome := range outcomes {
		r := s.records[outcome.GetDevice()]
		switch already := outcome.GetVerdict() == housev1.Verdict_VERDICT_ALREADY; {
		case r == nil:
			if already {
				s.wish(outcome.GetDevice(), outcome.GetCapability(), outcome.GetWanted(), request, now)
			}
		case slices.ContainsFunc(outcomes, func(other *housev1.Outcome) bool { return other.GetDevice() == thermostatPrefix+r.Zone }):
			// A broad command reached the thermostat too, which stays in charge.
			if !already {
				r.expect(outcome, now)
			}
		default:
			s.direct(r, outcome, now)
		}
	}
	s.conclude(ctx, now)
}

// direct gives way to a command that names the equipment itself.
func (s *Service) direct(r *record, outcome *housev1.Outcome, now time.Time) {
	s.suspend(r, "someone set "+outcome.GetDeviceName()+" directly", now)
	switch asked := askedBy(outcome); {
	case asked.Mode == off && r.mayStart():
		// Nova's own command to run must not arrive after it and stand.
		r.orderStop(now)
	case asked.Mode != off && outcome.GetCapability() != house.TargetTemperature:
		r.StopOrdered = time.Time{}
	}
}

// expect takes another's command for one of Nova's own.
func (r *record) expect(outcome *housev1.Outcome, now time.Time) {
	modes := []mode{heat, cool, auto, "heat_cool"} // Switching a unit on may bring back any of them.
	if asked := askedBy(outcome); asked != (setting{}) {
		modes, r.Unanswered = nil, append(r.Unanswered, command{setting: asked, At: now})
	}
	for _, m := range modes {
		r.Unanswered = append(r.Unanswered, command{setting: setting{Mode: m}, At: now})
	}
}

// askedBy is zero for a command to switch on, which names no mode.
func askedBy(outcome *housev1.Outcome) setting {
	if outcome.GetCapability() == house.Power && !outcome.GetWanted().GetOn() {
		return setting{Mode: off}
	}
	return setting{mode(outcome.GetWanted().GetText()), outcome.GetWanted().GetNumber()}
}
