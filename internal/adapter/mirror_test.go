package adapter_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/house"
)

func device(id string, capabilities ...*adapterv1.Capability) *adapterv1.Device {
	return &adapterv1.Device{Id: id, Name: "Thing", Capabilities: capabilities}
}

func mirrorOf(devices ...*adapterv1.Device) *adapter.Mirror {
	m := &adapter.Mirror{Name: "shed"}
	m.Apply(&adapterv1.WatchResponse{Catalogue: &adapterv1.Catalogue{Devices: devices}})
	return m
}

func TestABadDescriptionCostsOnlyItsDevice(t *testing.T) {
	fogger := adapterkit.Toggle("fogger")
	for _, c := range []struct {
		fault   string
		devices []*adapterv1.Device
	}{
		{"its id must be", []*adapterv1.Device{device("light.kitchen", fogger)}},
		{"its id must be", []*adapterv1.Device{device("other/pump", fogger)}},
		{"2 devices have that id", []*adapterv1.Device{device("twin", fogger), device("twin", fogger)}},
		{"its kind must be", []*adapterv1.Device{{Id: "sam", Name: "Sam", Kind: house.KindPerson, Capabilities: []*adapterv1.Capability{fogger}}}},
		{"needs a name", []*adapterv1.Device{{Id: "a", Name: "Two\nlines", Capabilities: []*adapterv1.Capability{fogger}}}},
		{"1 to 32 capabilities", []*adapterv1.Device{device("a")}},
		{"listed twice", []*adapterv1.Device{device("a", fogger, fogger)}},
		{"in lowercase", []*adapterv1.Device{device("a", adapterkit.Toggle("Mist Level"))}},
		{"must be a toggle", []*adapterv1.Device{device("a", &adapterv1.Capability{Name: "shapeless"})}},
		{"finite min and max", []*adapterv1.Device{device("a", adapterkit.Range("flow", "", 0, math.NaN(), 1))}},
		{"finite min and max", []*adapterv1.Device{device("a", adapterkit.Range("flow", "", 0, math.Inf(1), 1))}},
		{"finite min and max", []*adapterv1.Device{device("a", adapterkit.Range("flow", "", 9, 1, 1))}},
		{"different options", []*adapterv1.Device{device("a", adapterkit.Choice("biome", []string{"wet", "wet"}))}},
	} {
		m := mirrorOf(append(c.devices, device("good", fogger))...)
		if faults := m.Faults(); len(faults) != 1 || !strings.Contains(faults[0], c.fault) {
			t.Errorf("got the faults %q, want one with %q", faults, c.fault)
		}
		if kept := m.Devices(); len(kept) != 1 || kept[0].GetId() != "adapter.shed.good" {
			t.Errorf("%s: got %v, want adapter.shed.good alone", c.fault, kept)
		}
	}
}

func TestDevicesPastTheLimitAreLeftOut(t *testing.T) {
	var many []*adapterv1.Device
	for i := range 600 {
		many = append(many, device(fmt.Sprint(i), adapterkit.Toggle("fogger")))
	}
	if m := mirrorOf(many...); len(m.Devices()) != 500 || len(m.Faults()) != 1 {
		t.Errorf("got %d devices and the faults %q, want 500 and one", len(m.Devices()), m.Faults())
	}
}

func TestABadValueIsUnknownUntilAGoodOneComes(t *testing.T) {
	m := mirrorOf(device("tank", adapterkit.Toggle("fogger"), adapterkit.Range("mist", "%", 0, 100, 1), adapterkit.Choice("biome", []string{"wet"}), adapterkit.Reading("note", "")))
	report := func(name string, value *adapterv1.Value) {
		m.Apply(&adapterv1.WatchResponse{States: []*adapterv1.State{{Device: "tank", Available: true, Values: map[string]*adapterv1.Value{name: value}}}})
	}
	for _, c := range []struct {
		name      string
		bad, good *adapterv1.Value
	}{
		{"fogger", adapterkit.Number(1), adapterkit.On(true)},
		{"mist", adapterkit.Number(101), adapterkit.Number(100)},
		{"mist", adapterkit.Number(math.NaN()), adapterkit.Number(0)},
		{"biome", adapterkit.Text("dry"), adapterkit.Text("wet")},
		{"note", adapterkit.Number(math.Inf(-1)), adapterkit.Number(-3)},
		{"note", adapterkit.Text(strings.Repeat("é", 256)), adapterkit.Text(strings.Repeat("é", 255))},
	} {
		report(c.name, c.bad)
		if got := house.Capability(m.Devices()[0], c.name).GetValue(); got != nil || len(m.Faults()) != 1 {
			t.Errorf("%s=%v: got %v and the faults %q, want no value and one fault", c.name, c.bad, got, m.Faults())
		}
		report(c.name, c.good)
		if got := house.Capability(m.Devices()[0], c.name); !house.Holds(got, adapter.ToHouse(c.good)) || len(m.Faults()) > 0 {
			t.Errorf("%s=%v: got %v and the faults %q", c.name, c.good, got, m.Faults())
		}
	}
}

func TestAWayInIsSensitiveWhateverItsAdapterSays(t *testing.T) {
	gate := device("gate", adapterkit.Toggle(house.Open), adapterkit.Toggle("release"))
	gate.Class = "gate"
	kiln := adapterkit.Toggle("firing")
	kiln.Sensitive = true
	devices := mirrorOf(gate, device("box", adapterkit.Toggle(house.Locked), adapterkit.Toggle("fogger"), kiln)).Devices()
	for _, c := range []struct {
		device        int
		name          string
		forOn, forOff bool
	}{{0, house.Open, true, false}, {0, "release", true, true}, {1, house.Locked, false, true}, {1, "fogger", false, false}, {1, "firing", true, true}} {
		capability := house.Capability(devices[c.device], c.name)
		if on, off := house.NeedsTap(capability, house.On(true)), house.NeedsTap(capability, house.On(false)); on != c.forOn || off != c.forOff {
			t.Errorf("%s needs a tap for on and off: got %v and %v, want %v and %v", c.name, on, off, c.forOn, c.forOff)
		}
	}
}
