package state

import (
	"context"
	"maps"
	"slices"
	"sync"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

// Adapt replaces the devices of an adapter, which manifests refine like any import. One that has not
// changed must be the same message as before. It must not come before the first Configure.
func (s *State) Adapt(adapter string, devices []*housev1.Device) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.adapted[adapter]
	if s.adapted[adapter] = devices; len(devices) == 0 {
		delete(s.adapted, adapter)
	}
	if !slices.EqualFunc(before, devices, func(a, b *housev1.Device) bool { return a == b || sameShape(a, b) }) {
		s.compile()
		return
	}
	var changed []*housev1.Device
	for i, device := range devices {
		if device == before[i] {
			continue
		}
		if refined := s.Compiled.Now().Refine(device); refined != nil {
			changed = append(changed, refined)
		}
	}
	if len(changed) > 0 {
		s.House.Set(s.House.Now().Updated(changed, s.link))
	}
}

func (s *State) allAdapted() (devices []*housev1.Device) {
	for _, adapter := range slices.Sorted(maps.Keys(s.adapted)) {
		devices = append(devices, s.adapted[adapter]...)
	}
	return devices
}

// sendToAdapters starts on the commands for adapters' devices, so that a slow adapter delays no other
// command. One device's go in order. Their errors are in place once wait has returned.
func (l *Link) sendToAdapters(ctx context.Context, commands []hass.Command, errs []error) (wait func()) {
	byDevice := map[string][]int{}
	for i, command := range commands {
		if adapter, _ := house.AdapterOf(command.EntityID); adapter != "" {
			byDevice[command.EntityID] = append(byDevice[command.EntityID], i)
		}
	}
	var sending sync.WaitGroup
	for _, positions := range byDevice {
		sending.Go(func() {
			for _, i := range positions {
				errs[i] = l.SendToAdapter(ctx, commands[i])
			}
		})
	}
	return sending.Wait
}
