import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { Nova } from "../../e2e/support/nova";

const ROUNDS = 15;
const { NOVA_BENCH_DATABASE = "", NOVA_BENCH_SAMPLES = "" } = process.env;

/** From the press that asks for last year until the frame that shows it has been drawn. */
async function timeLastYear(section: HTMLElement): Promise<number> {
  const frame = () => new Promise(requestAnimationFrame);
  const chart = section.querySelector(".energy-chart");
  const start = performance.now();
  section.querySelector<HTMLElement>("[aria-label=Earlier]")?.click();
  while (section.querySelector(".energy-chart") === chart) await frame();
  await frame();
  return performance.now() - start;
}

test("a year of samples is charted", async ({ page }) => {
  const nova = new Nova(["--demo", "--no-speech"]);
  try {
    copyFileSync(NOVA_BENCH_DATABASE, join(nova.data, "demo.db"));
    await nova.start();
    await page.goto(await nova.loginLink());
    await page.getByRole("navigation", { name: "Zones" }).waitFor();
    await page.goto(`${nova.url}/#/energy`);
    const history = page.getByRole("region", { name: "History" });
    await history.getByRole("button", { name: "Year" }).click();
    await history.scrollIntoViewIfNeeded();
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await expect(history.getByRole("heading")).toHaveText(String(new Date().getFullYear()));
      times.push(await history.evaluate(timeLastYear));
      await expect(history).toContainText(/5,8\d\d kWh used/);
      await history.getByRole("button", { name: "Later" }).click();
    }
    writeFileSync(NOVA_BENCH_SAMPLES, JSON.stringify(times));
  } finally {
    await nova.remove();
  }
});
