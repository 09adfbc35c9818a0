import { computed, signal } from "@preact/signals";
import { look } from "./screens";
import { zones } from "./store";

/** The zone id of the whole house. */
export const HOUSE = "";

const chosen = signal(localStorage.getItem("zone"));

/** The zone that was chosen, or else the panel's own. */
export const selectedZone = computed(() => {
  const id = chosen.value ?? look.value?.zone ?? HOUSE;
  return zones.value.has(id) ? id : HOUSE;
});

export function selectZone(id: string): void {
  chosen.value = id;
  localStorage.setItem("zone", id);
}
