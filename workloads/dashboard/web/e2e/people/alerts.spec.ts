import { card, expect, expectAccessible, test } from "../support/fixtures";

const [SMOKE, LEAK] = ["binary_sensor.loft_smoke", "binary_sensor.cellar_leak"];

test.use({ viewport: { width: 800, height: 480 } });

test("an alarm takes the screen, and one tap marks an alert", async ({ hass, nova, panel }) => {
  const sense = (entity: string, state: string) =>
    hass.setState(
      entity,
      state,
      entity === SMOKE
        ? { device_class: "smoke", friendly_name: "Loft Alarm" }
        : { device_class: "moisture", friendly_name: "Cellar <b>Probe</b>" },
    );
  const press = (name: string) => panel.getByRole("button", { name, exact: true }).click();
  const line = panel.getByRole("complementary", { name: "Alert" });
  try {
    await test.step("smoke takes the screen, above an open sheet, until it is hushed", async () => {
      await press("Menu");
      await sense(SMOKE, "on");
      const alarm = panel.getByRole("alertdialog", { name: "Alarm" });
      await expect(alarm.getByRole("heading")).toHaveText("Smoke detected: Loft Alarm.");
      await press("Hush for five minutes");
      await expect(alarm).toBeHidden();
      await expect(line).toContainText("Smoke detected");
      await sense(SMOKE, "off");
      await expect(line).toBeHidden();
    });

    await test.step("a leak is marked wrong where it shows", async () => {
      await sense(LEAK, "on");
      await expect(line).toContainText("Water detected: Cellar <b>Probe</b>.");
      expect(await nova.run("say", "is there anything I should know")).toContain(
        "One thing needs a look. Water detected",
      );
      expect(await nova.run("say", "that was a false alarm")).toContain("its sensor is still on");
      await press("Wrong");
      await expect(line).toBeHidden();
    });

    await test.step("the summary, the ledger and the review say so", async () => {
      await press("Menu");
      await panel.getByRole("navigation", { name: "Places" }).getByRole("link", { name: "Alerts" }).click();
      const smoke = card(panel, "Smoke was detected: Loft Alarm.");
      await smoke.getByText("Why").click();
      await expect(smoke).toContainText("F2: a direct report");
      await smoke.getByRole("button", { name: "Right" }).click();
      await expect(panel.getByRole("heading", { name: "Nothing needs a look." })).toBeVisible();
      await press("Test the alarm");
      await expect(card(panel, "The alarm")).toContainText("It reached nobody's phone");
      await expect(panel.getByRole("log", { name: "Caption" })).toContainText("This is a test of the alarm.");
      await press("Hide the caption");
      await press("Sensors");
      await expect(card(panel, "Loft Alarm")).toContainText("right 1 of 1 times");
      await expect(card(panel, "Cellar <b>Probe</b>")).toContainText("right 0 of 1 times");
      await press("Reviews");
      await press("Nova missed something");
      await press("Tell Nova");
      await expect(card(panel, "A miss")).toContainText("doors left open");
      await expect(card(panel, "A false alarm")).toContainText("Water detected");
      await press("History");
      await card(panel, "Smoke was detected: Loft Alarm.").getByText("Why").click();
      await expectAccessible(panel);
    });

    await test.step("a sensor that flaps is not trusted until someone says why it can be", async () => {
      await press("Sensors");
      const probe = card(panel, "Cellar <b>Probe</b>");
      let flaps = 0;
      await expect(async () => {
        await sense(LEAK, flaps++ % 2 ? "on" : "off");
        const ledger = await panel.request.get(`${nova.url}/api/v1/alerts/sources`);
        expect(await ledger.text()).toContain("FAULT_SPIKES");
      }).toPass({ intervals: [600], timeout: 60_000 });
      await press("Rules");
      await expect(card(panel, "Watch for smoke.")).toContainText("Inferred");
      await press("Sensors");
      await probe.getByRole("button", { name: "Trust it again" }).click();
      await panel.getByLabel("What was wrong?").fill("It was dirty");
      await panel.getByLabel("How do you know").fill("It is dry and clean");
      await panel.keyboard.press("Enter");
      await expect(probe).toContainText("It was dirty");
    });
  } finally {
    await Promise.all([SMOKE, LEAK].map((entity) => hass.remove(entity).catch(() => {})));
  }
});
