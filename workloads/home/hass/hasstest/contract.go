package hasstest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// House is a Home Assistant, real or simulated, and the parts of it that the contract needs.
type House struct {
	URL, AdminToken, UserToken string
	// Lamp is an exposed, dimmable light in the area "Kitchen", and part of a product.
	Lamp string
	// Plug is a switch that SetPlugReachable cuts off.
	Plug string
	// Group is a group of lights, and Garage a garage door.
	Group, Garage, Scene, List, Thermostat string
	// Player is a media player with a track loaded, which can be switched off.
	Player string
	// Unswept names entities, or "ENTITY CAPABILITY", that cannot be set and read back.
	Unswept []string
	// Lacks names the "DOMAIN CAPABILITY" that no entity here offers.
	Lacks []string

	SetPlugReachable func(bool)
	Stop, Start      func()
}

// Clause is one promise of the contract. Clauses share a house, and run one at a time in any order.
type Clause struct {
	Name  string
	Check func(testing.TB, *House)
}

// Contract lists what Nova relies on.
var Contract = []Clause{
	{"imports zones and devices", imports},
	{"sets each capability and reads it back", sweep},
	{"converts temperatures both ways", convertsTemperatures},
	{"keeps a to-do list", keepsAList},
	{"follows names and aliases", followsNames},
	{"follows a change of entity id", followsEntityID},
	{"follows floors, areas and moves", followsMoves},
	{"follows exposure and hiding, with either kind of token", followsExposure},
	{"shows that a call to an unreachable device did nothing", unreachable},
	{"forgets a reading whose attribute has gone", forgets},
	{"passes on a refusal", refuses},
	{"explains a wrong token and takes a new one", wrongToken},
	{"reconnects after a restart and loses no device", restarts},
}

func (h *House) connect(t testing.TB) *Watcher {
	t.Helper()
	return Connect(t, hass.Config{URL: h.URL, Token: Token(h.AdminToken)})
}

// edit does what the owner would in Home Assistant's settings.
func (h *House) edit(t testing.TB, kind string, fields wire.Fields) (result wire.Fields) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := wire.Dial(ctx, nil, h.URL, h.AdminToken)
	must(t, err)
	defer conn.Close()
	must(t, conn.Call(ctx, kind, fields, &result))
	return result
}

func (h *House) editLamp(t testing.TB, field string, value any) wire.Fields {
	t.Helper()
	entry, _ := h.edit(t, "config/entity_registry/update", wire.Fields{"entity_id": h.Lamp, field: value})["entity_entry"].(wire.Fields)
	return entry
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holding(capability string, value *housev1.Value) func(*housev1.Device) bool {
	return func(d *housev1.Device) bool {
		return house.Holds(house.Capability(d, capability), value) && !d.GetMoving()
	}
}

func imports(t testing.TB, h *House) {
	h.connect(t).Look(func(s *Seen) {
		if s.Name == "" || s.TimeZone == "" || s.TemperatureUnit != "°C" {
			t.Errorf("got house %q in %q and %q, want a name, a time zone and °C", s.Name, s.TimeZone, s.TemperatureUnit)
		}
		ids := map[string]bool{}
		for _, zone := range s.Zones {
			ids[zone.GetId()] = true
		}
		for _, device := range s.Device {
			ids[device.GetId()] = true
		}
		for id := range ids {
			if problems := validation.IsDNS1123Subdomain(id); problems != nil {
				t.Errorf("id %q: %v", id, problems)
			}
		}
		lamp := s.Device[h.Lamp]
		if !ids["living-room"] || lamp.GetZone() != "kitchen" || !lamp.GetShown() || !lamp.GetSpoken() || lamp.GetProduct() == "" || s.RegistryID[h.Lamp] == "" {
			t.Errorf("got zones %v and lamp %v, want a living room, and a shown, spoken, registered lamp in the kitchen", s.Zones, lamp)
		}
		for _, id := range []string{h.Group, h.Scene} {
			members := s.Device[id].GetMembers()
			if len(members) == 0 || slices.ContainsFunc(members, func(member string) bool { return !ids[member] }) {
				t.Errorf("%s has members %v, want known devices", id, members)
			}
		}
		if open := house.Capability(s.Device[h.Garage], house.Open); !open.GetSensitive() {
			t.Errorf("the garage opens without a tap: %v", open)
		}
	})
}

func convertsTemperatures(t testing.TB, h *House) {
	celsius := h.connect(t)
	fahrenheit := Connect(t, hass.Config{URL: h.URL, Token: Token(h.AdminToken), TemperatureUnit: "°F"})
	for degreesF, degreesC := range map[float64]float64{70: 21, 71: 21.5, 77: 25} {
		must(t, fahrenheit.Do(h.Thermostat, house.TargetTemperature, house.Number(degreesF)))
		fahrenheit.AwaitDevice(t, h.Thermostat, "to read back in °F", holding(house.TargetTemperature, house.Number(degreesF)))
		celsius.AwaitDevice(t, h.Thermostat, "to read back in °C", holding(house.TargetTemperature, house.Number(degreesC)))
	}
}

func keepsAList(t testing.TB, h *House) {
	w := h.connect(t)
	const tea, cafe = "Tea & scones", `Café "noir"`
	for _, step := range []struct {
		command, item string
		want          []hass.Item
	}{
		{house.AddItem, tea, []hass.Item{{Summary: tea}}},
		{house.CompleteItem, "tea & SCONES", []hass.Item{{Summary: tea, Done: true}}},
		{house.AddItem, tea, []hass.Item{{Summary: tea}, {Summary: tea, Done: true}}},
		{house.RemoveItem, tea, []hass.Item{{Summary: tea, Done: true}}},
		{house.AddItem, cafe, []hass.Item{{Summary: cafe}, {Summary: tea, Done: true}}},
		{house.RemoveItem, tea, []hass.Item{{Summary: cafe}}},
		{house.RemoveItem, cafe, nil},
	} {
		must(t, w.setAndReadBack(h.List, step.command, house.Text(step.item)))
		items, err := w.Items(context.Background(), h.List)
		must(t, err)
		items = slices.DeleteFunc(items, func(item hass.Item) bool { return item.Summary != tea && item.Summary != cafe })
		if len(items) != len(step.want) || slices.ContainsFunc(step.want, func(item hass.Item) bool { return !slices.Contains(items, item) }) {
			t.Fatalf("after %s %q got %v, want %v", step.command, step.item, items, step.want)
		}
	}
	if err := w.Do(h.List, house.RemoveItem, house.Text(cafe)); !isRefusal(err) {
		t.Errorf("removing what is not there gave %v, want a refusal", err)
	}
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*hass.RefusedError](err)
	return refused
}

func followsNames(t testing.TB, h *House) {
	w := h.connect(t)
	id := w.Device(h.Lamp).GetId()
	defer h.editLamp(t, "name", nil)
	defer h.editLamp(t, "aliases", []any{nil})

	h.editLamp(t, "name", "Pendant")
	h.editLamp(t, "aliases", []any{nil, "Big light"})
	w.AwaitDevice(t, h.Lamp, "to take its new names", func(d *housev1.Device) bool {
		return strings.HasSuffix(d.GetName(), "Pendant") && slices.Contains(d.GetAliases(), "Big light") && d.GetId() == id
	})
	h.editLamp(t, "aliases", []any{"Big light"})
	w.AwaitDevice(t, h.Lamp, "to answer only to its alias", func(d *housev1.Device) bool {
		return d.GetName() == "Big light" && len(d.GetAliases()) == 0
	})
}

func followsEntityID(t testing.TB, h *House) {
	w := h.connect(t)
	var registryID string
	w.Look(func(s *Seen) { registryID = s.RegistryID[h.Lamp] })
	const renamed = "light.under_another_id"
	h.editLamp(t, "new_entity_id", renamed)
	w.Await(t, "the new id", func(s *Seen) bool {
		return s.RegistryID[renamed] == registryID && s.Device[h.Lamp] == nil && s.Device[renamed].GetId() == "light.under-another-id"
	})
	h.edit(t, "config/entity_registry/update", wire.Fields{"entity_id": renamed, "new_entity_id": h.Lamp})
	w.Await(t, "the old id", func(s *Seen) bool { return s.RegistryID[h.Lamp] == registryID && s.Device[renamed] == nil })
}

func followsMoves(t testing.TB, h *House) {
	w := h.connect(t)
	inZone := func(zone string) {
		t.Helper()
		w.AwaitDevice(t, h.Lamp, "to be in "+zone, func(d *housev1.Device) bool { return d.GetZone() == zone })
	}
	floor := h.edit(t, "config/floor_registry/create", wire.Fields{"name": "Top Storey"})["floor_id"]
	area := h.edit(t, "config/area_registry/create", wire.Fields{"name": "Box Room", "floor_id": floor, "aliases": []string{"Loft"}})["area_id"]
	// Only an entity with a name of its own may have an area of its own.
	product := h.editLamp(t, "name", "Pendant")["device_id"]
	defer h.editLamp(t, "name", nil)
	defer h.edit(t, "config/device_registry/update", wire.Fields{"device_id": product, "area_id": "kitchen"})
	h.editLamp(t, "area_id", area)
	inZone("box-room")
	w.Look(func(s *Seen) {
		layout := house.New(s.Zones, nil, nil)
		if loft := layout.FindZone("Loft"); loft.GetId() != "box-room" || layout.Zone(loft.GetParent()).GetId() != "floor-top-storey" {
			t.Errorf("got zones %v, want box-room, also called Loft, on floor-top-storey", s.Zones)
		}
	})
	h.edit(t, "config/device_registry/update", wire.Fields{"device_id": product, "area_id": "bedroom"})
	w.CatchUp(t)
	inZone("box-room")
	h.editLamp(t, "area_id", nil)
	inZone("bedroom")
}

func followsExposure(t testing.TB, h *House) {
	expose := func(exposed bool) {
		h.edit(t, "homeassistant/expose_entity", wire.Fields{"assistants": []string{"conversation"}, "entity_ids": []string{h.Lamp}, "should_expose": exposed})
	}
	admin, user := h.connect(t), Connect(t, hass.Config{URL: h.URL, Token: Token(h.UserToken)})
	is := func(shown, spoken bool) {
		t.Helper()
		for _, w := range []*Watcher{admin, user} {
			w.Await(t, "a change to what is shown and spoken", func(s *Seen) bool {
				explained := slices.ContainsFunc(s.LeftOut, func(l hass.LeftOut) bool { return l.SourceID == h.Lamp })
				return s.Device[h.Lamp].GetShown() == shown && s.Device[h.Lamp].GetSpoken() == spoken && explained != (shown && spoken)
			})
		}
	}
	expose(false)
	is(true, false)
	h.editLamp(t, "hidden_by", "user")
	is(false, false)
	h.editLamp(t, "hidden_by", nil)
	expose(true)
	is(true, true)
	must(t, user.setAndReadBack(h.Lamp, house.Brightness, house.Number(64)))
	admin.Look(func(s *Seen) {
		for id, device := range s.Device {
			if got := user.Device(id).GetSpoken(); got != device.GetSpoken() {
				t.Errorf("%s: spoken is %v for a user and %v for an administrator", id, got, device.GetSpoken())
			}
		}
	})
}

func unreachable(t testing.TB, h *House) {
	w := h.connect(t)
	must(t, w.setAndReadBack(h.Plug, house.Power, house.On(false)))
	h.SetPlugReachable(false)
	w.AwaitDevice(t, h.Plug, "to be unreachable, and neither on nor off", func(d *housev1.Device) bool {
		power := house.Capability(d, house.Power)
		return !d.GetAvailable() && power != nil && power.GetValue() == nil
	})
	if err := w.Do(h.Plug, house.Power, house.On(true)); err != nil {
		t.Errorf("got %v, want Home Assistant to report success", err)
	}
	h.SetPlugReachable(true)
	w.AwaitDevice(t, h.Plug, "to come back, still off", holding(house.Power, house.On(false)))
}

func forgets(t testing.TB, h *House) {
	w := h.connect(t)
	titled := func(d *housev1.Device) bool { return house.Capability(d, house.MediaTitle).GetValue() != nil }
	w.AwaitDevice(t, h.Player, "to have a title", titled)
	must(t, w.Do(h.Player, house.Power, house.On(false)))
	w.AwaitDevice(t, h.Player, "to lose its title", func(d *housev1.Device) bool { return !titled(d) })
	must(t, w.setAndReadBack(h.Player, house.Power, house.On(true)))
}

func refuses(t testing.TB, h *House) {
	err := h.connect(t).Do(h.Thermostat, house.TargetTemperature, house.Number(500))
	if !isRefusal(err) || !strings.Contains(err.Error(), "500") {
		t.Errorf("got %v, want Home Assistant's reason for refusing 500 degrees", err)
	}
}

func wrongToken(t testing.TB, h *House) {
	var replaced atomic.Bool
	w := Watch(t, hass.Config{URL: h.URL, Token: func() (string, error) {
		if replaced.Load() {
			return "\ufeff" + h.AdminToken + "\r\n", nil
		}
		return "not-the-token", nil
	}})
	w.Await(t, "the refusal", func(s *Seen) bool {
		return errors.Is(s.Lost, wire.ErrTokenRefused) && strings.Contains(s.Lost.Error(), "long-lived access token")
	})
	replaced.Store(true)
	w.Await(t, "an import with the new token", func(s *Seen) bool { return s.Imports > 0 })
}

func restarts(t testing.TB, h *House) {
	w := h.connect(t)
	h.Stop()
	w.Await(t, "the loss", func(s *Seen) bool { return s.Lost != nil && strings.Contains(s.Lost.Error(), "cannot reach") })
	if err := w.Do(h.Lamp, house.Power, house.On(true)); !errors.Is(err, hass.ErrNotSent) {
		t.Errorf("a command while it is down gave %v, want ErrNotSent", err)
	}
	h.Start()
	w.Await(t, "the return", func(s *Seen) bool { return s.Lost == nil && s.Device[h.Lamp].GetAvailable() })
	must(t, w.setAndReadBack(h.Lamp, house.Brightness, house.Number(23)))
	w.CatchUp(t)
	w.Look(func(s *Seen) {
		for _, id := range s.Dropped {
			if s.Device[id] != nil {
				t.Errorf("%s was taken for deleted while Home Assistant started", id)
			}
		}
	})
}
