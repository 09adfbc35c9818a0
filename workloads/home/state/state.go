// Package state keeps the live house: Home Assistant's readings, as the manifests refine them.
package state

import (
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/hass"
)

// State observes Home Assistant and publishes the house.
type State struct {
	// House always holds a value.
	House latest.Value[*house.House]
	// Compiled is unset until the first Configure.
	Compiled latest.Value[*config.Compiled]

	mu        sync.Mutex
	spec      *config.Spec
	learned   config.Learned
	link      *housev1.Link
	inventory *hass.Inventory
	// position finds an import in the inventory, whose readings are kept current for the next compilation.
	position map[string]int
	// own holds the devices of each feature that has some.
	own map[string][]*housev1.Device
	// adapted holds the devices of each adapter, as it reports them.
	adapted map[string][]*housev1.Device
}

// New starts from what earlier runs learned, with an empty house.
func New(learned config.Learned) *State {
	s := &State{learned: learned, own: map[string][]*housev1.Device{}, adapted: map[string][]*housev1.Device{}, link: &housev1.Link{Problem: "waiting for the household's manifests"}}
	s.House.Set(house.New(nil, nil, s.link))
	return s
}

// Configure makes a new set of manifests live.
func (s *State) Configure(resources *resourcesv1.WatchResponse) {
	spec := config.Read(resources)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spec = spec
	s.compile()
}

// Imported implements hass.Observer. It must not come before the first Configure.
func (s *State) Imported(inventory hass.Inventory) {
	s.mu.Lock()
	defer s.mu.Unlock()
	inventory.Devices = append([]hass.Imported(nil), inventory.Devices...)
	s.inventory, s.link = &inventory, &housev1.Link{Up: true}
	s.position = make(map[string]int, len(inventory.Devices))
	for i, imported := range inventory.Devices {
		s.position[imported.Device.GetId()] = i
	}
	s.compile()
}

// Changed implements hass.Observer.
func (s *State) Changed(imports []*housev1.Device) {
	s.mu.Lock()
	defer s.mu.Unlock()
	compiled := s.Compiled.Now()
	var changed []*housev1.Device
	for _, imported := range imports {
		if i, known := s.position[imported.GetId()]; known {
			s.inventory.Devices[i].Device = imported
		}
		if device := compiled.Refine(imported); device != nil {
			changed = append(changed, device)
		}
	}
	if len(changed) > 0 {
		s.House.Set(s.House.Now().Updated(changed, s.link))
	}
}

// Lost implements hass.Observer. The last readings stay, with the link marked down.
func (s *State) Lost(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if link := (&housev1.Link{Problem: cause.Error()}); !proto.Equal(link, s.link) {
		s.link = link
		s.House.Set(s.House.Now().Updated(nil, link))
	}
}

// Compiler returns a function that compiles any manifests against Home Assistant as it is now, and
// changes nothing. The house's link is up if Home Assistant has ever answered.
func (s *State) Compiler() func(*resourcesv1.WatchResponse) (*config.Compiled, *house.House) {
	s.mu.Lock()
	defer s.mu.Unlock()
	learned, adapted := s.learned, s.allAdapted()
	var inventory *hass.Inventory
	if s.inventory != nil {
		inventory = new(*s.inventory)
		inventory.Devices = slices.Clone(inventory.Devices)
	}
	return func(resources *resourcesv1.WatchResponse) (*config.Compiled, *house.House) {
		return build(config.Read(resources), inventory, adapted, learned, &housev1.Link{Up: inventory != nil})
	}
}

func (s *State) compile() {
	compiled, built := build(s.spec, s.inventory, s.allAdapted(), s.learned, s.link)
	s.learned = compiled.Learned
	s.House.Set(s.withOwn(built))
	s.Compiled.Set(compiled)
}

func build(spec *config.Spec, inventory *hass.Inventory, adapted []*housev1.Device, learned config.Learned, link *housev1.Link) (*config.Compiled, *house.House) {
	compiled := config.Compile(spec, inventory, learned, adapted...)
	var devices []*housev1.Device
	if inventory != nil {
		for _, imported := range inventory.Devices {
			if device := compiled.Refine(imported.Device); device != nil {
				devices = append(devices, device)
			}
		}
	}
	for _, reported := range adapted {
		if device := compiled.Refine(reported); device != nil {
			devices = append(devices, device)
		}
	}
	return compiled, house.New(compiled.Zones, devices, link)
}
