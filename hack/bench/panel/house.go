package main

import (
	"fmt"
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/simhouse"
)

// A house of 2,000 entities has few rooms and many readings: each gadget brings several.
var floors = []struct {
	name  string
	rooms []string
}{
	{"Ground floor", []string{"Kitchen", "Living room", "Dining room", "Hall", "Study", "Utility room", "Cloakroom", "Pantry"}},
	{"Upstairs", []string{"Main bedroom", "Nursery", "Guest room", "Bathroom", "Shower room", "Landing", "Dressing room"}},
	{"Basement", []string{"Workshop", "Playroom", "Garage", "Cellar", "Gym"}},
}

type attributes = simhouse.Attributes

// kind is an entity whose id is only its domain.
type kind = simhouse.Entity

func sensor(name, state, class, unit, category string) kind {
	return kind{EntityID: "sensor", Name: name, State: state, Category: category, Attributes: attributes{"device_class": class, "unit_of_measurement": unit}}
}

var (
	dimmable = attributes{"supported_color_modes": []string{"brightness"}, "color_mode": "brightness", "brightness": 180}
	plug     = kind{EntityID: "switch", State: "on", Attributes: attributes{"device_class": "outlet"}}
	battery  = sensor("battery", "87", "battery", "%", "diagnostic")
	power    = sensor("power", "12", "power", "W", "")
	energy   = sensor("energy", "104.2", "energy", "kWh", "")
	voltage  = sensor("voltage", "231", "voltage", "V", "diagnostic")
	current  = sensor("current", "0.05", "current", "A", "diagnostic")
	// radio is what every gadget has.
	radio = []kind{
		sensor("signal", "-61", "signal_strength", "dBm", "diagnostic"),
		{EntityID: "binary_sensor", Name: "connected", State: "on", Category: "diagnostic", Attributes: attributes{"device_class": "connectivity"}},
		{EntityID: "switch", Name: "indicator", State: "off", Category: "config", Attributes: attributes{}},
	}
)

// gadgets furnish each room with 100 entities.
var gadgets = []struct {
	names    []string
	entities []kind
}{
	{[]string{"ceiling light", "wall light", "spotlights"}, []kind{{EntityID: "light", State: "off", Attributes: dimmable}, power}},
	{[]string{"lamp"}, []kind{{EntityID: "light", State: "on", Attributes: dimmable}, power}},
	{[]string{"desk plug", "wall plug", "corner plug", "door plug", "shelf plug"}, []kind{plug, power, energy, voltage, current}},
	{[]string{"left blind", "right blind"}, []kind{
		{EntityID: "cover", State: "open", Attributes: attributes{"device_class": "blind", "supported_features": 7, "current_position": 100}}, battery,
	}},
	{[]string{"left window", "right window"}, []kind{{EntityID: "binary_sensor", State: "off", Attributes: attributes{"device_class": "window"}}, battery}},
	{[]string{"air"}, []kind{sensor("temperature", "20.5", "temperature", "°C", ""), sensor("humidity", "48", "humidity", "%", ""), battery}},
	{[]string{"motion"}, []kind{
		{EntityID: "binary_sensor", State: "off", Attributes: attributes{"device_class": "motion"}}, sensor("light level", "140", "illuminance", "lx", ""), battery,
	}},
	{[]string{"fan"}, []kind{{EntityID: "fan", State: "off", Attributes: attributes{"supported_features": 48}}}},
	{[]string{"speaker"}, []kind{{EntityID: "media_player", State: "idle", Attributes: attributes{"device_class": "speaker", "supported_features": 16397, "volume_level": 0.3}}}},
}

func slug(name string) string { return strings.ReplaceAll(strings.ToLower(name), " ", "_") }

func house() (home simhouse.Home) {
	for _, floor := range floors {
		home.Floors = append(home.Floors, simhouse.Floor{ID: slug(floor.name), Name: floor.name})
		for _, room := range floor.rooms {
			home.Areas = append(home.Areas, simhouse.Area{ID: slug(room), Name: room, Floor: slug(floor.name)})
			home.Entities = append(home.Entities, furnish(room)...)
		}
	}
	return home
}

func furnish(room string) (all []simhouse.Entity) {
	for _, gadget := range gadgets {
		for _, name := range gadget.names {
			for _, entity := range slices.Concat(gadget.entities, radio) {
				entity.Name = strings.TrimSpace(fmt.Sprint(room, " ", name, " ", entity.Name))
				entity.EntityID, entity.Area = entity.EntityID+"."+slug(entity.Name), slug(room)
				all = append(all, entity)
			}
		}
	}
	return all
}
