package state

import (
	"context"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

// Handler carries out an action on one of a feature's own devices, and publishes the result before
// it returns. Its error is a speakable clause.
type Handler func(context.Context, *housev1.Action) error

// Own lets a feature put devices of its own in the house, such as a routine or a zone's thermostat.
// Controls, speech and the gate then treat them like any other. Call it before Run. Each call of
// publish gives all of the feature's devices, which it takes over.
func (l *Link) Own(feature string, handle Handler) (publish func([]*housev1.Device)) {
	if l.handlers == nil {
		l.handlers = map[string]Handler{}
	}
	l.handlers[feature] = handle
	return func(devices []*housev1.Device) {
		for _, device := range devices {
			device.EntityId = house.OwnPrefix + feature + "/" + device.GetId()
		}
		l.State.publish(feature, devices)
	}
}

// Send delivers each command to the feature or the adapter that owns its device, or else to Home Assistant.
func (l *Link) Send(ctx context.Context, commands []hass.Command) []error {
	errs := make([]error, len(commands))
	var (
		outward  []hass.Command
		position []int
	)
	defer l.sendToAdapters(ctx, commands, errs)()
	for i, command := range commands {
		if adapter, _ := house.AdapterOf(command.EntityID); adapter != "" {
			continue
		}
		address, own := strings.CutPrefix(command.EntityID, house.OwnPrefix)
		if !own {
			outward, position = append(outward, command), append(position, i)
			continue
		}
		feature, id, _ := strings.Cut(address, "/")
		action := &housev1.Action{Target: &housev1.Action_Device{Device: id}, Capability: command.Capability, Value: command.Value}
		if err := l.handlers[feature](ctx, action); err != nil {
			errs[i] = &hass.RefusedError{Reason: err.Error()}
		}
	}
	if len(outward) > 0 {
		for i, err := range l.sendOut(ctx, outward) {
			errs[position[i]] = err
		}
	}
	return errs
}

func (s *State) publish(feature string, devices []*housev1.Device) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.own[feature]
	s.own[feature] = devices
	switch {
	case s.spec == nil:
	case !slices.EqualFunc(before, devices, sameShape):
		s.rebuild()
	default:
		var changed []*housev1.Device
		for i, device := range devices {
			if !proto.Equal(before[i], device) && house.IsOwn(s.House.Now().Device(device.GetId())) {
				changed = append(changed, device)
			}
		}
		if len(changed) > 0 {
			s.House.Set(s.House.Now().Updated(changed, s.link))
		}
	}
}

// sameShape reports whether two devices differ in state alone.
func sameShape(a, b *housev1.Device) bool {
	bare := func(device *housev1.Device) *housev1.Device {
		device = proto.CloneOf(device)
		device.Available, device.Moving, device.ChangedAt = false, false, nil
		for _, capability := range device.GetCapabilities() {
			capability.Value = nil
		}
		return device
	}
	return proto.Equal(bare(a), bare(b))
}

// withOwn adds the features' devices. One whose id an import has taken stays out.
func (s *State) withOwn(built *house.House) *house.House {
	devices := slices.Clip(built.Devices())
	for _, feature := range slices.Sorted(maps.Keys(s.own)) {
		for _, device := range s.own[feature] {
			if built.Device(device.GetId()) == nil {
				devices = append(devices, device)
			}
		}
	}
	if len(devices) == len(built.Devices()) {
		return built
	}
	return house.New(built.Zones(), devices, built.Link())
}

// rebuild leaves Compiled alone, since features publish in answer to it.
func (s *State) rebuild() {
	now := s.House.Now()
	s.House.Set(s.withOwn(house.New(now.Zones(), slices.DeleteFunc(slices.Clone(now.Devices()), house.IsOwn), s.link)))
}
