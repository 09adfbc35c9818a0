package simhouse

// The commands by which an owner rearranges the house in Home Assistant's settings.

func (h *House) expose(request object) (any, error) {
	for _, id := range texts(request["entity_ids"]) {
		if e := h.entities[id]; e != nil {
			e.Unexposed = request["should_expose"] != true
		}
	}
	h.fire("entity_registry_updated")
	return nil, nil
}

func (h *House) createFloor(request object) (any, error) {
	name, _ := request["name"].(string)
	h.home.Floors = append(h.home.Floors, Floor{ID: slug(name), Name: name, Aliases: texts(request["aliases"])})
	h.fire("floor_registry_updated")
	return h.floors()[len(h.home.Floors)-1], nil
}

func (h *House) createArea(request object) (any, error) {
	name, _ := request["name"].(string)
	floor, _ := request["floor_id"].(string)
	h.home.Areas = append(h.home.Areas, Area{ID: slug(name), Name: name, Floor: floor, Aliases: texts(request["aliases"])})
	h.fire("area_registry_updated")
	return h.areas()[len(h.home.Areas)-1], nil
}

func (h *House) updateDevice(request object) (any, error) {
	id, _ := request["device_id"].(string)
	if _, known := h.products[id]; !known {
		return nil, fail("not_found", "Device not found")
	}
	if area, given := request["area_id"]; given {
		h.products[id], _ = area.(string)
	}
	h.fire("device_registry_updated")
	return object{"id": id, "area_id": orNull(h.products[id])}, nil
}

func (h *House) updateEntity(request object) (any, error) {
	e, err := h.named(request)
	if err != nil {
		return nil, err
	}
	for field, value := range request {
		text, _ := value.(string)
		switch field {
		case "name":
			if e.Attributes["friendly_name"] = text; text == "" {
				e.Attributes["friendly_name"] = e.Name
			}
		case "area_id":
			e.Area = text
		case "hidden_by":
			e.Hidden = text != ""
		case "disabled_by":
			e.Disabled = text != ""
		case "aliases":
			e.aliases = decodeAliases(value)
		case "new_entity_id":
			h.emit(stateEvents, object{"r": []string{e.EntityID}})
			delete(h.entities, e.EntityID)
			e.EntityID, e.shown = text, nil
			h.entities[text] = e
		}
	}
	h.fire("entity_registry_updated")
	h.settle(e)
	return object{"entity_entry": e.entry()}, nil
}

func decodeAliases(value any) []*string {
	list, _ := value.([]any)
	aliases := make([]*string, len(list))
	for i, element := range list {
		if alias, isText := element.(string); isText {
			aliases[i] = &alias
		}
	}
	return aliases
}
