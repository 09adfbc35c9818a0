"""Devices that do at once what they are told."""

from typing import Any

from homeassistant.components import cover, fan, light, lock, media_player, scene, todo
from homeassistant.const import EntityCategory
from homeassistant.helpers.entity import Entity
from homeassistant.util import dt


class Device(Entity):
    """Shows the state and attributes that it holds. By itself it is a sensor or a switch."""

    _attr_should_poll = False
    _features: type[int] = int

    def __init__(self, described: dict[str, Any]) -> None:
        self.entity_id = self._attr_unique_id = described["entity_id"]
        self._attr_name = described["name"]
        if category := described.get("category"):
            self._attr_entity_category = EntityCategory(category)
        self._described = described
        self._state: str = described["state"]
        self._held: dict[str, Any] = described.get("attributes", {})

    def reset(self, setup: dict[str, Any]) -> None:
        self._held = self._described.get("attributes", {})
        self._become(setup.get("state", self._described["state"]), **setup.get("attributes", {}))

    def _become(self, state: str, **attributes: Any) -> None:
        self._state, self._held = state, self._held | attributes
        self.async_write_ha_state()

    state = property(lambda self: self._state)
    state_attributes = property(lambda self: self._held)
    capability_attributes = property(lambda _: None)
    device_class = property(lambda self: self._held.get("device_class"))
    supported_features = property(
        lambda self: self._features(self._held.get("supported_features", 0))
    )

    async def async_turn_on(self, **_: Any) -> None:
        self._become("on")

    async def async_turn_off(self, **_: Any) -> None:
        self._become("off")


class Light(Device, light.LightEntity):
    _features = light.LightEntityFeature
    is_on = property(lambda self: self._state == "on")
    supported_color_modes = property(lambda self: set(self._held["supported_color_modes"]))

    async def async_turn_on(self, **wanted: Any) -> None:
        self._become("on", **wanted, **({"color_mode": "rgb"} if "rgb_color" in wanted else {}))


class Fan(Device, fan.FanEntity):
    _features = fan.FanEntityFeature

    async def async_turn_on(self, *_: Any, **__: Any) -> None:
        self._become("on")


class Cover(Device, cover.CoverEntity):
    _features = cover.CoverEntityFeature

    async def async_set_cover_position(self, position: int) -> None:
        self._become("open" if position else "closed", current_position=position)

    async def async_open_cover(self) -> None:
        await self.async_set_cover_position(100)

    async def async_close_cover(self) -> None:
        await self.async_set_cover_position(0)


class Lock(Device, lock.LockEntity):
    _features = lock.LockEntityFeature

    async def async_lock(self, **_: Any) -> None:
        self._become("locked")

    async def async_unlock(self, **_: Any) -> None:
        self._become("unlocked")


class Player(Device, media_player.MediaPlayerEntity):
    _features = media_player.MediaPlayerEntityFeature

    async def async_media_play(self) -> None:
        self._become("playing")

    async def async_media_pause(self) -> None:
        self._become("paused")

    async def async_media_next_track(self) -> None:
        self._become(self._state, media_track=self._held["media_track"] + 1)

    async def async_media_previous_track(self) -> None:
        self._become(self._state, media_track=self._held["media_track"] - 1)

    async def async_set_volume_level(self, volume: float) -> None:
        self._become(self._state, volume_level=volume)

    async def async_mute_volume(self, mute: bool) -> None:
        self._become(self._state, is_volume_muted=mute)


class Scene(Device, scene.Scene):
    async def async_activate(self, **_: Any) -> None:
        self._become(dt.utcnow().isoformat())


class List(Device, todo.TodoListEntity):
    _features = todo.TodoListEntityFeature

    def reset(self, setup: dict[str, Any]) -> None:
        self._attr_todo_items: list[todo.TodoItem] = []
        super().reset(setup)

    async def async_create_todo_item(self, item: todo.TodoItem) -> None:
        self._attr_todo_items = [*self._attr_todo_items, item]
        self._become(str(len(self._attr_todo_items)))


KINDS: dict[str, type[Device]] = {
    "light": Light,
    "fan": Fan,
    "cover": Cover,
    "lock": Lock,
    "media_player": Player,
    "scene": Scene,
    "todo": List,
}
