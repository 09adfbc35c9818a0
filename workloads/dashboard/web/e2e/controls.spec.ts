import { card, expect, expectAccessible, openZone, test } from "./support/fixtures";

const LIGHTS = "light.kitchen_lights";
const DOOR = "lock.front_door";

test("touches reach the real Home Assistant, and the activity says who changed what", async ({ panel, hass, nova }) => {
  const state = (entity: string) => expect.poll(async () => (await hass.state(entity)).state);
  await hass.call("light.turn_off", LIGHTS);
  await hass.call("lock.lock", DOOR);
  await expectAccessible(panel);
  const grid = await panel.getByRole("navigation", { name: "Zones" }).boundingBox();

  await test.step("a door unlocks only after a second tap", async () => {
    const door = card(panel, "Front Door").getByRole("switch");
    await expect(door).toBeChecked();
    await door.click();
    await expect(panel.getByRole("dialog", { name: "Unlock Front Door?" })).toBeVisible();
    await state(DOOR).toBe("locked");
    await panel.getByRole("button", { name: "Confirm" }).click();
    await state(DOOR).toBe("unlocked");
  });

  await openZone(panel, "Kitchen");
  expect(await panel.getByRole("navigation", { name: "Zones" }).boundingBox()).toEqual(grid);
  const lights = card(panel, "Kitchen Lights");

  await test.step("a touch answers at once, and is verified only by Nova", async () => {
    let resolve = () => {};
    const seen = new Promise<void>((done) => {
      resolve = done;
    });
    await panel.route("**/execute", (route) => seen.then(() => route.continue()), { times: 1 });
    await lights.getByRole("switch").click();
    await expect(lights.getByRole("switch")).toBeChecked();
    await expect(lights.getByRole("status")).toHaveText("Sending…");
    resolve();
    await expect(lights.getByRole("status")).toHaveText("Verified");
    await state(LIGHTS).toBe("on");
  });

  await test.step("a bar holds still under a finger", async () => {
    const bar = lights.getByRole("slider");
    await hass.call("light.turn_on", LIGHTS, { brightness_pct: 20 });
    await expect(bar).toHaveAttribute("aria-valuenow", "20");
    await bar.hover();
    await panel.mouse.down();
    await hass.call("light.turn_off", LIGHTS);
    await expect(lights.getByRole("switch")).not.toBeChecked();
    await expect(bar).toHaveAttribute("aria-valuenow", "20");
    await panel.mouse.up();
    await expect.poll(async () => (await hass.state(LIGHTS)).attributes.brightness).toBeCloseTo(128, -1);
  });

  await test.step("a name that looks like markup stays text", async () => {
    const name = `<img src=x onerror="throw new Error('ran')">`;
    nova.declare("Device", "light.kitchen-lights", { displayName: name });
    await expect(card(panel, name)).toContainText(name);
    await expect(panel.locator("img")).toHaveCount(0);
    nova.declare("Device", "light.kitchen-lights", {});
  });

  await test.step("the activity tells Nova's changes from others, and times a turn", async () => {
    await nova.run("say", "--zone", "kitchen", "turn off the lights");
    await hass.call("light.turn_on", LIGHTS);
    await lights.getByRole("button", { name: /^Lights/ }).click();
    await expectAccessible(panel);
    await panel.getByRole("link", { name: "Who changed it" }).click();
    const entries = panel.getByRole("main").getByRole("article");
    await expect(entries.first()).toContainText(/Kitchen Lights On.*Through Home Assistant/);
    await expect(entries.nth(1)).toContainText(/turn off the lights.*Kitchen Lights Off.*Owner, by typing/);
    await expect(entries.filter({ hasText: /Kitchen Lights On.*Owner, by touch/ })).toHaveCount(1);
    await entries.nth(1).getByText("Timeline").click();
    await expect(entries.nth(1).getByRole("listitem").filter({ hasText: "Read back" })).toBeVisible();
    await expectAccessible(panel);
  });
});

test.describe("in the demo house", () => {
  test.use({ house: "demo" });

  test("a floor acts as a whole, and a product is one card", async ({ panel, nova }) => {
    const dim = (value: number) => [
      { name: "Evening", settings: [{ kind: "light", capability: "brightness", value }] },
    ];
    nova.declare("Zone", "bathroom", { excluded: true });
    nova.declare("Zone", "study", { presets: dim(70) });
    nova.declare("Zone", "floor-upstairs", { presets: dim(20), displayName: "Top floor" });
    await openZone(panel, "Top floor");
    await panel.getByRole("button", { name: "Evening" }).click();
    await expect(card(panel, "Bedroom")).toContainText("2 lights on");
    await expect(card(panel, "Bathroom")).toContainText("Lights off");
    await openZone(panel, "Bedroom");
    await expect(card(panel, "Bedside Lamp").getByRole("slider")).toHaveText(/20%/);
    await openZone(panel, "Study");
    await expect(card(panel, "Desk Lamp").getByRole("slider")).toHaveText(/70%/);

    await card(panel, "Air Conditioner").getByRole("button").first().click();
    const sheet = panel.getByRole("dialog");
    await expect(sheet.getByRole("group", { name: /Mode/ })).toBeVisible();
    await expect(sheet.getByRole("group", { name: /Fan/ })).toBeVisible();
    await expect(sheet.getByRole("switch", { name: "Damper" })).toBeChecked();
    await sheet.getByRole("button", { name: "Timer up" }).click();
    await expect(sheet.getByRole("status")).toHaveText("Verified");
    await panel.keyboard.press("Escape");

    await openZone(panel, "Hall");
    await panel.getByRole("button", { name: "Lights on" }).last().click();
    await expect(panel.getByText("Hall Lamp: unreachable.")).toBeVisible();
    await expectAccessible(panel);
  });
});
