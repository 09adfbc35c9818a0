import { signal } from "@preact/signals";

const KEY = "always-on";

const remembered = () => localStorage.getItem(KEY) === "true";

/** Whether this browser keeps its microphone open for the wake word. */
export const alwaysOn = signal(remembered());

export function setAlwaysOn(on: boolean): void {
  alwaysOn.value = on;
  localStorage.setItem(KEY, String(on));
}

// Off must mean off in the browser's other tabs too.
addEventListener("storage", () => {
  alwaysOn.value = remembered();
});
