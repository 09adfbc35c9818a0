import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { type Look, MOODS } from "./outline";

export const MORPH_SECONDS = 0.35;
/** A mood may last all evening, so it moves only when it comes. */
const MOOD_SECONDS = 6;
/** Just under a thirtieth of a second, so that every second frame of a screen at 60 Hz is taken. */
const FRAME_MS = 30;
const BLINK_MS = 140;
const BLINK_EVERY_MS = 9_000;

const LIVELY: readonly Look[] = ["listening", "thinking", "speaking", "needs-you"];

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const mustRest = () => document.hidden || reducedMotion.matches || document.documentElement.dataset.lite === "true";

/** Each look is then one frame. */
export const still = signal(mustRest());

function review(): void {
  still.value = mustRest();
}

reducedMotion.addEventListener("change", review);
document.addEventListener("visibilitychange", review);
new MutationObserver(review).observe(document.documentElement, { attributeFilter: ["data-lite"] });

function movesFor(look: Look): number {
  if (LIVELY.includes(look)) return Number.POSITIVE_INFINITY;
  return MOODS.some((mood) => mood === look) ? MOOD_SECONDS : MORPH_SECONDS;
}

/** The seconds since the look began. It draws again for as long as the look moves, and then stops. */
export function useSeconds(look: Look): number {
  const [clock, setClock] = useState({ look, seconds: 0 });
  const resting = still.value;
  useEffect(() => {
    if (resting) return;
    const began = performance.now();
    let drawn = Number.NEGATIVE_INFINITY;
    let request = requestAnimationFrame(function step() {
      const elapsed = performance.now() - began;
      const over = elapsed / 1000 >= movesFor(look);
      if (!over) request = requestAnimationFrame(step);
      if (!over && elapsed - drawn < FRAME_MS) return;
      drawn = elapsed;
      setClock({ look, seconds: Math.min(elapsed / 1000, movesFor(look)) });
    });
    return () => cancelAnimationFrame(request);
  }, [look, resting]);
  return resting || clock.look !== look ? 0 : clock.seconds;
}

/** A blink is two frames, and all that an idle orb draws. */
export function useBlink(look: Look): boolean {
  const [shut, setShut] = useState(false);
  const awake = look === "idle" && !still.value;
  useEffect(() => {
    if (!awake) return;
    const timer = setTimeout(setShut, shut ? BLINK_MS : BLINK_EVERY_MS * (0.6 + 0.8 * Math.random()), !shut);
    return () => clearTimeout(timer);
  }, [awake, shut]);
  return awake && shut;
}
