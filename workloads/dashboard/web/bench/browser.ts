import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type BrowserContext, chromium } from "@playwright/test";
import { launchOptions } from "../e2e/support/chromium";

/** Lets a browser finish starting, or a page what it does after it is usable. */
export const settle = () => sleep(2_000);

/** Runs a new Chromium with a profile on disk: a private window has no cache of compiled script. */
export async function withBrowser<T>(use: (browser: BrowserContext) => Promise<T>): Promise<T> {
  const profile = mkdtempSync(join(tmpdir(), "nova-browser-"));
  const browser = await chromium.launchPersistentContext(profile, {
    ...launchOptions,
    args: [...launchOptions.args, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  try {
    await settle();
    return await use(browser);
  } finally {
    await browser.close();
    rmSync(profile, { recursive: true, maxRetries: 5 });
  }
}
