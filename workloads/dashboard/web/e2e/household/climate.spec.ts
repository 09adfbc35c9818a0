import { toggleChat, type } from "../support/assistant";
import { card, expect, expectAccessible, openZone, test } from "../support/fixtures";

test.use({ viewport: { width: 800, height: 480 } });

test.describe("in the demo house", () => {
  test.use({ house: "demo" });

  test("a thermostat is set by words and by touch, yields to a person, and keeps its timer", async ({
    nova,
    panel,
  }) => {
    const study = card(panel, "Study");
    const openClimate = () => panel.goto(`${nova.url}/#/climate`);
    await openClimate();
    await expect(study).toContainText("19.4°C");
    await expect(study).toContainText("Panel Heater: Off");
    await expect(study.getByRole("switch")).not.toBeChecked();

    await test.step("words reach the thermostat, and not the unit", async () => {
      await toggleChat(panel);
      await type(panel, "set the study to 21 degrees");
      await expect(panel.locator(".reply").last()).toContainText("21");
      await toggleChat(panel);
      await expect(study).toContainText("Heating to 21°C");
      await study.getByRole("button", { name: "Target up" }).click();
      await expect(study).toContainText("Heating to 21.5°C");
    });

    await test.step("switching the heater itself suspends control", async () => {
      await openZone(panel, "Study");
      await expect(card(panel, "Air Conditioner")).toBeVisible();
      await expect(card(panel, "Study Thermostat")).toBeVisible();
      await card(panel, "Panel Heater").getByRole("switch").click();
      await expect(card(panel, "Panel Heater").getByRole("switch")).not.toBeChecked();
      await openClimate();
      await expect(study).toContainText(/Suspended until \d/);
      await study.getByRole("button", { name: "Off-timer" }).click();
      await expectAccessible(panel);
      await panel.getByRole("button", { name: "30 min" }).click();
      await expect(study).toContainText(/Off at \d/);
      await expectAccessible(panel);
    });

    await test.step("both outlast a restart", async () => {
      await nova.stop();
      await nova.start();
      await panel.reload();
      await study.getByRole("button", { name: "Resume" }).click();
      await expect(study).toContainText("Heating to 21.5°C");
      await study.getByRole("button", { name: /Off at/ }).click();
      await panel.getByRole("button", { name: "Cancel the timer" }).click();
      await expect(study.getByRole("button", { name: "Off-timer" })).toBeVisible();
    });
  });
});

test("a real Home Assistant's unit is driven, and left alone after a change there", async ({ hass, nova, panel }) => {
  const unit = "climate.hvac";
  const before = await hass.state(unit);
  await hass.call("climate.set_hvac_mode", unit, { hvac_mode: "off" });
  await hass.setState("sensor.den_temperature", "27", { device_class: "temperature", unit_of_measurement: "°C" });
  try {
    await panel.goto(`${nova.url}/#/climate`);
    await expect(panel.getByText("No zone has its temperature held yet")).toBeVisible();
    nova.declare("Zone", "den", { climate: { sensor: "sensor.den-temperature", airConditioners: [unit] } });
    const den = card(panel, "Den");
    await den.getByRole("button", { name: "Cool" }).click();
    await expect(den).toContainText("Cooling to");
    expect((await hass.state(unit)).state).toBe("cool");

    await hass.call("climate.set_hvac_mode", unit, { hvac_mode: "off" });
    await expect(den).toContainText("Someone changed");
    await den.getByRole("button", { name: "Resume" }).click();
    await expect(den).toContainText(/Will cool from \d/);
    await expect(den).toContainText("The compressor is resting.");
  } finally {
    await nova.stop();
    await hass.remove("sensor.den_temperature");
    await hass.call("climate.set_temperature", unit, { temperature: before.attributes.temperature });
    await hass.call("climate.set_hvac_mode", unit, { hvac_mode: before.state });
  }
});
