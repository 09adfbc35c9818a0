import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Hass } from "./hass";
import { Nova } from "./nova";

export { expect };

interface Fixtures {
  /** Which house Nova runs above: the real Home Assistant, or that of `nova up --demo`. */
  house: "hass" | "demo";
  /** Further flags for `nova up`. */
  flags: string[];
  hass: Hass;
  /** A Nova of this test's own, started. */
  nova: Nova;
  /** The page, signed in as the owner. The test fails on any uncaught error or breach of the content policy. */
  panel: Page;
}

export const test = base.extend<Fixtures>({
  house: ["hass", { option: true }],
  flags: [["--no-speech"], { option: true }],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  hass: ({}, use) => use(new Hass()),
  nova: async ({ house, flags }, use) => {
    const hass = house === "hass" ? new Hass() : undefined;
    const nova = new Nova([
      ...(hass ? ["--home-assistant", hass.url, "--token-file", hass.tokenFile] : ["--demo"]),
      ...flags,
    ]);
    try {
      await nova.start();
      await use(nova);
    } finally {
      await nova.remove();
    }
  },
  panel: async ({ page, nova }, use) => {
    const faults = watchForFaults(page);
    await page.goto(await nova.loginLink());
    await page.getByRole("navigation", { name: "Zones" }).waitFor();
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function openZone(page: Page, name: string): Promise<void> {
  const tile = page.getByRole("navigation", { name: "Zones" }).getByRole("button", { name });
  await tile.click();
  await expect(tile).toHaveAttribute("aria-current", "page");
}

export function card(page: Page, name: string): Locator {
  return page.getByRole("article", { name, exact: true });
}

export function watchForFaults(page: Page): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
  });
  return faults;
}

/** Runs axe over what is on show, in the light theme and in the dark. */
export async function expectAccessible(page: Page): Promise<void> {
  const wear = (theme = "") =>
    page.evaluate((next) => {
      const before = document.documentElement.dataset.theme;
      document.documentElement.dataset.theme = next;
      return before;
    }, theme);
  // Whatever fades in while axe looks would be judged half transparent.
  const still = await page.evaluate(() => matchMedia("(prefers-reduced-motion: reduce)").matches);
  await page.emulateMedia({ reducedMotion: "reduce" });
  const worn = await wear("light");
  for (const theme of ["light", "dark"]) {
    await wear(theme);
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const faults = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${theme}: ${id} at ${node.target}: ${node.failureSummary}`));
    expect(faults).toEqual([]);
  }
  await wear(worn);
  if (!still) await page.emulateMedia({ reducedMotion: "no-preference" });
}
