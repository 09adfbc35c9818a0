package hass

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"nova.home.arpa/nova/internal/house"
)

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func mirrorOf(r *registries, entityIDs ...string) *mirror {
	snapshot := stateEvent{Added: map[string]compressedState{}}
	for _, id := range entityIDs {
		snapshot.Added[id] = compressedState{State: new("on"), Attributes: map[string]any{"supported_color_modes": []any{"color_temp", "hs"}}}
	}
	r.config.State = "RUNNING"
	m := newMirror("")
	m.replace(snapshot, r)
	return m
}

func lamps(count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[i] = fmt.Sprint("light.lamp_", i)
	}
	return ids
}

func TestIDsAreObjectNames(t *testing.T) {
	long := "sensor." + strings.Repeat("a_", 124)
	for source, want := range map[string]string{
		"binary_sensor.back_door_2": "binary-sensor.back-door-2", "_Küche__": "k-che", "___": "unnamed", long + "a": "", long + "b": "",
	} {
		if got := objectName(source); want != "" && got != want || validation.IsDNS1123Subdomain(got) != nil {
			t.Errorf("%q became %q, want the valid name %q", source, got, want)
		}
	}
	if objectName(long+"a") == objectName(long+"b") {
		t.Error("shortening made two ids alike")
	}
}

func TestWhatIsLeftOutIsExplained(t *testing.T) {
	inventory := mirrorOf(&registries{
		floors: []place{{FloorID: "one"}},
		areas:  []place{{AreaID: "floor_one"}, {AreaID: "hall", FloorID: "one"}},
		entries: map[string]*entry{
			"light.spare": {DisabledBy: "user"}, "switch.led": {Category: "config"},
		},
		exposure: exposure{ExposeNew: true},
	}, "light.a_b", "light.a__b", "switch.led", "sun.sun").inventory()
	want := []LeftOut{
		{"floor_one", "floor-one is taken by floor one"}, {"light.a_b", "light.a-b is taken by light.a__b"}, {"light.spare", "disabled"},
		{"sun.sun", "no controls"}, {"switch.led", "config entity; not spoken"},
	}
	same := func(got, want LeftOut) bool {
		return got.SourceID == want.SourceID && strings.Contains(got.Reason, want.Reason)
	}
	if !slices.EqualFunc(inventory.LeftOut, want, same) || len(inventory.Devices) != 3 || len(inventory.Zones) != 2 {
		t.Errorf("got %v, want 3 devices, 2 zones, and left out %v", inventory, want)
	}
}

func TestLimitsCutWhatMattersLeast(t *testing.T) {
	r := &registries{exposure: exposure{ExposeNew: true}}
	for i := range house.MaxZones + 1 {
		r.areas = append(r.areas, place{AreaID: fmt.Sprint("room_", i)})
	}
	m := mirrorOf(r, append(lamps(house.MaxDevices), "camera.first_by_name")...)
	inventory := m.inventory()
	if len(inventory.Devices) != house.MaxDevices || len(inventory.Zones) != house.MaxZones || len(inventory.LeftOut) != 2 ||
		!strings.Contains(fmt.Sprint(inventory.LeftOut), "camera.first_by_name Nova takes at most 20000") {
		t.Errorf("got %d devices, %d zones and left out %v", len(inventory.Devices), len(inventory.Zones), inventory.LeftOut)
	}
	m.apply(decode[stateEvent](t, `{"c":{"camera.first_by_name":{"+":{"s":"idle"}}}}`))
	if changed, _ := m.news(); changed != nil {
		t.Errorf("got news of what was left out: %v", changed)
	}
}

func TestExposureFollowsHomeAssistant(t *testing.T) {
	const user, admin = `{"expose_new":true}`, `{"expose_new":true,"exposed_entities":{"lock.listed":{"conversation":true}}}`
	for _, c := range []struct {
		id, entry, exposure string
		want                bool
	}{
		{"light.new", `{}`, user, true},
		{"lock.new", `{}`, user, false},
		{"light.new", `{}`, `{"expose_new":false,"exposed_entities":{}}`, false},
		{"light.hidden", `{"hidden_by":"user"}`, user, false},
		{"lock.chosen", `{"options":{"conversation":{"should_expose":true}}}`, user, true},
		{"light.withheld", `{"options":{"conversation":{"should_expose":false}}}`, admin, false},
		{"lock.listed", "", admin, true},
		{"light.unlisted", "", admin, false},
		{"light.unlisted", "", user, true},
	} {
		r := &registries{exposure: decode[exposure](t, c.exposure)}
		if c.entry != "" {
			r.entries = map[string]*entry{c.id: decode[*entry](t, c.entry)}
		}
		if got := mirrorOf(r, c.id).inventory().Devices[0].Device.GetSpoken(); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAChildProductLendsItsParentsAreaAndName(t *testing.T) {
	device := mirrorOf(&registries{
		areas: []place{{AreaID: "study"}},
		products: map[string]product{
			"strip":  {Name: "PS-4", UserName: "Strip", AreaID: "study"},
			"socket": {Name: "Socket 1", ParentID: "strip", NextPart: "parent_device"},
		},
		entries: map[string]*entry{"switch.socket_1": {ProductID: "socket", NextPart: "device"}},
	}, "switch.socket_1").inventory().Devices[0].Device
	if device.GetZone() != "study" || !slices.Equal(device.GetAliases(), []string{"Strip Socket 1"}) {
		t.Errorf("got %v, want it in the study, and also called Strip Socket 1", device)
	}
}

// BenchmarkStateChange runs from an event's JSON to the device that the observer is given.
func BenchmarkStateChange(b *testing.B) {
	for _, size := range []int{500, house.MaxDevices} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			m := mirrorOf(&registries{}, lamps(size)...)
			m.inventory()
			for i := 0; b.Loop(); i++ {
				var event stateEvent
				_ = json.Unmarshal(fmt.Appendf(nil, `{"c":{"light.lamp_%d":{"+":{"lc":%d,"a":{"brightness":%d}}}}}`, i%size, i+1, i%255), &event)
				m.apply(event)
				if changed, _ := m.news(); len(changed) != 1 {
					b.Fatalf("got %d changes", len(changed))
				}
			}
		})
	}
}
