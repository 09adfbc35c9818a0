package simhouse

import "fmt"

var (
	roomKinds  = []string{"Kitchen", "Lounge", "Bedroom", "Study", "Bathroom", "Hall", "Workshop", "Nursery", "Pantry", "Attic"}
	furnishing = []Entity{
		{EntityID: "light", Name: "Ceiling Light", State: off, Attributes: Attributes{"supported_color_modes": []string{"brightness"}}},
		{EntityID: "sensor", Name: "Temperature", State: "20.5", Attributes: Attributes{"device_class": "temperature", "unit_of_measurement": "°C"}},
		{EntityID: "light", Name: "Lamp", State: off, Attributes: Attributes{
			"supported_color_modes": []string{"color_temp", "hs"}, "min_color_temp_kelvin": 2000, "max_color_temp_kelvin": 6500,
		}},
		{EntityID: "switch", Name: "Plug", State: on, Attributes: Attributes{"device_class": "outlet"}},
		{EntityID: "sensor", Name: "Power", State: "12", Attributes: Attributes{"device_class": "power", "unit_of_measurement": "W"}},
		{EntityID: "cover", Name: "Blind", State: "open", Attributes: Attributes{"device_class": "blind", "supported_features": 15, "current_position": 100}},
		{EntityID: "binary_sensor", Name: "Motion", State: off, Attributes: Attributes{"device_class": "motion"}},
		{EntityID: "fan", Name: "Fan", State: off, Attributes: Attributes{"supported_features": 49, "percentage": 0}},
		{EntityID: "media_player", Name: "Speaker", State: "idle", Attributes: Attributes{"device_class": "speaker", "supported_features": 20925, "volume_level": 0.3}},
		{EntityID: "climate", Name: "Thermostat", State: "heat", Attributes: Attributes{
			"supported_features": 385, "hvac_modes": []string{off, "heat"}, "temperature": 20, "current_temperature": 20.5, "min_temp": 7, "max_temp": 30,
		}},
		{EntityID: "sensor", Name: "Humidity", State: "48", Attributes: Attributes{"device_class": "humidity", "unit_of_measurement": "%"}},
		{EntityID: "binary_sensor", Name: "Window", State: off, Attributes: Attributes{"device_class": "window"}},
	}
)

// Generated returns a house of that many entities, twelve to a room and ten rooms to a floor. The
// first floor's rooms are "Kitchen", "Lounge" and so on, and the second's "Kitchen 2". The first
// entity is light.kitchen_ceiling_light.
func Generated(entities int) Home {
	home := Home{Name: "Generated house", TemperatureUnit: "°C"}
	var floor Floor
	var room Area
	for i := range entities {
		rooms := len(home.Areas)
		if i%(len(furnishing)*len(roomKinds)) == 0 {
			name := fmt.Sprint("Level ", len(home.Floors)+1)
			floor = Floor{ID: slug(name), Name: name}
			home.Floors = append(home.Floors, floor)
		}
		if i%len(furnishing) == 0 {
			name := roomKinds[rooms%len(roomKinds)]
			if len(home.Floors) > 1 {
				name = fmt.Sprint(name, " ", len(home.Floors))
			}
			room = Area{ID: slug(name), Name: name, Floor: floor.ID}
			home.Areas = append(home.Areas, room)
		}
		e := furnishing[i%len(furnishing)]
		e.Name, e.Area, e.Attributes = room.Name+" "+e.Name, room.ID, plain(e.Attributes)
		e.EntityID += "." + slug(e.Name)
		home.Entities = append(home.Entities, e)
	}
	return home
}
