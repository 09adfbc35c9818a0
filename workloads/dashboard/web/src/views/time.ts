import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { timeZone } from "../house/screens";

export const times = computed(
  () => new Intl.DateTimeFormat(undefined, { timeStyle: "short", timeZone: timeZone.value }),
);
export const days = computed(
  () =>
    new Intl.DateTimeFormat(undefined, { weekday: "long", day: "numeric", month: "long", timeZone: timeZone.value }),
);

/** The time, drawn again whenever a whole step of the clock has passed. */
export function useNow(stepMs: number): number {
  const [drawn, setDrawn] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setDrawn(drawn + 1), stepMs - (Date.now() % stepMs));
    return () => clearTimeout(timer);
  }, [drawn, stepMs]);
  return Date.now();
}

/** "4:05", or "1:04:05". */
export function countdown(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60].slice(seconds < 3600 ? 1 : 0);
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}
