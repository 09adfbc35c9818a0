package simhouse

import (
	"maps"
	"slices"
	"strings"
)

type command struct {
	admin bool
	run   func(h *House, request object) (any, error)
}

func query[T any](answer func(*House) T) command {
	return command{run: func(h *House, _ object) (any, error) { return answer(h), nil }}
}

func forAdmin(c command) command { return command{admin: true, run: c.run} }

var commands = map[string]command{
	"get_config":                         query((*House).config),
	"config/floor_registry/list":         query((*House).floors),
	"config/area_registry/list":          query((*House).areas),
	"config/device_registry/list":        query((*House).devices),
	"config/entity_registry/list":        query((*House).partialEntries),
	"config/entity_registry/get_entries": {run: (*House).extendedEntries},
	"todo/item/list":                     {run: (*House).listItems},

	"homeassistant/expose_entity/list":      forAdmin(query((*House).exposed)),
	"homeassistant/expose_new_entities/get": forAdmin(query(func(*House) object { return object{"expose_new": true} })),
	"homeassistant/expose_entity":           {admin: true, run: (*House).expose},
	"config/floor_registry/create":          {admin: true, run: (*House).createFloor},
	"config/area_registry/create":           {admin: true, run: (*House).createArea},
	"config/device_registry/update":         {admin: true, run: (*House).updateDevice},
	"config/entity_registry/update":         {admin: true, run: (*House).updateEntity},
}

func (h *House) command(c *client, request object) (any, error) {
	name, _ := request["type"].(string)
	known, exists := commands[name]
	switch {
	case !exists:
		return nil, fail("unknown_command", "Unknown command.")
	case known.admin && !c.admin:
		return nil, fail("unauthorized", "Unauthorized")
	}
	return known.run(h, request)
}

func (h *House) config() object {
	state := "RUNNING"
	if h.phase == starting {
		state = "STARTING"
	}
	return object{
		"location_name": h.home.Name, "time_zone": h.home.TimeZone, "version": version, "state": state,
		"latitude": h.home.Latitude, "longitude": h.home.Longitude, "currency": h.home.Currency,
		"unit_system": object{"temperature": h.home.TemperatureUnit},
	}
}

func (h *House) floors() []object {
	floors := []object{}
	for _, floor := range h.home.Floors {
		floors = append(floors, object{"floor_id": floor.ID, "name": floor.Name, "aliases": append([]string{}, floor.Aliases...)})
	}
	return floors
}

func (h *House) areas() []object {
	areas := []object{}
	for _, area := range h.home.Areas {
		areas = append(areas, object{
			"area_id": area.ID, "name": area.Name, "floor_id": orNull(area.Floor), "aliases": append([]string{}, area.Aliases...),
		})
	}
	return areas
}

func (h *House) devices() []object {
	devices := []object{}
	for _, name := range slices.Sorted(maps.Keys(h.products)) {
		devices = append(devices, object{
			"id": name, "name": name, "name_by_user": nil, "area_id": orNull(h.products[name]), "parent_device_id": nil,
		})
	}
	return devices
}

// entry is an entity's registry entry, with the aliases that only get_entries returns.
func (e *entity) entry() object {
	by := func(is bool) any {
		if is {
			return "user"
		}
		return nil
	}
	return object{
		"id": e.registryID, "entity_id": e.EntityID, "platform": "simulated", "name": nil, "original_name": e.Name,
		"area_id": orNull(e.Area), "device_id": orNull(e.Product), "entity_category": orNull(e.Category),
		"hidden_by": by(e.Hidden), "disabled_by": by(e.Disabled), "aliases": e.aliases,
		"options": object{"conversation": object{"should_expose": !e.Unexposed}},
	}
}

func (h *House) entries() []object {
	entries := []object{}
	for _, id := range slices.Sorted(maps.Keys(h.entities)) {
		entries = append(entries, h.entities[id].entry())
	}
	return entries
}

func (h *House) partialEntries() []object {
	entries := h.entries()
	for _, entry := range entries {
		delete(entry, "aliases")
	}
	return entries
}

func (h *House) extendedEntries(request object) (any, error) {
	entries := object{}
	for _, id := range texts(request["entity_ids"]) {
		entries[id] = nil
		if e := h.entities[id]; e != nil {
			entries[id] = e.entry()
		}
	}
	return entries, nil
}

func (h *House) exposed() object {
	exposed := object{}
	for id, e := range h.entities {
		if !e.Unexposed {
			exposed[id] = object{"conversation": true}
		}
	}
	return object{"exposed_entities": exposed}
}

func (h *House) named(request object) (*entity, error) {
	id, _ := request["entity_id"].(string)
	if e := h.entities[id]; e != nil {
		return e, nil
	}
	return nil, fail("not_found", "Entity not found")
}

func (h *House) listItems(request object) (any, error) {
	e, err := h.named(request)
	if err != nil || e.domain != "todo" {
		return nil, fail("not_found", "Entity not found")
	}
	items := []object{}
	for _, item := range e.list {
		status := "needs_action"
		if item.Done {
			status = "completed"
		}
		items = append(items, object{"uid": item.uid, "summary": item.Summary, "status": status})
	}
	return object{"items": items}, nil
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func slug(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "_")) }
