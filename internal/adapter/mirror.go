package adapter

import (
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// maxFaults of a catalogue are kept; the rest are dropped.
const maxFaults = 20

// Mirror holds what one adapter has reported, less whatever breaks the contract.
type Mirror struct {
	// Name is the DeviceAdapter's.
	Name string
	// Catalogue stays the same message until the adapter sends one that differs.
	Catalogue *adapterv1.Catalogue
	// Problem is the adapter's own account of what is wrong.
	Problem string

	// A device is replaced and never changed, so that the house can share it.
	devices   []*housev1.Device
	described []*adapterv1.Device
	position  map[string]int
	leftOut   []string
	// misreported has a fault for each device whose last state had one, and under "" for a device that is not listed.
	misreported map[string]string
}

// Devices are those that may join the house.
func (m *Mirror) Devices() []*housev1.Device { return slices.Clone(m.devices) }

// Faults says what was left out of the catalogue and of the latest states, and why.
func (m *Mirror) Faults() []string {
	return slices.Concat(m.leftOut, slices.Sorted(maps.Values(m.misreported)))
}

// Apply takes a message of Watch.
func (m *Mirror) Apply(message *adapterv1.WatchResponse) {
	m.Problem = Clip(message.GetProblem())
	if catalogue := message.GetCatalogue(); catalogue != nil {
		if !proto.Equal(catalogue, m.Catalogue) {
			m.list(catalogue)
		}
		m.Lose()
	}
	for _, state := range message.GetStates() {
		m.take(state)
	}
}

// Lose makes every device unreachable.
func (m *Mirror) Lose() {
	clear(m.misreported)
	for _, device := range m.described {
		m.take(&adapterv1.State{Device: device.GetId()})
	}
}

func (m *Mirror) list(catalogue *adapterv1.Catalogue) {
	m.Catalogue, m.devices, m.described, m.leftOut = catalogue, nil, nil, nil
	m.position, m.misreported = map[string]int{}, map[string]string{}
	listed := catalogue.GetDevices()
	if len(listed) > maxDevices {
		listed, m.leftOut = listed[:maxDevices], []string{fmt.Sprintf("the devices after the first %d are left out", maxDevices)}
	}
	uses := map[string]int{}
	for _, described := range listed {
		uses[described.GetId()]++
	}
	for _, described := range listed {
		device, err := describe(m.Name, described)
		if uses[described.GetId()] > 1 {
			err = fmt.Errorf("%d devices have that id", uses[described.GetId()])
		}
		if err == nil {
			m.position[described.GetId()] = len(m.devices)
			m.devices, m.described = append(m.devices, device), append(m.described, described)
		} else if fault := fmt.Sprintf("the device %.63q is left out: %v", described.GetId(), err); len(m.leftOut) < maxFaults && !slices.Contains(m.leftOut, fault) {
			m.leftOut = append(m.leftOut, fault)
		}
	}
}

func (m *Mirror) take(state *adapterv1.State) {
	id := state.GetDevice()
	at, listed := m.position[id]
	if !listed {
		if m.Catalogue != nil && len(m.leftOut) == 0 {
			m.misreported[""] = "it reported the state of a device that is not in its catalogue"
		}
		return
	}
	delete(m.misreported, id)
	before, device, matched := m.devices[at], proto.CloneOf(m.devices[at]), 0
	device.Available, device.Moving = state.GetAvailable(), state.GetAvailable() && state.GetMoving()
	for i, capability := range device.GetCapabilities() {
		value, given := state.GetValues()[capability.GetName()]
		if given {
			matched++
		}
		switch capability.Value = nil; {
		case value.GetKind() == nil, !device.Available:
		case !adapterkit.Fits(m.described[at].GetCapabilities()[i], value) || !plain(value.GetText(), maxText):
			m.misreported[id] = fmt.Sprintf("%s reported a value that its %s cannot have", id, capability.GetName())
		default:
			capability.Value = ToHouse(value)
		}
	}
	if matched < len(state.GetValues()) {
		m.misreported[id] = id + " reported a capability that it does not list"
	}
	if !proto.Equal(before, device) {
		device.ChangedAt = timestamppb.Now()
		m.devices[at] = device
	}
}

// ToHouse converts a value that has a kind.
func ToHouse(value *adapterv1.Value) *housev1.Value {
	switch kind := value.GetKind().(type) {
	case *adapterv1.Value_On:
		return house.On(kind.On)
	case *adapterv1.Value_Number:
		return house.Number(kind.Number)
	default:
		return house.Text(value.GetText())
	}
}

// FromHouse converts the value of a toggle, a range or a choice.
func FromHouse(value *housev1.Value) *adapterv1.Value {
	switch kind := value.GetKind().(type) {
	case *housev1.Value_On:
		return adapterkit.On(kind.On)
	case *housev1.Value_Number:
		return adapterkit.Number(kind.Number)
	default:
		return adapterkit.Text(value.GetText())
	}
}
