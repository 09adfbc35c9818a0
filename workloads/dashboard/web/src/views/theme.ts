import { computed, effect } from "@preact/signals";
import builtIn from "../../../../home/theme/tokens.json";
import { glance, look } from "../house/screens";
import { chosen, lite } from "./preferences";

export interface Tokens {
  readonly light: Readonly<Record<string, string>>;
  readonly dark: Readonly<Record<string, string>>;
  readonly radius: number;
}

export const builtInTokens: Tokens = builtIn;

// Until Nova answers, the sun is where it was last seen, so a reload at night does not flash.
const sun = computed(() => (glance.value ? (glance.value.dark ? "dark" : "light") : localStorage.getItem("sun")));
const theme = computed(() => ["light", "dark"].find((name) => name === chosen.theme.value) ?? sun.value);

/** Gives an element, and all inside it, the tokens as custom properties. Its color-scheme picks light or dark. */
export function wear({ style }: HTMLElement, { light, dark, radius }: Tokens): void {
  for (const [token, colour] of Object.entries(light)) {
    style.setProperty(`--color-${token}`, `light-dark(${colour}, ${dark[token] ?? colour})`);
  }
  style.setProperty("--radius-card", `${radius / 16}rem`);
  style.setProperty("--radius-control", `${radius / 25}rem`);
}

export function followTheme(): void {
  const root = document.documentElement;
  effect(() => wear(root, look.value?.tokens ?? builtInTokens));
  effect(() => {
    if (sun.value) localStorage.setItem("sun", sun.value);
  });
  effect(() => {
    if (theme.value) root.dataset.theme = theme.value;
  });
  effect(() => {
    const page = (look.value?.tokens ?? builtInTokens)[theme.value === "dark" ? "dark" : "light"].page ?? "";
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", page);
  });
  effect(() => {
    root.dataset.lite = String(lite.value);
  });
}
