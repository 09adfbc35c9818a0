import { writeFileSync } from "node:fs";
import { expect, test } from "../e2e/support/fixtures";
import type { Hass } from "../e2e/support/hass";
import type { Nova } from "../e2e/support/nova";
import { settle, withBrowser } from "./browser";
import { reset, snapshot, tokenOf } from "./house";
import { type Contender, open, timeLoad, touchControl, weighScript } from "./load";
import { timeUpdates } from "./update";

const { NOVA_BENCH_SAMPLES = "", NOVA_BENCH_ROUNDS, NOVA_BENCH_UPDATES } = process.env;

async function novaPanel(nova: Nova): Promise<Contender> {
  const cookies = await withBrowser(async (browser) => {
    const page = await browser.newPage();
    await page.goto(await nova.loginLink());
    await page.getByRole("navigation", { name: "Zones" }).waitFor();
    return browser.cookies();
  });
  return {
    name: "nova",
    url: nova.url,
    signIn: (browser) => browser.addCookies(cookies),
    control: "main :is([role=switch], button[aria-label*=lights i]):not(:disabled, [aria-disabled=true])",
  };
}

/** Its token is fresh, which spares it the renewal that a real visit often starts with. */
function defaultDashboard(hass: Hass): Contender {
  const tokens = { hassUrl: hass.url, access_token: tokenOf(hass), expires: Date.now() + 86_400_000 };
  return {
    name: "home-assistant",
    url: hass.url,
    signIn: (browser) =>
      browser.addInitScript(`if (origin === "${hass.url}") localStorage.hassTokens = '${JSON.stringify(tokens)}'`),
    control: "ha-tile-icon[data-domain=light]",
  };
}

/** Shows that what is timed is a control that works. This also warms the server, so it is not timed. */
async function proveUsable(contender: Contender, hass: Hass): Promise<void> {
  const before = await snapshot(hass);
  await withBrowser(async (browser) => {
    await contender.signIn(browser);
    const { page } = await open(browser, contender);
    await touchControl(page);
    await settle();
    await page.screenshot({ path: test.info().outputPath(`${contender.name}.png`) });
    await expect.poll(async () => (await snapshot(hass)) !== before, `${contender.name}'s control works`).toBe(true);
  });
  await reset(hass);
}

test("the panel beside Home Assistant's dashboard", async ({ nova, hass }) => {
  const timed = (contender: Contender) => ({ contender, coldMs: [] as number[], warmMs: [] as number[] });
  const ours = timed(await novaPanel(nova));
  const peer = timed(defaultDashboard(hass));
  for (const { contender } of [ours, peer]) await proveUsable(contender, hass);

  for (let round = 0; round < Number(NOVA_BENCH_ROUNDS); round++) {
    for (const { contender, coldMs, warmMs } of round % 2 ? [ours, peer] : [peer, ours]) {
      await withBrowser(async (browser) => {
        await contender.signIn(browser);
        coldMs.push(await timeLoad(browser, contender));
        // Chromium keeps compiled script from the second load on, by when a service worker has its files too.
        await timeLoad(browser, contender);
        warmMs.push(await timeLoad(browser, contender));
      });
      console.log(`${contender.name}: cold ${coldMs[round]?.toFixed()} ms, warm ${warmMs[round]?.toFixed()} ms`);
    }
  }

  const { scriptBytes, updateMs } = await withBrowser(async (browser) => {
    await ours.contender.signIn(browser);
    const { page, bytes } = await weighScript(browser, ours.contender);
    return { scriptBytes: bytes, updateMs: await timeUpdates(page, hass, Number(NOVA_BENCH_UPDATES)) };
  });
  writeFileSync(NOVA_BENCH_SAMPLES, JSON.stringify({ nova: ours, peer, scriptBytes, updateMs }));
});
