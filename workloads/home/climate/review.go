package climate

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

// abandonAfter is how long Nova looks out for a device that it must switch off and that no zone names.
const abandonAfter = 30 * 24 * time.Hour

// review brings what is remembered up to date, plans, and shows the result. The caller holds mu.
func (s *Service) review(now time.Time) {
	compiled := s.deps.Compiled.Now()
	if s.view = s.deps.House.Now(); compiled == nil {
		return
	}
	if compiled != s.compiled {
		s.compiled, s.policies, s.layout = compiled, compiled.Climates(), nil
		s.adopt(now)
	}
	for id, r := range s.records {
		device := s.deviceOf(id, r)
		if r.witness(device, s.view.Link().GetUp(), now) && r.StopOrdered.IsZero() {
			s.suspend(r, "someone changed "+device.GetName(), now)
		}
		spent := r.StopOrdered.IsZero() && now.Sub(later(r.Stopped, r.AskedAt)) > reversalCalm || !r.StopOrdered.IsZero() && now.Sub(r.StopOrdered) > abandonAfter
		if r.Zone == "" && spent {
			delete(s.records, id)
			delete(s.queue, id)
		}
	}
	for id, w := range s.wishes {
		if !w.OffAt.IsZero() && !w.OffAt.After(now) {
			s.switchOff(id, now)
		}
		if w.suspended() && !w.SuspendedUntil.After(now) {
			s.resume(id)
		}
	}
	s.zones = s.snapshot(now)
	s.decisions = plan(s.zones, s.view.Link().GetUp(), now)
	for i, d := range s.decisions {
		switch d.state {
		case climatev1.State_STATE_HEATING, climatev1.State_STATE_COOLING, climatev1.State_STATE_IDLE:
			s.wishes[s.zones[i].Zone].Fresh = false
		default:
		}
	}
	s.publish()
}

// adopt follows the manifests. Equipment that leaves a working thermostat is switched off.
func (s *Service) adopt(now time.Time) {
	zones, placed := map[string]bool{}, map[string]config.Climate{}
	for _, policy := range s.policies {
		if zones[policy.Zone] = true; s.wishes[policy.Zone] == nil {
			s.wishes[policy.Zone] = &wishes{}
		}
		for _, id := range slices.Concat(policy.AirConditioners, policy.Heaters) {
			if placed[id] = policy; s.records[id] == nil {
				s.records[id] = &record{}
			}
		}
	}
	for id, r := range s.records {
		if w := s.wishes[r.Zone]; w != nil && placed[id].Zone != r.Zone && (w.On || !w.OffAt.IsZero()) {
			r.orderStop(now)
		}
		r.Zone, r.Polling = placed[id].Zone, cmp.Or(placed[id].Polling, r.Polling)
	}
	maps.DeleteFunc(s.wishes, func(id string, _ *wishes) bool { return !zones[id] })
	maps.DeleteFunc(s.thermometers, func(key string, _ *thermometer) bool {
		zone, _, _ := strings.Cut(key, "/")
		return !zones[zone]
	})
}

// deviceOf returns nil for equipment that is not in the house.
func (s *Service) deviceOf(id string, r *record) *housev1.Device {
	if device := s.view.Device(id); device != nil || r.StopOrdered.IsZero() {
		return device
	}
	for _, device := range s.view.Devices() {
		if device.GetEntityId() == r.EntityID {
			return device
		}
	}
	return nil
}

// suspend leaves a device to whoever set it. A thermostat that is off leaves it alone anyway.
func (s *Service) suspend(r *record, reason string, now time.Time) {
	for _, policy := range s.policies {
		if w := s.wishes[policy.Zone]; policy.Zone == r.Zone && w.On {
			w.SuspendedUntil, w.SuspendedFor, r.Manual = now.Add(policy.Suspension), reason, true
		}
	}
}

func (s *Service) resume(zone string) {
	s.wishes[zone].SuspendedUntil, s.wishes[zone].SuspendedFor = time.Time{}, ""
	for _, r := range s.records {
		if r.Zone == zone {
			r.Manual = false
		}
	}
}

// switchOff stops all of a zone's equipment, whoever started it.
func (s *Service) switchOff(zone string, now time.Time) {
	s.resume(zone)
	w := s.wishes[zone]
	w.On, w.Fresh, w.OffAt = false, false, time.Time{}
	for _, r := range s.records {
		if r.Zone == zone {
			r.orderStop(now)
		}
	}
}

func (s *Service) snapshot(now time.Time) []zone {
	if s.layout != s.view.Layout && len(s.policies) > 0 {
		s.layout, s.strangers = s.view.Layout, nil
		for _, device := range s.view.Devices() {
			r := s.records[device.GetId()]
			if device.GetKind() == house.KindClimate && device.GetZone() != "" && !house.IsOwn(device) && len(device.GetMembers()) == 0 && (r == nil || r.Zone == "") {
				s.strangers = append(s.strangers, device.GetId())
			}
		}
	}
	related := func(a, b string) bool { return s.view.Within(a, b) || s.view.Within(b, a) }
	zones := make([]zone, len(s.policies))
	for i, policy := range s.policies {
		z := &zones[i]
		*z = zone{
			Climate: policy, name: cmp.Or(s.view.Zone(policy.Zone).GetName(), policy.Zone), wishes: *s.wishes[policy.Zone],
			target: policy.Target, room: s.readRoom(policy, s.view, now),
		}
		for range s.view.Lineage(policy.Zone) {
			z.depth++
		}
		for j, other := range s.policies {
			if j != i && related(policy.Zone, other.Zone) {
				z.related = append(z.related, j)
			}
		}
		for _, id := range policy.AirConditioners {
			z.equipment = append(z.equipment, s.equipmentOf(id, true))
		}
		for _, id := range policy.Heaters {
			z.equipment = append(z.equipment, s.equipmentOf(id, false))
		}
		for _, id := range s.strangers {
			if device := s.view.Device(id); related(policy.Zone, device.GetZone()) {
				z.strangers = append(z.strangers, equipment{name: device.GetName(), record: record{Seen: setting{Mode: working(device)}}})
			}
		}
		z.fillIn()
	}
	return zones
}

// fillIn gives the zone the target and the mode that apply now, as the unit and the limits may have changed.
func (z *zone) fillIn() {
	if z.wishes.Target != nil {
		if z.target = *z.wishes.Target; z.wishes.Unit != z.Unit {
			z.target = math.Round(z.Convert(z.target, z.wishes.Unit)/z.step()) * z.step()
		}
		z.target = min(max(z.target, z.MinTarget), z.MaxTarget)
	}
	if z.wishes.Mode == "" {
		z.wishes.Mode = auto
		if !z.can(heat) || !z.can(cool) {
			z.wishes.Mode = heat
		}
		if !z.can(heat) && z.can(cool) {
			z.wishes.Mode = cool
		}
	}
}

func (z *zone) can(direction mode) bool {
	return slices.ContainsFunc(z.equipment, func(e equipment) bool { return e.can(direction) })
}

func (z *zone) step() float64 {
	if z.Degree() == 1 {
		return 0.5
	}
	return 1
}

func (s *Service) equipmentOf(id string, compressor bool) equipment {
	device := s.view.Device(id)
	modes, setpoint := house.Capability(device, house.Mode).GetChoices(), house.Capability(device, house.TargetTemperature)
	e := equipment{record: *s.records[id], id: id, name: cmp.Or(device.GetName(), id), compressor: compressor}
	e.heats = !compressor || slices.Contains(modes, string(heat))
	e.cools = compressor && slices.Contains(modes, string(cool))
	if device.GetKind() == house.KindClimate {
		e.lowest, e.highest = setpoint.GetMin(), setpoint.GetMax()
	}
	return e
}

// working is what a device with a thermostat of its own is doing, as far as it says.
func working(device *housev1.Device) mode {
	switch house.Capability(device, house.Activity).GetValue().GetText() {
	case "":
		return settingOf(device).Mode
	case "heating", "preheating":
		return heat
	case "cooling", "drying":
		return cool
	default:
		return off
	}
}
