import { computed, signal } from "@preact/signals";
import type { Device, Zone } from "../gen/nova/house/v1/model_pb";
import { devices, zones } from "./store";
import { byName, formatValue } from "./words";

/** The zone id of the whole house. */
export const HOUSE = "";

const MAX_DEPTH = 16;
const WAYS_IN = ["door", "garage", "garage_door", "gate", "window"];

const chosen = signal(localStorage.getItem("zone") ?? HOUSE);

export const selectedZone = computed(() => (zones.value.has(chosen.value) ? chosen.value : HOUSE));

export function selectZone(id: string): void {
  chosen.value = id;
  localStorage.setItem("zone", id);
}

/** Each zone's children by name, with those that hold zones of their own first. */
const children = computed(() => {
  const found = new Map<string, Zone[]>();
  for (const zone of zones.value.values()) {
    const parent = zones.value.has(zone.parent) ? zone.parent : HOUSE;
    found.set(parent, [...(found.get(parent) ?? []), zone]);
  }
  for (const siblings of found.values()) {
    siblings.sort((a, b) => Number(found.has(b.id)) - Number(found.has(a.id)) || byName(a, b));
  }
  return found;
});

export function childrenOf(id: string): readonly Zone[] {
  return children.value.get(id) ?? [];
}

/** The ids of a zone and of each zone around it, ending with the house. */
export function lineage(id: string): string[] {
  const ids: string[] = [];
  for (let zone = zones.value.get(id); zone && ids.length < MAX_DEPTH; zone = zones.value.get(zone.parent)) {
    ids.push(zone.id);
  }
  return [...ids, HOUSE];
}

const shownWithin = computed(() => {
  const found = new Map<string, Device[]>();
  for (const device of devices.value.values()) {
    if (!device.shown) continue;
    for (const id of lineage(device.zone)) {
      const within = found.get(id) ?? [];
      within.push(device);
      found.set(id, within);
    }
  }
  return found;
});

/** The shown devices of a zone and of the zones inside it. */
export function devicesWithin(id: string): readonly Device[] {
  return shownWithin.value.get(id) ?? [];
}

export function devicesIn(id: string): Device[] {
  return devicesWithin(id).filter((device) => lineage(device.zone)[0] === id);
}

export interface Summary {
  readonly lights: number;
  readonly lit: number;
  readonly text: string;
}

/** What somebody passing by would want to know about a zone. */
export function summarise(id: string): Summary {
  // A group would count its members twice.
  const within = devicesWithin(id).filter((device) => device.members.length === 0);
  const count = (among: Device[], name: string, on: boolean) =>
    among.filter((device) => device.capabilities.some((it) => it.name === name && it.value?.kind.value === on)).length;
  const lights = within.filter((device) => device.kind === "light");
  const lit = count(lights, "power", true);
  const playing = within.some((device) => device.capabilities.some((it) => it.value?.kind.value === "playing"));
  const unlocked = count(within, "locked", false);
  const ways = within.filter((device) => WAYS_IN.includes(device.class));
  const open = count(ways, "open", true) + count(ways, "reading", true);
  const parts = [
    temperatureOf(id),
    lights.length > 0 && (lit === 0 ? "Lights off" : `${lit} ${lit === 1 ? "light" : "lights"} on`),
    open > 0 && `${open} open`,
    unlocked > 0 && `${unlocked} unlocked`,
    playing && "Playing",
  ].filter(Boolean);
  const fallback = within.length === 0 ? "Empty" : `${within.length} ${within.length === 1 ? "device" : "devices"}`;
  return { lights: lights.length, lit, text: parts.join(" · ") || fallback };
}

/** Only a thermostat, or a room's sole thermometer, speaks for the room: another may be in the oven. */
function temperatureOf(id: string): string | undefined {
  if (id === HOUSE) return undefined;
  const own = devicesIn(id);
  const thermometers = own.filter((device) => device.kind === "sensor" && device.class === "temperature");
  const reading =
    own.find((device) => device.kind === "climate")?.capabilities.find((it) => it.name === "temperature") ??
    (thermometers.length === 1 ? thermometers[0]?.capabilities[0] : undefined);
  return reading?.value && formatValue(reading, reading.value);
}
