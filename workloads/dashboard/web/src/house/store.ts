import { batch, computed, signal } from "@preact/signals";
import { Right } from "../gen/nova/access/v1/access_pb";
import type { Link, WatchResponse } from "../gen/nova/house/v1/house_pb";
import type { Device, Zone } from "../gen/nova/house/v1/model_pb";
import type { GetStatusResponse } from "../gen/nova/household/v1/household_pb";
import { may } from "../identity/rights";
import { forgetScreens } from "./screens";

export const zones = signal<ReadonlyMap<string, Zone>>(new Map());
/** A device that has not changed keeps its identity, so its card is not drawn again. */
export const devices = signal<ReadonlyMap<string, Device>>(new Map());
export const loaded = signal(false);
export const status = signal<GetStatusResponse | undefined>(undefined);
/** Why the page is not hearing from Nova; empty while it is. */
export const outage = signal("");
/** The tab was hidden, and has not yet caught up. */
export const asleep = signal(false);
const link = signal<Link | undefined>(undefined);

/** Why the readings are only the last known; empty while they are live. */
export const staleness = computed(() => {
  if (outage.value || !loaded.value) return outage.value;
  if (asleep.value) return "catching up with the house";
  if (link.value?.up) return "";
  return link.value?.problem || "Nova is connecting to Home Assistant";
});

/** No control can be used, unless its device is live by itself. */
export const frozen = computed(() => staleness.value !== "" || !may(Right.CONTROL));

const deaf = computed(() => outage.value !== "" || asleep.value);

/** An adapter's devices stay live while only Home Assistant is away. */
export function isLive(device: Device): boolean {
  return device.entityId.startsWith("adapter:") ? !deaf.value : staleness.value === "";
}

export const partlyLive = computed(() => staleness.value !== "" && [...devices.value.values()].some(isLive));

export const assistantName = computed(() => status.value?.assistantName || "Nova");

export function apply(update: WatchResponse): void {
  batch(() => {
    const next = new Map(update.replace ? [] : devices.value);
    for (const device of update.devices) next.set(device.id, device);
    devices.value = next;
    if (update.replace) zones.value = new Map(update.zones.map((zone) => [zone.id, zone]));
    link.value = update.link ?? link.value;
    loaded.value = true;
    asleep.value = false;
    outage.value = "";
  });
}

export function forgetHouse(): void {
  batch(() => {
    forgetScreens();
    zones.value = new Map();
    devices.value = new Map();
    status.value = undefined;
    link.value = undefined;
    loaded.value = false;
    outage.value = "";
  });
}
