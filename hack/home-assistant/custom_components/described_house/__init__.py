"""Furnishes Home Assistant from a home in the format of `nova eval`, for benchmarks."""

import json
from pathlib import Path
from typing import Any

from homeassistant.components import intent
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.components.intent.const import TIMER_DATA
from homeassistant.core import HomeAssistant, ServiceCall, SupportsResponse
from homeassistant.helpers import area_registry, device_registry, entity_registry, floor_registry
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.setup import async_setup_component

from .devices import KINDS, Device

DOMAIN = "described_house"


async def async_setup(hass: HomeAssistant, config: dict[str, Any]) -> bool:
    """Make the home's floors, areas and entities, and offer a benchmark's services."""
    home = json.loads(await hass.async_add_executor_job(Path(config[DOMAIN]["home"]).read_bytes))
    areas = area_registry.async_get(hass)
    area_ids = {each["id"]: areas.async_get_or_create(each["name"]).id for each in home["areas"]}
    floors = floor_registry.async_get(hass)
    for floor in home.get("floors") or []:
        made = floors.async_get_floor_by_name(floor["name"]) or floors.async_create(floor["name"])
        for each in home["areas"]:
            if each.get("floor") == floor["id"]:
                areas.async_update(area_ids[each["id"]], floor_id=made.floor_id)
    devices = await _furnish(hass, home["entities"])
    for each in home["entities"]:
        area_id = area_ids.get(each["area"])
        entity_registry.async_get(hass).async_update_entity(each["entity_id"], area_id=area_id)
        async_expose_entity(hass, "conversation", each["entity_id"], True)

    async def reset(call: ServiceCall) -> None:
        for device in devices:
            device.reset(call.data["setup"].get(device.entity_id, {}))
        for timer in list(hass.data[TIMER_DATA].timers):
            await hass.data[TIMER_DATA].async_cancel_timer(timer)

    async def satellite(call: ServiceCall) -> dict[str, Any]:
        registry = device_registry.async_get(hass)
        device = registry.async_get_or_create(
            config_entry_id=call.data["entry"], identifiers={(DOMAIN, call.data["area"])}
        )
        registry.async_update_device(device.id, area_id=area_ids[call.data["area"]])
        intent.async_register_timer_handler(hass, device.id, lambda *_: None)
        return {"device": device.id}

    async def timers(_: ServiceCall) -> dict[str, Any]:
        running = hass.data[TIMER_DATA].timers.values()
        return {"timers": [{"left": t.seconds_left, "paused": not t.is_active} for t in running]}

    hass.services.async_register(DOMAIN, "reset", reset)
    for service in (satellite, timers):
        hass.services.async_register(
            DOMAIN, service.__name__, service, supports_response=SupportsResponse.ONLY
        )
    return True


async def _furnish(hass: HomeAssistant, entities: list[dict[str, Any]]) -> list[Device]:
    devices, scripts = [], {}
    for each in entities:
        domain, _, name = each["entity_id"].partition(".")
        if domain == "script":
            scripts[name] = {"alias": each["name"], "sequence": [{"event": DOMAIN}]}
            continue
        devices.append(KINDS.get(domain, Device)(each))
        await async_setup_component(hass, domain, {})
        await hass.data[DATA_INSTANCES][domain].async_add_entities(devices[-1:])
    await async_setup_component(hass, "script", {"script": scripts})
    return devices
