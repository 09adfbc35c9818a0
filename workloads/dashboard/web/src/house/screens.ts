import { batch, computed, signal } from "@preact/signals";
import type { Glance, Look, Screen, Summary, WatchResponse } from "../gen/nova/panel/v1/panel_pb";

/** The version of the screens' schema that this page draws. */
const VERSION = 1;

/** By zone, in the order of the grid. */
export const screens = signal<ReadonlyMap<string, Screen>>(new Map());
export const summaries = signal<Readonly<Record<string, Summary>>>({});
export const look = signal<Look | undefined>(undefined);
export const glance = signal<Glance | undefined>(undefined);

/** The household's, since a tablet's own is often left as it came. */
export const timeZone = computed(() => look.value?.timeZone || undefined);

export function applyScreens(update: WatchResponse): void {
  batch(() => {
    // A later version comes with a later page, which the change of Nova's own version loads.
    if (update.layout?.version === VERSION) {
      screens.value = new Map(update.layout.screens.map((screen) => [screen.zone, screen]));
    }
    summaries.value = { ...summaries.value, ...update.summaries };
    look.value = update.look ?? look.value;
    glance.value = update.glance ?? glance.value;
  });
}

export function forgetScreens(): void {
  batch(() => {
    screens.value = new Map();
    summaries.value = {};
    look.value = undefined;
    glance.value = undefined;
  });
}
