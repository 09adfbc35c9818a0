import type { Page } from "@playwright/test";
import { chooseZone, expectLook, mark, orb } from "./support/assistant";
import { expect, expectAccessible, test } from "./support/fixtures";
import { Strip } from "./support/standIns";

test.use({ house: "demo", viewport: { width: 800, height: 480 } });

const BLINK = 1;

/** How many times the orb is drawn in a second, once a change of look is over. */
function drawings(page: Page): Promise<number> {
  return page.locator(".status-orb .orb-figure").evaluate(async (figure) => {
    const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    await pause(500);
    let count = 0;
    const observer = new MutationObserver(() => count++);
    observer.observe(figure, { subtree: true, attributes: true, childList: true });
    await pause(1000);
    observer.disconnect();
    return count;
  });
}

function post(page: Page, route: string, body: object): Promise<number> {
  const init = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return page.evaluate(async ([url, init]) => (await fetch(url, init)).status, [`api/v1/${route}`, init] as const);
}

test("the orb and a strip follow the zone, and the face fills a screen", async ({ nova, panel }) => {
  using strip = new Strip();
  await chooseZone(panel, "Kitchen");

  await test.step("at rest it draws no more than a blink", async () => {
    await expectLook(panel, "idle");
    expect(await drawings(panel)).toBeLessThanOrEqual(2);
  });

  await test.step("a mood comes by REST, and cannot bring a state or the microphone's mark", async () => {
    expect(await post(panel, "moods", { mood: "party", zone: "Kitchen", duration: "600s" })).toBe(200);
    await expectLook(panel, "party");
    expect(await post(panel, "moods", { mood: "listening" })).toBe(400);
    expect(await post(panel, "moods", { mood: "happy", microphone: "MICROPHONE_LIVE" })).toBe(400);
    expect(await post(panel, "presence", { zones: [{ microphone: "MICROPHONE_LIVE" }] })).toBeGreaterThanOrEqual(400);
    await expect(mark(panel)).toHaveCount(0);
  });

  await test.step("a lost satellite shows through the mood, with a microphone that may be open", async () => {
    nova.declare("Satellite", "counter", { zone: "kitchen", paired: {}, wled: { address: await strip.listen() } });
    await expectLook(panel, "error");
    await expect(orb(panel)).toHaveAccessibleDescription("Nova has a problem. Counter is not connected.");
    await expect(mark(panel)).toHaveAccessibleName("A microphone may be open");
    await expect.poll(() => strip.state).toMatchObject({ on: true, bri: 25 });
  });

  await test.step("a ring needs you, on the face and on the strip", async () => {
    await panel.evaluate(() => location.assign("#/face"));
    await expect(panel.locator(".face time")).toContainText(/\d\d:\d\d/);
    await expectAccessible(panel);
    await nova.run("say", "--zone", "kitchen", "set a pasta timer for one second");
    await expectLook(panel, "needs-you");
    await expect(panel.getByRole("log")).toContainText("pasta");
    await expect.poll(() => strip.state.seg?.fx).toBe(BLINK);
    expect(await drawings(panel)).toBeGreaterThan(2);
  });

  await test.step("with reduced motion, and in lite mode, it holds still", async () => {
    await panel.emulateMedia({ reducedMotion: "reduce" });
    expect(await drawings(panel)).toBe(0);
    await panel.emulateMedia({ reducedMotion: "no-preference" });
    await panel.evaluate(() => document.documentElement.setAttribute("data-lite", "true"));
    expect(await drawings(panel)).toBe(0);
    await expectAccessible(panel);
  });

  await test.step("a tap on the orb stops the ring; any other touch, or a key, goes back", async () => {
    await orb(panel).click();
    await expectLook(panel, "error");
    await expect(panel).toHaveURL(/#\/face$/);
    await panel.locator(".face time").click();
    await expect(panel).toHaveURL(/#\/$/);
    await panel.evaluate(() => location.assign("#/face"));
    await panel.locator(".face").waitFor();
    await panel.keyboard.press("ArrowDown");
    await expect(panel).toHaveURL(/#\/$/);
  });

  await test.step("the mood is still there when nothing else matters, until it is ended", async () => {
    nova.declare("Satellite", "counter", { zone: "bedroom", paired: {} });
    await expectLook(panel, "party");
    await expect.poll(() => strip.state.on).toBe(false);
    expect(await post(panel, "moods/end", { zone: "kitchen" })).toBe(200);
    await expectLook(panel, "idle");
  });
});
