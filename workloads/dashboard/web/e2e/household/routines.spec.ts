import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { toggleChat, type } from "../support/assistant";
import { card, expect, expectAccessible, openZone, test } from "../support/fixtures";

test.use({ viewport: { width: 800, height: 480 } });

const pick = (within: Locator, field: string, label: string) =>
  within.getByLabel(field, { exact: true }).selectOption({ label });

test.describe("in the demo house", () => {
  test.use({ house: "demo" });

  test("a routine is started by its phrase, watched and stopped, and a lamp yields", async ({ nova, panel }) => {
    const tea = card(panel, "Tea break");
    const openRoutines = () => panel.goto(`${nova.url}/#/routines`);
    await openRoutines();
    await expect(card(panel, "Dusk")).toContainText(/Next: (Today|Tomorrow), \d/);
    await expect(card(panel, "School morning")).toContainText("Paused");
    await expect(card(panel, "School morning").getByRole("button", { name: "Run School morning" })).toHaveCount(0);

    await toggleChat(panel);
    await type(panel, "tea break");
    await expect(panel.locator(".reply").last()).toContainText(/tea break/i);
    await toggleChat(panel);
    await expect(tea.getByRole("timer")).toHaveText(/[34]:\d\d/);
    await tea.getByRole("button", { name: "Stop Tea break" }).click();
    await expect(tea.getByRole("status")).toContainText("Stopped · Today");

    await tea.getByRole("button", { name: /^Tea break/ }).click();
    await tea.getByText("By a typed request").click();
    await expect(tea.getByRole("list", { name: "Steps" }).getByRole("img").last()).toHaveAccessibleName("Left out");
    await expectAccessible(panel);
    await panel.keyboard.press("Escape");

    const lamps = panel.getByRole("region", { name: "Lamps that follow the day" });
    await expect(lamps).toContainText("None is on.");
    await openZone(panel, "Living Room");
    await card(panel, "Alcove Lantern").getByRole("switch").click();
    await openRoutines();
    await expect(lamps.getByRole("listitem")).toContainText(/Alcove Lantern.*\d K/);
    await nova.run("say", "set the alcove lantern to 37 percent");
    await expect(lamps.getByRole("listitem")).toContainText("Left as it was set");
  });
});

test("a routine that is built by picking drives a real Home Assistant, and outlives kill -9", async ({
  hass,
  nova,
  panel: page,
}) => {
  const [lamp, sensor] = ["light.bed_light", "binary_sensor.pantry_door"];
  const setDoor = (state: string) => hass.setState(sensor, state, { device_class: "door", friendly_name: "Pantry" });
  const item = (name: string) => page.getByRole("group", { name, exact: true });
  const main = page.getByRole("main");
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const pantry = card(page, "Pantry light");
  const before = await hass.state(lamp);
  await hass.call("light.turn_off", lamp);
  await setDoor("off");
  try {
    await page.goto(`${nova.url}/#/routines`);
    await page.getByRole("link", { name: "Add one" }).click();
    await press("Add a routine");
    await page.getByLabel("What is it called?").fill("Pantry light");
    await press("Continue");

    await test.step("it is built, and an unfinished step is pointed out", async () => {
      await pick(main, "Add a trigger", "When a device changes");
      await pick(item("Trigger 1"), "Device", "Pantry");
      await pick(item("Trigger 1"), "Is", "Open");
      await pick(main, "Add a trigger", "At sunrise or sunset");
      await pick(item("Trigger 2"), "When", "30 minutes before");
      for (const day of ["Saturday", "Sunday"]) await press(day);
      await pick(main, "Add a condition", "While a device is a certain way");
      await pick(item("Condition 1"), "Device", "Outside Temperature");
      await pick(item("Condition 1"), "Is", "Below");
      await item("Condition 1").getByLabel("Value").fill("90,5");
      for (const step of ["Wait for a device", "Set a device", "Say something"]) await pick(main, "Add a step", step);
      await press("Move step 2 up");
      await pick(item("Step 1"), "Device", "Front Door");
      await expect(item("Step 1").getByLabel("Do", { exact: true }).getByRole("option")).toHaveText(["Lock"]);
      await pick(item("Step 1"), "Device", "Bed Light");
      await pick(item("Step 1"), "Do", "Set brightness");
      await item("Step 1").getByLabel("To", { exact: true }).fill("40");
      await pick(item("Step 2"), "Device", "Pantry");
      await pick(item("Step 2"), "Is", "Closed");
      await pick(item("Step 3"), "Starts", "Only if other steps worked");
      await item("Step 3").getByLabel("Step 1: Set a device").check();
      await expect(page.getByRole("button", { name: "Move step 3 up" })).toBeDisabled();
      await press("Save");
      await expect(item("Step 3")).toContainText("This needs filling in.");
      await expectAccessible(page);
      await item("Step 3").getByLabel("Words").fill("The pantry is shut.");
    });

    await test.step("the plan reads it back", async () => {
      await press("Save");
      await expect(page.getByRole("dialog")).toContainText(
        "Pantry light runs when Pantry is open, or 30 minutes before sunset on weekdays, but only while Outside " +
          "Temperature is below 90.5 °C. Its steps: set the brightness of Bed Light to 40%; " +
          "wait until Pantry is closed; say “The pantry is shut.” everywhere, if steps 1 and 2 worked.",
      );
      await press("Go ahead");
      await expect(page.getByText("Saved", { exact: true })).toBeVisible();
      expect(readFileSync(join(nova.manifests, "routines.yaml"), "utf8")).toMatch(/needs:\W+step-2\W+step-1/);
    });

    await test.step("its run goes on after a kill, and does not turn the lamp on again", async () => {
      await page.goto(`${nova.url}/#/routines`);
      await expect(pantry).toContainText("When Pantry is open");
      await setDoor("on");
      await expect(pantry).toContainText("Running, 2 steps to go");
      expect((await hass.state(lamp)).state).toBe("on");
      await expectAccessible(page);
      await nova.stop("SIGKILL");
      await hass.call("light.turn_off", lamp);
      await nova.start();
      await setDoor("off");
      await page.reload();
      await expect(pantry.getByRole("status")).toContainText("Done · Today");
      expect((await hass.state(lamp)).state).toBe("off");
    });

    await pantry.getByRole("button", { name: "Run Pantry light" }).click();
    await expect.poll(async () => (await hass.state(lamp)).state).toBe("on");
  } finally {
    await nova.stop();
    await hass.remove(sensor);
    await hass.call(`light.turn_${before.state}`, lamp);
  }
});
