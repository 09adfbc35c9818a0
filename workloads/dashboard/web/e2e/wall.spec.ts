import type { Page } from "@playwright/test";
import { card, expect, expectAccessible, openZone, test } from "./support/fixtures";

const CONTROLS = ".panel :is(button, select, input, a, [role=slider]):not(:disabled, [aria-disabled=true])";
const MOVING_WITH_TIME = ".clock, .weather, .due *";

async function inMenu(page: Page, control: "button" | "switch", name: string): Promise<void> {
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole(control, { name, exact: true }).click();
  await page.keyboard.press("Escape");
}

test("the theme follows the real sun, and a Theme changes the tokens", async ({ panel, hass, nova }) => {
  const root = panel.locator("html");
  for (const [sun, theme] of [
    ["below_horizon", "dark"],
    ["above_horizon", "light"],
  ] as const) {
    await hass.setState("sun.sun", sun);
    await expect(root).toHaveAttribute("data-theme", theme);
  }
  nova.declare("Theme", "default", { light: { page: "#eef3ea" }, dark: { page: "#0c1410" } });
  await expect(panel.locator("body")).toHaveCSS("background-color", "rgb(238, 243, 234)");
  await inMenu(panel, "button", "Dark");
  await expect(panel.locator("body")).toHaveCSS("background-color", "rgb(12, 20, 16)");

  const inspector = await panel.context().newCDPSession(panel);
  expect((await inspector.send("Page.getAppManifest")).errors).toEqual([]);
  const { installabilityErrors } = await inspector.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
});

test.describe("on a small wall panel", () => {
  test.use({ house: "demo", viewport: { width: 800, height: 480 } });

  test("lite mode has the same controls in the same places, all large enough", async ({ panel }) => {
    async function survey() {
      const found = [];
      for (const zone of ["Whole house", "Downstairs", "Kitchen", "Living Room", "Study"]) {
        await openZone(panel, zone);
        if (zone === "Whole house") await panel.getByRole("link", { name: /questions/ }).waitFor();
        found.push(
          ...(await panel
            .locator(`${CONTROLS}:not(${MOVING_WITH_TIME})`)
            .filter({ visible: true })
            .evaluateAll((all) =>
              all.map((it) => ({ name: it.ariaLabel ?? it.textContent, ...it.getBoundingClientRect().toJSON() })),
            )),
        );
      }
      return found;
    }
    const rich = await survey();
    await expect(card(panel, "Desk Lamp")).not.toHaveCSS("box-shadow", "none");
    await inMenu(panel, "switch", "Lite mode");
    await expect(card(panel, "Desk Lamp")).toHaveCSS("box-shadow", "none");
    expect(await survey()).toEqual(rich);
    expect(rich.length).toBeGreaterThan(100);
    expect(rich.filter(({ width, height }) => Math.min(width, height) < 44)).toEqual([]);
  });

  test("arrow keys reach every control, and change nothing on the way", async ({ panel }) => {
    await openZone(panel, "Living Room");
    const sent: string[] = [];
    panel.on("request", (request) => request.url().endsWith("/execute") && sent.push(request.postData() ?? ""));
    const shown = panel.locator(CONTROLS).filter({ visible: true });
    const unreached = await shown.evaluateAll((all) => {
      const reached = [document.activeElement as HTMLElement];
      for (const from of reached) {
        for (const key of ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]) {
          from.focus();
          if (from.role === "slider") from.setAttribute("data-passing", "");
          from.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
          const to = document.activeElement as HTMLElement;
          if (!reached.includes(to)) reached.push(to);
        }
      }
      return all.filter((it) => !reached.includes(it as HTMLElement)).map((it) => it.ariaLabel ?? it.textContent);
    });
    expect(unreached).toEqual([]);

    const lamp = card(panel, "Floor Lamp");
    await lamp.getByRole("switch").focus();
    for (const key of ["ArrowDown", "ArrowRight", "ArrowLeft"]) await panel.keyboard.press(key);
    await expect(lamp.getByRole("slider")).toBeFocused();
    for (const key of ["Enter", "ArrowRight", "ArrowRight", "Enter", "ArrowUp"]) await panel.keyboard.press(key);
    await expect(lamp.getByRole("status")).toHaveText("Verified");
    expect(sent).toEqual([expect.stringContaining('"number":70')]);
  });

  test("at rest it shows what is due, returns to its room, and dims at night", async ({ page, nova }) => {
    const hour = (ahead: number) => `${(new Date().getUTCHours() + 24 + ahead) % 24}:00`;
    nova.declare("Household", "home", { timeZone: "UTC", panels: { dimFrom: hour(-1), dimUntil: hour(2) } });
    nova.declare("Panel", "bedside", { zone: "bedroom" });
    await page.clock.install();
    await page.goto(await nova.loginLink("--panel", "bedside"));
    await expect(page.getByRole("heading", { name: "Bedroom" })).toBeVisible();
    await expect(page.locator(".glance .weather")).toHaveText("14°Partly cloudy");
    await nova.run("say", "--zone", "kitchen", "set a pasta timer for 30 minutes");
    const due = page.getByRole("button", { name: /\d\d:\d\d Pasta · Kitchen/ });
    await due.click();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Cancel it" }).click();
    await expect(due).toBeHidden();

    await openZone(page, "Garden");
    await page.clock.fastForward(61_000);
    await expect(page.getByRole("heading", { name: "Bedroom" })).toBeVisible();
    await expect(page.locator(".veil")).toBeVisible();
    const lamp = card(page, "Bedside Lamp").getByRole("switch");
    await expect(lamp).toBeEnabled();
    await lamp.click({ force: true });
    await expect(page.locator(".veil")).toBeHidden();
    await expect(lamp).not.toBeChecked();

    await page.getByRole("button", { name: "Menu" }).click();
    await page.getByRole("link", { name: "Workspace" }).click();
    await expect(page.getByRole("dialog", { name: "An adult's PIN" })).toBeVisible();
    await page.clock.fastForward(61_000);
    await expect(page).toHaveURL(/workspace/);
    await page.clock.fastForward(241_000);
    await expect(page.getByRole("heading", { name: "Bedroom" })).toBeVisible();
    await expect(page.getByRole("dialog")).toBeHidden();
  });

  test("a large house's zones fit without scrolling, and each is two touches away at most", async ({ panel, nova }) => {
    for (let room = 1; room <= 14; room++) nova.declare("Zone", `room-${room}`, { displayName: `Room ${room}` });
    const grid = panel.getByRole("navigation", { name: "Zones" });
    const overflow = () => grid.evaluate((it) => it.scrollWidth - it.clientWidth);
    await grid.getByRole("button", { name: "More…" }).click();
    await expect(grid.getByRole("button")).toHaveCount(12);
    await expect(grid.getByRole("button", { name: /^(Downstairs|Upstairs)/ })).toHaveCount(2);
    expect(await overflow()).toBe(0);
    const place = await grid.boundingBox();
    await expectAccessible(panel);
    await panel.getByRole("dialog").getByRole("button", { name: "Room 14" }).click();
    await expect(panel.getByRole("heading", { name: "Room 14" })).toBeVisible();
    await expect(grid.getByRole("button", { name: "More… Room 14" })).toBeFocused();
    expect(await grid.boundingBox()).toEqual(place);

    await panel.setViewportSize({ width: 1920, height: 1080 });
    await expect(grid.getByRole("button", { name: /^Room 14/ })).toHaveAttribute("aria-current", "page");
    expect(await overflow()).toBe(0);
  });
});
