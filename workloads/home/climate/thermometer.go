package climate

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	// blink is how long the last reading stands in for a thermometer that gives none.
	blink = 2 * time.Minute
	// A thermometer whose value has not changed is asked after this often, from halfway to stale.
	inquiryEvery   = 2 * time.Minute
	inquiryTimeout = 10 * time.Second
	// Outside this range, in degrees Celsius, a reading is a fault code, such as a probe's 85 or −127.
	coldestRoom, hottestRoom = -40, 60
)

// reading is a zone's temperature.
type reading struct {
	known      bool
	degrees    float64
	from       string
	thermistor bool
	// problem says what is wrong with the room's thermometer. Heaters stay off while there is one,
	// although a unit's own reading may still be known.
	problem string
}

// thermometer is what has been heard from one source of readings.
type thermometer struct {
	entityID string
	value    float64
	unit     string
	// heard is when it last showed that it was alive, and read when it last had a value.
	heard, read time.Time
	inquired    time.Time
	inquiring   bool
	staleAfter  time.Duration
}

func (t *thermometer) witness(policy config.Climate, device *housev1.Device, linkUp bool, now time.Time) {
	t.staleAfter, t.heard, t.inquired = policy.StaleAfter, notAfter(t.heard, now), notAfter(t.inquired, now)
	capability := config.TemperatureOf(device)
	number, isNumber := capability.GetValue().GetKind().(*housev1.Value_Number)
	if !linkUp {
		// It may have gone on reporting meanwhile.
		t.inquired = time.Time{}
	}
	if !linkUp || !device.GetAvailable() || !isNumber {
		return
	}
	if degrees := policy.Convert(number.Number, capability.GetUnit()); !(degrees >= policy.Convert(coldestRoom, "°C") && degrees <= policy.Convert(hottestRoom, "°C")) {
		return
	}
	switch {
	case t.read.IsZero():
		// Starting Nova must not make a dead thermometer fresh.
		t.heard = notAfter(device.GetChangedAt().AsTime(), now)
	case number.Number != t.value:
		t.heard = now
	}
	t.entityID, t.value, t.unit, t.read = device.GetEntityId(), number.Number, capability.GetUnit(), now
}

// fault says why its value cannot be trusted, or nothing.
func (t *thermometer) fault(now time.Time) string {
	switch {
	case t.read.IsZero() || now.Sub(t.read) >= blink:
		return "gives no reading"
	case now.Sub(t.heard) >= t.staleAfter:
		return "has stopped reporting"
	default:
		return ""
	}
}

// readRoom prefers the room's thermometer to any unit's own.
func (s *Service) readRoom(policy config.Climate, view *house.House, now time.Time) reading {
	var room reading
	sources := slices.Concat([]string{policy.Sensor}, policy.AirConditioners)
	if policy.Sensor == "" {
		sources = slices.Concat(policy.AirConditioners, policy.Heaters)
	}
	for _, id := range sources {
		device := view.Device(id)
		if id != policy.Sensor && config.TemperatureOf(device) == nil {
			continue
		}
		// Zones that share a thermometer may differ in their patience with it.
		t := s.thermometers[policy.Zone+"/"+id]
		if t == nil {
			t = &thermometer{}
			s.thermometers[policy.Zone+"/"+id] = t
		}
		t.witness(policy, device, view.Link().GetUp(), now)
		name := cmp.Or(device.GetName(), id)
		switch fault := t.fault(now); {
		case room.known:
		case fault != "":
			room.problem = cmp.Or(room.problem, name+" "+fault)
		default:
			room.known, room.degrees, room.from, room.thermistor = true, policy.Convert(t.value, t.unit), name, id != policy.Sensor
		}
	}
	if !room.known {
		room.problem = cmp.Or(room.problem, "it has no thermometer")
	} else if policy.Sensor == "" {
		room.problem = ""
	}
	return room
}

// inquire asks after each thermometer that may be steady or may be dead. The caller holds mu.
func (s *Service) inquire(ctx context.Context, now time.Time) {
	for _, t := range s.thermometers {
		if t.inquiring || !t.read.Equal(now) || now.Sub(t.heard) < t.staleAfter/2 || now.Sub(t.inquired) < inquiryEvery {
			continue
		}
		t.inquiring, t.inquired = true, now
		entityID := t.entityID
		s.errands.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, inquiryTimeout)
			defer cancel()
			silence, err := s.deps.Silence(ctx, entityID)
			s.mu.Lock()
			defer s.mu.Unlock()
			if t.inquiring = false; err != nil {
				slog.Debug("cannot tell whether a thermometer is alive", "error", err)
				return
			}
			t.heard = later(t.heard, now.Add(-silence))
			s.wake()
		})
	}
}
