import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Page } from "@playwright/test";
import { test as base, expect, expectAccessible } from "../support/fixtures";

const checkout = resolve(import.meta.dirname, "../../../../..");

const test = base.extend<{ camera: { url: string; username: string; password: string; unplug(): void } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  camera: async ({}, use) => {
    const program = join(checkout, "bin/fakecamera");
    execFileSync("go", ["build", "-o", program, "./test/e2e/cameras/serve"], {
      cwd: checkout,
      env: { ...process.env, CGO_ENABLED: "0" },
    });
    const camera = spawn(program, { stdio: ["pipe", "pipe", "inherit"] });
    const ended = once(camera, "exit");
    const unplug = () => void camera.stdin.end();
    await use({ ...JSON.parse(String(await once(camera.stdout, "data"))), unplug });
    unplug();
    await ended;
  },
});
test.use({ house: "demo" });

/** The fake camera's picture gets brighter by about 4.7 levels a second, and so tells its own time. */
function brightness(page: Page): Promise<number> {
  return page.locator("video").evaluate((video: HTMLVideoElement) => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen?.drawImage(video, 0, 0, 1, 1);
    return video.seeking || video.readyState < 2 ? Number.NaN : (pen?.getImageData(0, 0, 1, 1).data[1] ?? Number.NaN);
  });
}

test("an RTSP camera plays live, and scrubs back to an earlier moment", async ({ nova, panel, camera }) => {
  const { url, username, password } = camera;
  mkdirSync(join(nova.data, "secrets/porch"), { recursive: true });
  writeFileSync(join(nova.data, "secrets/porch/password"), password);
  nova.declare("Camera", "porch", {
    zone: "hall",
    rtsp: { url, username, passwordSecretRef: { name: "porch", key: "password" } },
    recording: {},
    watchdog: { restarts: 1 },
  });
  await panel.goto(`${nova.url}/#/cameras`);
  await expect(panel.getByRole("img", { name: "Garden Camera, now" })).toBeVisible();
  await expect(panel.getByRole("img", { name: "Porch, now" })).toBeVisible();
  await expectAccessible(panel);
  await panel.getByRole("link", { name: /Porch.*Hall · Recording/ }).click();

  const timeline = panel.getByRole("slider", { name: "Recording" });
  const second = async (name: string) => Number(await timeline.getAttribute(`aria-value${name}`));
  await expect(panel.getByText("Live", { exact: true })).toBeVisible();
  await expect.poll(() => brightness(panel)).toBeGreaterThan(0);
  const joined = await brightness(panel);
  await expect.poll(() => brightness(panel), "the live picture moves on").toBeGreaterThan(joined + 15);
  await expect.poll(async () => (await second("max")) - (await second("min"))).toBeGreaterThan(10);
  const live = await brightness(panel);

  await panel.getByRole("button", { name: "Pause" }).click();
  await timeline.press("Home");
  await expect.poll(() => brightness(panel)).toBeLessThan(Math.min(joined + 5, live - 15));
  const [oldest, began] = [await brightness(panel), await second("now")];
  expect(began - (await second("min"))).toBeLessThanOrEqual(1);

  const width = (await timeline.boundingBox())?.width ?? 0;
  await timeline.click({ position: { x: width / 2, y: 20 } });
  await expect.poll(() => brightness(panel)).toBeGreaterThan(oldest + 10);
  const pictured = ((await brightness(panel)) - oldest) / 4.66;
  expect(Math.abs((await second("now")) - began - pictured), "the time shown is the picture's").toBeLessThan(1.5);
  await expectAccessible(panel);

  await timeline.press("ArrowLeft");
  await expect.poll(() => brightness(panel)).toBeLessThan(oldest + 10);
  await panel.getByRole("button", { name: "Play" }).click();
  await expect.poll(() => brightness(panel), "it plays on into the next segment").toBeGreaterThan(oldest + 14);
  await panel.getByRole("button", { name: "Go live" }).click();
  await expect(timeline).toHaveAttribute("aria-valuetext", "Live");

  camera.unplug();
  await expect(
    panel.getByText(/refused the connection, and restarting it did not help. Nova tries again/),
  ).toBeVisible();
  await expect(panel.getByRole("button", { name: "Try again now" })).toBeVisible();
  await expect(panel.locator("video")).toBeHidden();

  await panel.goto(`${nova.url}/#/workspace/cameras/porch`);
  await expect(panel.getByText("Not working yet")).toBeVisible();
  const told = [await panel.content(), nova.output];
  for (const route of ["cameras", "status", "resources"]) {
    const answer = await (await panel.request.get(`${nova.url}/api/v1/${route}`)).text();
    expect(answer).toContain("porch");
    told.push(answer);
  }
  // Its letters stay as they are, however the rest is escaped.
  expect(told.join()).not.toContain(password.split("'")[0]);
});

test.describe("above Home Assistant", () => {
  test.use({ house: "hass" });

  test("its camera shows by itself, and records while the workspace says so", async ({ nova, panel }) => {
    const main = panel.getByRole("main");
    const press = (name: string) => panel.getByRole("button", { name, exact: true }).click();
    async function switchRecording(): Promise<void> {
      await main.getByRole("switch", { name: "Record" }).click();
      await press("Save");
      await expect(panel.getByText("Saved", { exact: true })).toBeVisible();
      await panel.goto(`${nova.url}/#/cameras/lawn`);
    }
    await panel.goto(`${nova.url}/#/cameras`);
    await expect(panel.getByRole("img", { name: "Demo camera, now" })).toBeVisible();

    await panel.goto(`${nova.url}/#/workspace/cameras`);
    await press("Add a camera");
    await panel.getByLabel("What is it called?").fill("Lawn");
    await press("Continue");
    await main.getByLabel("Camera in Home Assistant").selectOption({ label: "Demo camera" });
    await expectAccessible(panel);
    await switchRecording();
    await expect(panel.getByRole("img", { name: "Lawn, now" })).toBeVisible();
    await panel.getByRole("slider", { name: "Recording" }).press("Home");
    await expect.poll(() => brightness(panel)).toBeGreaterThan(0);
    await expect(main.getByText("Recording", { exact: true })).toBeVisible();

    await panel.goto(`${nova.url}/#/workspace/cameras/lawn`);
    await switchRecording();
    await expect(panel.getByRole("img", { name: "Lawn, now" })).toBeVisible();
    await expect(main.getByText("Recording", { exact: true })).toBeHidden();
  });
});
