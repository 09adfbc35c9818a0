import { devNull } from "node:os";
import type { Page } from "@playwright/test";
import { chooseZone, expectLook, mark, orb } from "../support/assistant";
import { launchOptions } from "../support/chromium";
import { card, expect, expectAccessible, test, watchForFaults } from "../support/fixtures";

const PIN = "5862";

test.use({
  house: "demo",
  viewport: { width: 800, height: 480 },
  launchOptions: {
    ...launchOptions,
    args: [...launchOptions.args, "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"],
    // Hides the machine's own sound devices.
    env: { ...process.env, PULSE_SERVER: `unix:${devNull}`, ALSA_CONFIG_PATH: devNull },
  },
});

declare const tracks: MediaStreamTrack[];

/** Keeps every track that the browser has given the page, whatever the page says of them. */
function witness(): void {
  Object.assign(window, { tracks: [] });
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (constraints) => {
    const stream = await open(constraints);
    tracks.push(...stream.getTracks());
    return stream;
  };
  localStorage.setItem("always-on", "true");
}

const captures = (page: Page) => page.evaluate(() => tracks.map((track) => track.readyState));

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

test("anyone mutes a room, and only an adult's PIN unmutes it", async ({ nova, page: wall, playwright }) => {
  const faults = watchForFaults(wall);
  const kitchen = card(wall, "Kitchen");
  const say = (words: string) => nova.run("say", "--zone", "kitchen", words);
  nova.declare("Person", "sam", { displayName: "Sam", role: "adult" });
  nova.declare("Panel", "fridge", { zone: "kitchen" });
  const phone = await playwright.request.newContext();
  await expect(async () => {
    const token = new URL(await nova.loginLink("--person", "sam")).hash.replace(/^.*[#=]/, "");
    await expect(await phone.post(`${nova.url}/api/v1/login`, { data: { token } })).toBeOK();
  }).toPass();
  await expect(await phone.post(`${nova.url}/api/v1/account/pin`, { data: { pin: PIN } })).toBeOK();
  await wall.addInitScript(witness);
  await wall.goto(await nova.loginLink("--panel", "fridge"));
  await expect(mark(wall)).toHaveAccessibleName("A microphone is live");

  await test.step("a touch closes the panel's microphone, with no PIN", async () => {
    await press(wall, "Menu");
    await wall.getByRole("navigation", { name: "Places" }).getByRole("link", { name: "Microphones" }).click();
    await kitchen.getByRole("button", { name: "Mute" }).click();
    await expectAccessible(wall);
    await press(wall, "1 hour");
    await expect(kitchen.getByRole("status")).toHaveText(/^Muted until \d/);
    expect(await captures(wall)).toEqual(["ended"]);
    await expectLook(wall, "muted");
    await expect(mark(wall)).toHaveCount(0);
    await expectAccessible(wall);
  });

  await test.step("neither words, a restart, the orb nor another zone opens it", async () => {
    expect(await say("unmute the microphone")).toContain("An adult can");
    await nova.stop("SIGKILL");
    await nova.start();
    await wall.reload();
    await expect(kitchen.getByRole("status")).toHaveText(/^Muted until \d/);
    await expectLook(wall, "muted");
    await orb(wall).click();
    await expect(wall.getByText("The microphones here are muted. Type instead").first()).toBeVisible();
    const reconnected = wall.waitForEvent("websocket").then((socket) => socket.waitForEvent("framereceived"));
    await chooseZone(wall, "Bedroom");
    await reconnected;
    await expect(wall.getByText("This screen's microphone is muted.")).toBeVisible();
    expect(await captures(wall)).toEqual([]);
    await chooseZone(wall, "Kitchen");
    await wall.evaluate(() => location.assign("#/microphones"));
  });

  await test.step("a satellite that has not confirmed is not called muted", async () => {
    nova.declare("Satellite", "counter", { zone: "kitchen", paired: {} });
    await expect(kitchen).toContainText("counter: has not confirmed");
    await expect(kitchen.getByRole("status")).toHaveText(/^Not listening until \d/);
    await expect(mark(wall)).toHaveAccessibleName("A microphone may be open");
    expect(await say("are the microphones muted")).toContain("no word from the counter satellite");
  });

  await test.step("the PIN unmutes", async () => {
    await kitchen.getByRole("button", { name: "Unmute" }).click();
    await expect(wall.getByRole("button", { name: "5", exact: true })).toBeFocused();
    await wall.keyboard.type(`${PIN}\n`);
    await expect(kitchen.getByRole("status")).toHaveText("Not muted");
    await expect.poll(() => captures(wall)).toEqual(["live"]);
  });

  await test.step("words mute the house for a time, which ends by itself", async () => {
    expect(await say("mute all the microphones for three seconds")).toContain("the whole house until");
    await expect.poll(() => captures(wall)).toEqual(["ended", "live"]);
  });
  expect(faults).toEqual([]);
});
