import { computed, effect, type Signal, signal } from "@preact/signals";
import { look } from "../house/screens";
import { pairedAs } from "../identity/rights";

/** Something that this browser remembers. Empty leaves it to the household's settings. */
function remembered(key: string): Signal<string> {
  const value = signal(localStorage.getItem(key) ?? "");
  effect(() => localStorage.setItem(key, value.value));
  return value;
}

export const chosen = { theme: remembered("theme"), lite: remembered("lite"), wall: remembered("wall") };

export const lite = computed(() => (chosen.lite.value ? chosen.lite.value === "true" : (look.value?.lite ?? false)));

/** This screen hangs on a wall, so it rests and dims. */
export const wall = computed(() => (chosen.wall.value ? chosen.wall.value === "true" : pairedAs.value !== ""));
