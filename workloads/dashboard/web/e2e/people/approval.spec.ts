import { join } from "node:path";
import type { Browser, Page } from "@playwright/test";
import { chooseZone, expectLook, toggleChat, type } from "../support/assistant";
import { expect, expectAccessible, test } from "../support/fixtures";
import { LanguageModel } from "../support/standIns";

/** The first run installs the engines and their models. */
const SPEECH_START_MS = 15 * 60_000;
const DOOR = "lock.front_door";
const PHONE = { width: 390, height: 844 };

const offerOn = (page: Page) => page.getByRole("complementary", { name: "Approval" });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

async function visit(browser: Browser, link: string, viewport = PHONE): Promise<Page> {
  const page = await browser.newPage({ viewport });
  await page.goto(link);
  await page.getByRole("navigation", { name: "Zones" }).waitFor();
  return page;
}

test.beforeEach(async ({ hass, nova }) => {
  await hass.call("lock.lock", DOOR);
  nova.declare("Zone", "porch", { displayName: "Porch" });
  nova.declare("Device", "door", { entity: DOOR, spoken: true, zone: "porch" });
  nova.declare("Person", "kit", { role: "child" });
  await expect.poll(() => nova.run("say", "is the front door locked")).toMatch(/is locked/);
});

test.afterEach(({ hass }) => hass.call("lock.lock", DOOR));

test.describe("with speech", () => {
  test.use({ flags: [] });

  test("a spoken unlocking waits for a tap on a phone, and the room is told", async ({
    browser,
    hass,
    nova,
    panel,
  }) => {
    test.setTimeout(SPEECH_START_MS);
    nova.declare("VoiceProfile", "steady", { settings: { variation: "0" } });
    await expect.poll(async () => (await nova.status()).speechReady, { timeout: SPEECH_START_MS }).toBe(true);
    const recording = join(nova.data, "unlock.wav");
    {
      using model = new LanguageModel();
      await model.serve(nova);
      const spoken = nova.run("say", "--reply", recording, "tell me about otters");
      (await model.next())(JSON.stringify({ say: "Please unlock the front door." }));
      await spoken;
    }
    const wall = await visit(browser, await nova.loginLink("--panel", "porch"), { width: 800, height: 480 });
    await chooseZone(wall, "Porch");
    await panel.setViewportSize(PHONE);

    await expect(nova.run("say", "--zone", "porch", "--audio", recording)).rejects.toMatchObject({
      stdout: expect.stringContaining("I need approval"),
    });
    await expectLook(wall, "needs-you");
    await expect(offerOn(wall)).toContainText("Asked aloud in Porch");
    await expect(offerOn(panel)).toContainText("Unlock Front Door");
    expect((await hass.state(DOOR)).state).toBe("locked");

    await press(panel, "Approve");
    await expect(offerOn(panel)).toContainText("Verified");
    expect((await hass.state(DOOR)).state).toBe("unlocked");
    await expect(offerOn(wall)).toBeHidden();
    await expect(wall.getByRole("log", { name: "Caption" })).toContainText("Approved. Front Door is unlocked.");
    await wall.close();
  });
});

test("a child's request is declined, and a grant lets them in once", async ({ browser, hass, nova, panel }) => {
  const child = await visit(browser, await nova.loginLink("--person", "kit"));

  await test.step("only an adult is offered the tap", async () => {
    await toggleChat(child);
    await type(child, "unlock the front door");
    await expect(offerOn(child)).toContainText("Only an adult can approve this.");
    await expect(offerOn(panel)).toContainText("Typed by Kit");
    await expect(panel.getByRole("button", { name: "Approve" })).toBeEnabled();
    await expectAccessible(panel);
    await press(panel, "Decline");
    await expect(offerOn(child)).toBeHidden();
    await expectLook(panel, "idle");
    expect((await hass.state(DOOR)).state).toBe("locked");
    await press(child, "Close the conversation");
  });

  await test.step("the owner writes a grant in the workspace", async () => {
    await panel.goto(`${nova.url}/#/workspace/people/kit`);
    await press(panel, "Add a grant");
    await panel.getByLabel("What it is for").fill("School");
    await panel.getByRole("combobox", { name: "Devices" }).selectOption("door");
    await panel.getByLabel("What they may set").selectOption("locked");
    await panel.getByLabel("Uses", { exact: true }).fill("1");
    await expectAccessible(panel);
    await press(panel, "Save");
    const plan = panel.getByRole("dialog");
    await expect(plan).toContainText(/lets Kit set .locked. with no adult's tap/);
    await press(panel, "Go ahead");
    await expect(panel.getByText("Saved", { exact: true })).toBeVisible();
  });

  await test.step("it works once", async () => {
    await chooseZone(child, "Porch");
    const lock = child.getByRole("switch", { name: /Front Door/ });
    await lock.click();
    await press(child, "Confirm");
    await expect.poll(async () => (await hass.state(DOOR)).state).toBe("unlocked");
    await hass.call("lock.lock", DOOR);
    await expect(lock).toBeChecked();
    await lock.click();
    await expect(child.getByText("the grant School is used up")).toBeVisible();
    expect(await nova.run("journal", "replay", "--device", "door")).toContain("allowed, as the grant School covers it");
  });
  await child.close();
});
