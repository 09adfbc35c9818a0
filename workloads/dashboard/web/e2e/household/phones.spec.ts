import { card, expect, openZone, test } from "../support/fixtures";

test("a phone's token works the real house, and every answer can be spoken", async ({ hass, nova, panel }) => {
  const lamp = "light.kitchen_lights";
  const before = await hass.state(lamp);
  const setLamp = (value: boolean) => [{ set: { device: "light.kitchen-lights", capability: "power", value } }];
  nova.declare("Routine", "blackout", { displayName: "Blackout", triggers: [{ shortcut: {} }], steps: setLamp(false) });
  nova.declare("Routine", "welcome", { displayName: "Welcome", triggers: [{ arrives: {} }], steps: setLamp(true) });
  nova.declare("Routine", "away", { displayName: "Away", triggers: [{ leaves: {} }], steps: setLamp(false) });
  const listed = () => panel.evaluate(async () => (await fetch("api/v1/routines")).text());
  for (const name of ["Blackout", "Welcome", "Away"]) await expect.poll(listed).toContain(name);

  const token = async (name: string, rights: string) =>
    (await nova.run("token", "create", name, "--rights", rights)).trim();
  const phone = await token("Phone", "view,control");
  const post = async (route: string, body = "", bearer = phone) => {
    const request = {
      method: "POST",
      redirect: "error",
      headers: { Authorization: `Bearer ${bearer}` },
      body,
    } as const;
    const response = await fetch(`${nova.url}/api/v1/phone/${route}`, request);
    return `${response.status} ${(await response.text()).trim()}`;
  };
  const expectLamp = async (state: "on" | "off") => {
    await expect.poll(async () => (await hass.state(lamp)).state).toBe(state);
    await expect(card(panel, "Kitchen Lights").getByRole("switch")).toBeChecked({ checked: state === "on" });
  };

  await hass.call("light.turn_off", lamp);
  try {
    await openZone(panel, "Kitchen");
    await expectLamp("off");

    await test.step("a zone, as Tasker's recipe sends it", async () => {
      expect(await post("zone", "zone=kitchen&power=on")).toBe("200 In Kitchen, the lights are on.");
      await expectLamp("on");
    });

    await test.step("a routine, at an untidy address", async () => {
      expect(await post("/routine/", "Blackout")).toMatch(/^200 (Starting Blackout|Blackout has run)\.$/);
      await expectLamp("off");
    });

    await test.step("a sentence, as the recipe for Shortcuts sends it", async () => {
      const body = JSON.stringify({ text: "Turn on the kitchen lights." });
      expect(await post("say", body)).toMatch(/^200 .*Kitchen Lights/);
      await expectLamp("on");
    });

    await test.step("leaving and arriving", async () => {
      expect(await post("leave")).toMatch(/^200 Goodbye, .+\. Starting Away\.$/);
      await expectLamp("off");
      expect(await post("arrive")).toMatch(/^200 Welcome home, .+\. Starting Welcome\.$/);
      await expectLamp("on");
    });

    await test.step("a token that may only look, or was revoked, changes nothing", async () => {
      const off = "zone=kitchen&power=off";
      expect(await post("zone", off, await token("Display", "view"))).toMatch(/^403 This phone's token is not allowed/);
      const id = /^(\S+) .*Phone/m.exec(await nova.run("token", "list"))?.[1] ?? "";
      await nova.run("token", "revoke", id);
      expect(await post("zone", off)).toMatch(/^401 .* was revoked\./);
      await expectLamp("on");
    });
  } finally {
    await hass.call(`light.turn_${before.state}`, lamp);
  }
});
