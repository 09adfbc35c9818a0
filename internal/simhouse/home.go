package simhouse

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Home describes a house to simulate.
type Home struct {
	Name      string  `json:"name,omitempty"`
	TimeZone  string  `json:"time_zone,omitempty"`
	Latitude  float64 `json:"latitude,omitempty"`
	Longitude float64 `json:"longitude,omitempty"`
	Currency  string  `json:"currency,omitempty"`
	// TemperatureUnit is "°C" or "°F". An entity's own unit attribute wins.
	TemperatureUnit string   `json:"temperature_unit"`
	Floors          []Floor  `json:"floors"`
	Areas           []Area   `json:"areas"`
	Entities        []Entity `json:"entities"`
}

// Floor groups areas.
type Floor struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
}

// Area is a room.
type Area struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Floor   string   `json:"floor,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
}

// Entity is one of Home Assistant's entities with its first state. It is exposed to voice
// assistants unless it says otherwise.
type Entity struct {
	EntityID   string     `json:"entity_id"`
	Name       string     `json:"name"`
	Aliases    []string   `json:"aliases,omitempty"`
	Area       string     `json:"area,omitempty"`
	State      string     `json:"state"`
	Attributes Attributes `json:"attributes,omitempty"`

	Unexposed bool `json:"unexposed,omitempty"`
	Hidden    bool `json:"hidden,omitempty"`
	Disabled  bool `json:"disabled,omitempty"`
	// Category is "config" or "diagnostic" for an entity that is not primary.
	Category string `json:"category,omitempty"`
	// Product names the physical device. The first entity to name it gives it its area.
	Product string `json:"product,omitempty"`
	// TravelSeconds is how long a cover or valve takes from end to end, a lock to turn, or a
	// vacuum or mower to get home. With none the first three are instant, and the others never arrive.
	TravelSeconds float64 `json:"travel_seconds,omitempty"`
	// Items are on a to-do list.
	Items []Item `json:"items,omitempty"`
	// Sets holds the states that a scene or script brings about, by entity id.
	Sets map[string]State `json:"sets,omitempty"`
}

// Attributes are an entity's, or the data of a service call.
type Attributes = map[string]any

// State is an entity's state and attributes.
type State struct {
	State      string     `json:"state"`
	Attributes Attributes `json:"attributes"`
}

// Item is an entry on a to-do list.
type Item struct {
	Summary string `json:"summary"`
	Done    bool   `json:"done,omitempty"`
}

// Load reads a home from a JSON file.
func Load(path string) (Home, error) {
	var home Home
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = unicode.UTF8BOM.NewDecoder().Bytes(data)
	}
	if err == nil {
		err = json.Unmarshal(data, &home)
	}
	if err != nil {
		return Home{}, fmt.Errorf("read the home in %s: %w", path, err)
	}
	for _, e := range home.Entities {
		if !strings.Contains(e.EntityID, ".") {
			return Home{}, fmt.Errorf("read the home in %s: %q has entity_id %q; write one like light.desk_lamp", path, e.Name, e.EntityID)
		}
	}
	return home, nil
}

// With returns the home with states merged over those of its entities. An empty state keeps the
// entity's own.
func (h Home) With(setup map[string]State) Home {
	h.Entities = slices.Clone(h.Entities)
	for i := range h.Entities {
		e := &h.Entities[i]
		if over, given := setup[e.EntityID]; given {
			if over.State != "" {
				e.State = over.State
			}
			attributes := Attributes{}
			maps.Copy(attributes, e.Attributes)
			maps.Copy(attributes, over.Attributes)
			e.Attributes = attributes
		}
	}
	return h
}

// plain copies attributes into the types that JSON decodes to, so that they compare alike
// whether they came from a file or from Go.
func plain(attributes Attributes) Attributes {
	copied := Attributes{}
	if len(attributes) > 0 {
		_ = json.Unmarshal(encode(attributes), &copied)
	}
	return copied
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("simhouse: a value is not JSON: %v", err))
	}
	return data
}
