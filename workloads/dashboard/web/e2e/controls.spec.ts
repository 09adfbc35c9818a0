import { expect, expectAccessible, test } from "./support/fixtures";

test("a touch switches a real light, and says that it was verified", async ({ panel, hass }) => {
  await hass.call("light.turn_off", "light.kitchen_lights");
  await panel.getByRole("navigation", { name: "Zones" }).getByText("Kitchen").click();
  await panel.getByRole("switch").first().click();
  await expect(panel.getByText("Verified")).toBeVisible();
  await expectAccessible(panel);
});
