package activity

import (
	"maps"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	// sideEffects is how long after Nova's call any other change of that device is put down to it.
	sideEffects = 3 * time.Second
	// slowest is how long a device may take to reach the very value that Nova asked for.
	slowest = 2 * time.Minute
)

// sighting is a change that Nova did not ask for.
type sighting struct {
	at       time.Time
	cause    housev1.Cause
	outcomes []*housev1.Outcome
}

func (s sighting) event(now *house.House) *eventv1.Event {
	device := now.Device(s.outcomes[0].GetDevice())
	changed := &eventv1.Device{Id: device.GetId(), Name: device.GetName(), Zone: device.GetZone(), Cause: s.cause}
	for _, outcome := range s.outcomes {
		changed.Changes = append(changed.Changes, &eventv1.Difference{Capability: outcome.GetCapability(), Before: outcome.GetBefore(), After: outcome.GetAfter()})
	}
	return &eventv1.Event{Type: eventv1.DeviceChanged, Data: &eventv1.Data{Of: &eventv1.Data_Device{Device: changed}}}
}

// witness tells the changes that Nova asked for from all others.
type witness struct {
	mu sync.Mutex
	// asked holds Nova's latest call to each device.
	asked map[string]call
	// atRest holds a moving device as it was before it set off.
	atRest map[string]*housev1.Device
	last   time.Time
}

type call struct {
	at     time.Time
	wanted map[string]*housev1.Value
}

func newWitness() *witness {
	return &witness{asked: map[string]call{}, atRest: map[string]*housev1.Device{}}
}

// expect notes a call that is about to leave.
func (w *witness) expect(now *house.House, outcome *housev1.Outcome, at time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	members, _ := now.Members(now.Device(outcome.GetDevice()))
	for _, member := range members {
		w.asked[member.GetId()] = call{at: at}
	}
	wanted := map[string]*housev1.Value{}
	if earlier := w.asked[outcome.GetDevice()]; at.Sub(earlier.at) < sideEffects {
		maps.Copy(wanted, earlier.wanted)
	}
	wanted[outcome.GetCapability()] = outcome.GetWanted()
	w.asked[outcome.GetDevice()] = call{at, wanted}
}

// compare returns what changed between two views of the house, apart from what Nova asked for.
func (w *witness) compare(before, after *house.House, at time.Time) (seen []sighting) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, device := range after.Devices() {
		if before.Layout == after.Layout && before.Devices()[i] == device {
			continue
		}
		id := device.GetId()
		// A group only repeats its members. When and why things changed while Home Assistant was away is not known.
		was := before.Device(id)
		if was == nil || !before.Live(was) || !device.GetShown() || house.IsOwn(device) || len(device.GetMembers()) > 0 {
			continue
		}
		rested, travelled := w.atRest[id]
		if travelled {
			was = rested
		}
		if device.GetMoving() {
			w.atRest[id] = was
			continue
		}
		delete(w.atRest, id)
		if outcomes := differences(was, device); !w.explains(was, device, at, travelled) && len(outcomes) > 0 {
			// No two share a microsecond, which names them and pages them.
			if w.last = w.last.Add(time.Microsecond); at.After(w.last) {
				w.last = at
			}
			seen = append(seen, sighting{w.last, device.GetCause(), outcomes})
		}
	}
	return seen
}

func (w *witness) explains(was, is *housev1.Device, at time.Time, travelled bool) bool {
	asked := w.asked[is.GetId()]
	if at.Sub(asked.at) > slowest {
		delete(w.asked, is.GetId())
		return false
	}
	waiting := len(asked.wanted)
	maps.DeleteFunc(asked.wanted, func(name string, wanted *housev1.Value) bool {
		return house.Holds(house.Capability(is, name), wanted) && !house.Holds(house.Capability(was, name), wanted)
	})
	switch soon := at.Sub(asked.at) < sideEffects; {
	case len(asked.wanted) < waiting:
		return true
	case asked.wanted == nil:
		// A scene says nothing of its members' values, so a journey that follows it is taken for its own.
		return soon || travelled
	case waiting == 0:
		// The call was met. A level may still settle, but a toggle that moves now has a hand on it.
		return soon && proto.Equal(mainValue(was), mainValue(is))
	default:
		return soon
	}
}

func mainValue(device *housev1.Device) *housev1.Value {
	if all := device.GetCapabilities(); len(all) > 0 && all[0].GetShape() == housev1.Shape_SHAPE_TOGGLE {
		return all[0].GetValue()
	}
	return nil
}

// differences leaves out what drifts by itself: measurements, and whites that follow the sun.
func differences(was, is *housev1.Device) (outcomes []*housev1.Outcome) {
	for i, capability := range is.GetCapabilities() {
		before, after := house.Capability(was, capability.GetName()).GetValue(), capability.GetValue()
		if before == nil || after == nil || proto.Equal(before, after) || capability.GetName() == house.ColorTemperature {
			continue
		}
		outcome := &housev1.Outcome{
			Device: is.GetId(), DeviceName: is.GetName(), Capability: capability.GetName(),
			Verdict: housev1.Verdict_VERDICT_VERIFIED, Before: before, After: after, Wanted: after,
		}
		switch capability.GetShape() {
		case housev1.Shape_SHAPE_COLOR:
			continue
		case housev1.Shape_SHAPE_READING:
			if !house.IsWayIn(is) && !house.IsHazardSensor(is) {
				continue
			}
		case housev1.Shape_SHAPE_COMMAND:
			// Marks of a track or a list move without anyone's command.
			if len(is.GetCapabilities()) > 1 {
				continue
			}
			outcome.Wanted = nil
		case housev1.Shape_SHAPE_TOGGLE:
			if i == 0 {
				// All else follows from the main toggle.
				return []*housev1.Outcome{outcome}
			}
		default:
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}
