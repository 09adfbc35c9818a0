import { Cable } from "./support/cable";
import { card, expect, expectAccessible, openZone, test } from "./support/fixtures";
import { Nova } from "./support/nova";

test("cut off, the door's last reading stays, marked stale, and recovers untouched", async ({ page, nova, hass }) => {
  await hass.call("lock.lock", "lock.front_door");
  const cable = await Cable.to(nova.url);
  await page.clock.install();
  await page.goto(await nova.loginLink("--url", cable.url));
  const door = card(page, "Front Door");
  await expect(door).toContainText("Locked");

  cable.pull();
  await hass.call("lock.unlock", "lock.front_door");
  await expect.poll(async () => (await hass.state("lock.front_door")).state).toBe("unlocked");
  await page.clock.runFor(15_000);
  await expect(page.getByText("These readings are stale.")).toBeVisible({ timeout: 1_000 });
  await expect(door).toContainText("Locked");
  await expect(door.getByRole("switch")).toBeDisabled();
  await openZone(page, "Kitchen");
  await expect(card(page, "Kitchen Lights")).toBeVisible();
  await openZone(page, "Whole house");
  await expectAccessible(page);

  cable.plugIn();
  await expect(door).toContainText("Unlocked");
  await expect(page.getByText("These readings are stale.")).toBeHidden();

  await test.step("and the same when Nova itself restarts", async () => {
    await nova.stop();
    await expect(door.getByRole("switch")).toBeDisabled();
    await nova.start();
    await expect(door.getByRole("switch")).toBeEnabled();
  });
  cable.close();
});

test("it says when Home Assistant is away, and recovers untouched", async ({ page, hass }) => {
  const cable = await Cable.to(hass.url);
  const nova = new Nova(["--home-assistant", cable.url, "--token-file", hass.tokenFile, "--no-speech"]);
  try {
    await nova.start();
    await page.goto(await nova.loginLink());
    const door = card(page, "Front Door").getByRole("switch");
    await expect(door).toBeEnabled();
    cable.close();
    await expect(page.getByText(/These readings are stale.*Home Assistant/)).toBeVisible();
    await expect(door).toBeDisabled();
    await cable.open();
    await expect(door).toBeEnabled();
  } finally {
    await nova.remove();
    cable.close();
  }
});

test.describe("in the demo house", () => {
  test.use({ house: "demo" });

  test("50,000 updates and 100 reconnections leave the page no larger", async ({ page, nova }) => {
    test.slow();
    const cable = await Cable.to(nova.url);
    await page.goto(await nova.loginLink("--url", cable.url));
    await openZone(page, "Kitchen");
    const { devices } = await (await page.request.get(`${cable.url}/api/v1/house`)).json();
    const meter = devices.find(({ id }: { id: string }) => id === "sensor.freezer-power");
    // This looks at every frame, where a locator would soon wait half a second.
    const shows = (text: string) => page.waitForFunction((it) => document.body.textContent?.includes(it), text);
    const inspector = await page.context().newCDPSession(page);

    async function endure(reconnections: number) {
      for (let round = 0; round < reconnections; round++) {
        const watts = Array.from({ length: 500 }, (_, index) => 100 + index);
        const reading = (number: number) => ({
          ...meter,
          capabilities: [{ ...meter.capabilities[0], value: { number } }],
        });
        cable.inject(
          "house",
          watts.map((number) => ({ devices: [reading(number)], link: { up: true } })),
        );
        await shows("599 W");
        cable.plugIn();
        await shows("These readings are stale.");
        await page.evaluate(() => dispatchEvent(new Event("online")));
        await shows("62 W");
      }
      await expect(page.getByRole("button", { name: "Lights off" }).last()).toBeEnabled();
      await inspector.send("HeapProfiler.collectGarbage");
      const { usedSize } = await inspector.send("Runtime.getHeapUsage");
      return { heap: usedSize, ...(await inspector.send("Memory.getDOMCounters")) };
    }

    const warm = await endure(10);
    const worn = await endure(100);
    expect(cable.streams).toBeGreaterThan(110);
    // One leaked at each reconnection would add a hundred.
    expect(worn.nodes).toBeLessThan(warm.nodes + 50);
    expect(worn.jsEventListeners).toBeLessThan(warm.jsEventListeners + 20);
    expect(worn.heap).toBeLessThan(warm.heap * 1.2);
    cable.close();
  });
});
