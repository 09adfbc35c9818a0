package hass

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"nova.home.arpa/nova/workloads/home/hass/entity"
	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// What Home Assistant exposes to its assistant until the owner says otherwise.
var (
	exposedDomains = []string{
		"climate", "cover", "fan", "humidifier", "light", "media_player", "scene", "switch", "todo", "vacuum", "water_heater",
	}
	exposedClasses = map[string][]string{
		"binary_sensor": {"door", "garage_door", "lock", "motion", "opening", "presence", "window"},
		"sensor":        {"aqi", "carbon_monoxide", "carbon_dioxide", "humidity", "pm10", "pm25", "temperature", "volatile_organic_compounds"},
	}
)

// exposure is what only an administrator may read of it.
type exposure struct {
	// Listed is nil for anyone else.
	Listed map[string]struct {
		Conversation bool `json:"conversation"`
	} `json:"exposed_entities"`
	ExposeNew bool `json:"expose_new"`
}

func fetchExposure(ctx context.Context, conn *wire.Conn) (exposure, error) {
	x := exposure{ExposeNew: true}
	err := conn.Call(ctx, "homeassistant/expose_entity/list", nil, &x)
	if refusal, refused := errors.AsType[*wire.Error](err); refused && refusal.Code == "unauthorized" {
		return x, nil
	}
	if err == nil {
		err = conn.Call(ctx, "homeassistant/expose_new_entities/get", wire.Fields{"assistant": "conversation"}, &x)
	}
	if err != nil {
		return x, fmt.Errorf("read what is exposed: %w", err)
	}
	return x, nil
}

func (x exposure) equal(y exposure) bool {
	return x.ExposeNew == y.ExposeNew && maps.Equal(x.Listed, y.Listed)
}

func (x exposure) exposes(e *entity.Entity, registered *entry) bool {
	if chosen := registered.Options.Conversation.Expose; chosen != nil {
		return *chosen
	}
	// The list does not tell "withheld" from "undecided", so both count as withheld.
	if registered == noEntry && x.Listed != nil {
		return x.Listed[e.ID].Conversation
	}
	usual := slices.Contains(exposedDomains, e.Domain()) || slices.Contains(exposedClasses[e.Domain()], e.Text("device_class"))
	return usual && x.ExposeNew && registered.Category == "" && registered.HiddenBy == ""
}
