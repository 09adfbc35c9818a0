import { setTimeout as sleep } from "node:timers/promises";
import { expect, type Page } from "@playwright/test";
import type { Hass } from "../e2e/support/hass";
import { switchLight, whileBusy } from "./house";

const LIGHT = "light.kitchen_ceiling_light";

/** Runs in the page, and promises the time at which the toggle's next change is painted. */
function watchForChange(toggle: Element): { painted: Promise<number> } {
  const before = toggle.ariaChecked;
  const painted = new Promise<number>((resolve, reject) => {
    setTimeout(reject, 20_000, new Error("the change was never shown"));
    new MutationObserver((_, observer) => {
      if (toggle.ariaChecked === before) return;
      observer.disconnect();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(Date.now());
      requestAnimationFrame(() => port2.postMessage(null));
    }).observe(toggle, { attributeFilter: ["aria-checked"] });
  });
  return { painted };
}

/** Times changes from Home Assistant's own stamp on them to the screen. Both read this machine's clock. */
export async function timeUpdates(page: Page, hass: Hass, count: number): Promise<number[]> {
  const zones = page.getByRole("navigation", { name: "Zones" });
  for (const name of ["Ground floor", "Kitchen"]) await zones.getByRole("button", { name }).click();
  const toggle = page.getByRole("article", { name: /ceiling light$/i }).getByRole("switch");
  await toggle.scrollIntoViewIfNeeded();
  await expect(toggle).toHaveAttribute("aria-checked", "false");

  return whileBusy(hass, async () => {
    const times: number[] = [];
    for (let i = 0; i < count; i++) {
      const watch = await toggle.evaluateHandle(watchForChange);
      // Uneven pauses keep the changes out of step with frames and with any batching.
      await sleep(100 + ((i * 37) % 100));
      const changed = await switchLight(hass, LIGHT, i % 2 === 0);
      times.push((await watch.evaluate(({ painted }) => painted)) - changed);
    }
    return times;
  });
}
