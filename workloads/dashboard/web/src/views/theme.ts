import { effect, signal } from "@preact/signals";

export const THEMES = ["automatic", "light", "dark"] as const;

export const theme = signal(THEMES.find((name) => name === localStorage.getItem("theme")) ?? "automatic");

export function followTheme(): void {
  effect(() => {
    document.documentElement.dataset.theme = theme.value;
    localStorage.setItem("theme", theme.value);
  });
}
