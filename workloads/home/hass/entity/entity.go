// Package entity translates between Home Assistant's entities and Nova's capabilities. It does no
// I/O. Each domain is one function that lists an entity's capabilities, with how each is read and
// how it is set side by side.
package entity

import (
	"math"
	"strconv"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// Unavailable is the state of an entity that Home Assistant cannot reach.
const Unavailable = "unavailable"

const (
	unknown = "unknown"
	on      = "on"
	off     = "off"
)

// Entity is what Home Assistant last said about one.
type Entity struct {
	ID         string
	State      string
	Attributes map[string]any
	Changed    time.Time
	// Precision is how many decimals Home Assistant shows of a sensor, where it says.
	Precision *int
	// Edits counts the changes to a to-do list that were confirmed by reading its items.
	Edits int
}

// Domain is the first part of the entity's id.
func (e *Entity) Domain() string {
	domain, _, _ := strings.Cut(e.ID, ".")
	return domain
}

// Text returns an attribute, or "" when it is absent or no text.
func (e *Entity) Text(attribute string) string {
	text, _ := e.Attributes[attribute].(string)
	return text
}

// Members lists the ids of the entities in a group or scene.
func (e *Entity) Members() []string {
	if members := e.texts("group_entities"); members != nil {
		return members
	}
	return e.texts("entity_id")
}

func (e *Entity) texts(attribute string) []string {
	list, _ := e.Attributes[attribute].([]any)
	var texts []string
	for _, element := range list {
		if text, isText := element.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

func (e *Entity) has(attribute string) bool {
	_, has := e.Attributes[attribute]
	return has
}

// number also reads the numerals that some integrations leave in strings.
func (e *Entity) number(attribute string) *housev1.Value { return toNumber(e.Attributes[attribute]) }

func (e *Entity) numberOr(attribute string, fallback float64) float64 {
	if value := e.number(attribute); value != nil {
		return value.GetNumber()
	}
	return fallback
}

// supports reports whether the entity has any of the feature bits.
func (e *Entity) supports(features int) bool {
	supported, _ := e.Attributes["supported_features"].(float64)
	return int(supported)&features != 0
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
