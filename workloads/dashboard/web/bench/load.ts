import type { BrowserContext, Page, Request } from "@playwright/test";
import { settle } from "./browser";

/** A dashboard to be timed. */
export interface Contender {
  name: string;
  url: string;
  /** Signs a new browser in without loading anything. */
  signIn(browser: BrowserContext): Promise<unknown>;
  /** Matches what switches something at a touch. */
  control: string;
}

interface Sighting {
  /** From the start of the navigation until the frame with the control was painted. */
  ms: number;
  control: Element;
}

/** Runs in the page, before its own script. Both pages are watched by this one function. */
function watchForControl(selector: string): void {
  // Walking Home Assistant's shadow trees at each frame would slow it, so their hosts are noted as they are made.
  const hosts: Element[] = [];
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    if (selector.startsWith(`${this.localName}[`)) hosts.push(this);
    return attachShadow.call(this, options);
  };
  const sighting = new Promise<Sighting>((resolve) => {
    requestAnimationFrame(function look() {
      for (const control of [...document.querySelectorAll(selector), ...hosts.filter((it) => it.matches(selector))]) {
        const { left, top, width, height } = control.getBoundingClientRect();
        if (width === 0 || left + width / 2 > innerWidth || top + height / 2 > innerHeight) continue;
        // A message sent from an animation frame arrives once that frame is painted.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve({ ms: performance.now(), control });
        port2.postMessage(null);
        return;
      }
      requestAnimationFrame(look);
    });
  });
  Object.assign(globalThis, { sighting });
}

/** Opens the dashboard in a new tab, and returns once it shows a control. */
export async function open(browser: BrowserContext, contender: Contender): Promise<{ page: Page; ms: number }> {
  const page = await browser.newPage();
  await page.addInitScript(watchForControl, contender.control);
  await page.goto(contender.url, { waitUntil: "commit" });
  const giveUp = setTimeout(() => page.close({ reason: `${contender.name} showed no control in a minute` }), 60_000);
  return { page, ms: await page.evaluate<number>("sighting.then((it) => it.ms)").finally(() => clearTimeout(giveUp)) };
}

/** Touches the control that `open` saw, once it has stopped moving. */
export async function touchControl(page: Page): Promise<void> {
  const control = await page.evaluateHandle<Element>("sighting.then((it) => it.control)");
  await control.click();
}

export async function timeLoad(browser: BrowserContext, contender: Contender): Promise<number> {
  const { page, ms } = await open(browser, contender);
  await settle();
  await page.close();
  return ms;
}

/** Adds up the script that a first load transfers, a worker's and what follows the first control included. */
export async function weighScript(
  browser: BrowserContext,
  contender: Contender,
): Promise<{ page: Page; bytes: number }> {
  const scripts: Request[] = [];
  browser.on("request", (request) => {
    if (request.resourceType() === "script" || /\.m?js$/.test(new URL(request.url()).pathname)) scripts.push(request);
  });
  const { page } = await open(browser, contender);
  await settle();
  if (scripts.length === 0) throw new Error(`${contender.name} loaded no script`);
  const sizes = await Promise.all(scripts.map((request) => request.sizes()));
  return { page, bytes: sizes.reduce((sum, size) => sum + size.responseBodySize, 0) };
}
