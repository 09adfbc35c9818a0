import { readFileSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { type Browser, chromium, expect, type Page, test } from "@playwright/test";
import { chooseZone, expectLook, mark, orb, toggleChat, type } from "./support/assistant";
import { launchOptions } from "./support/chromium";
import { watchForFaults } from "./support/fixtures";
import { Hass } from "./support/hass";
import { Nova } from "./support/nova";
import { LanguageModel } from "./support/standIns";

const LIGHTS = "light.kitchen_lights";
/** It leads to loopback, but the browser does not know that. */
const INSECURE_HOST = "nova.test";
const FAKE_MICROPHONE = "--use-fake-device-for-media-stream";

/** The first run installs the engines and their models. */
const SPEECH_START_MS = 15 * 60_000;

let hass: Hass;
let nova: Nova;
/** Flags for a microphone that hears the command once each time it opens, without and with the wake word. */
let command: string[];
let wakingCommand: string[];
let browser: Browser | undefined;
let faults: string[] = [];

test.beforeAll(async () => {
  test.setTimeout(SPEECH_START_MS);
  hass = new Hass();
  nova = new Nova(["--home-assistant", hass.url, "--token-file", hass.tokenFile]);
  nova.declare("VoiceProfile", "steady", { settings: { variation: "0" } });
  await nova.start();
  await expect.poll(async () => (await nova.status()).speechReady, { timeout: SPEECH_START_MS }).toBe(true);
  using model = new LanguageModel();
  await model.serve(nova);
  command = await record(model, "command", "Turn on the kitchen lights.");
  wakingCommand = await record(model, "waking", "Nova, turn on the kitchen lights.");
});

test.afterAll(() => nova?.remove());

test.beforeEach(() => switchOff());

test.afterEach(async () => {
  await browser?.close();
  expect(faults).toEqual([]);
});

/** Has Nova say the words in its own voice, as the model's answer, and puts a second of quiet around them. */
async function record(model: LanguageModel, name: string, say: string): Promise<string[]> {
  const file = join(nova.data, `${name}.wav`);
  const spoken = nova.run("say", "--reply", file, "tell me about otters");
  (await model.next())(JSON.stringify({ say }));
  await spoken;
  const wav = readFileSync(file);
  const quiet = Buffer.alloc(wav.readUInt32LE(28));
  const padded = Buffer.concat([wav.subarray(0, 44), quiet, wav.subarray(44), quiet]);
  padded.writeUInt32LE(padded.length - 8, 4);
  padded.writeUInt32LE(padded.length - 44, 40);
  writeFileSync(file, padded);
  return [FAKE_MICROPHONE, "--use-fake-ui-for-media-stream", `--use-file-for-fake-audio-capture=${file}%noloop`];
}

const lights = async () => (await hass.state(LIGHTS)).state;
const expectLights = (state: string) => expect.poll(lights, { intervals: [100], timeout: 60_000 }).toBe(state);

async function switchOff(): Promise<void> {
  await hass.call("light.turn_off", LIGHTS);
  await expectLights("off");
}

/** Opens a wall panel in a browser of its own, since a microphone is a flag of the whole browser. */
async function open(zone: string, flags: string[], host = "127.0.0.1"): Promise<Page> {
  browser = await chromium.launch({
    ...launchOptions,
    args: [...launchOptions.args, `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`, ...flags],
    // Hides the machine's own sound devices.
    env: { ...process.env, PULSE_SERVER: `unix:${devNull}`, ALSA_CONFIG_PATH: devNull },
  });
  const page = await browser.newPage({
    viewport: { width: 800, height: 480 },
    hasTouch: true,
    reducedMotion: "reduce",
  });
  faults = watchForFaults(page);
  await page.addInitScript(witness);
  await page.goto(await nova.loginLink("--url", nova.url.replace("127.0.0.1", host)));
  await chooseZone(page, zone);
  return page;
}

interface Seen {
  looks: string[];
  soundedSeconds: number;
  tracks: MediaStreamTrack[];
}

declare const seen: Seen;

/** Records what passes too quickly to poll for on a busy machine, and changes nothing. */
function witness(): void {
  const seen: Seen = { looks: [], soundedSeconds: 0, tracks: [] };
  Object.assign(window, { seen });
  new MutationObserver(() => {
    const look = document.querySelector<SVGElement>(".status-orb .orb-figure")?.dataset.look;
    if (look && look !== seen.looks.at(-1)) seen.looks.push(look);
  }).observe(document, { subtree: true, attributeFilter: ["data-look"] });

  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (at = 0) {
    this.addEventListener("ended", () => {
      const { buffer, context } = this;
      if (!buffer || context.currentTime < at + buffer.duration - 0.05) return;
      if (buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.05)) seen.soundedSeconds += buffer.duration;
    });
    start.call(this, at);
  };
  const { createMediaStreamSource } = AudioContext.prototype;
  AudioContext.prototype.createMediaStreamSource = function (stream) {
    seen.tracks.push(...stream.getTracks());
    return createMediaStreamSource.call(this, stream);
  };
}

const microphones = (page: Page) => page.evaluate(() => seen.tracks.map((track) => track.readyState));
const looks = (page: Page) => page.evaluate(() => seen.looks);

async function expectAnswer(page: Page): Promise<void> {
  await expectLights("on");
  await expect(page.locator(".heard")).toHaveText(/kitchen light/i);
  await expect(page.locator(".reply")).toContainText(" on");
  await expect.poll(() => looks(page)).toEqual(expect.arrayContaining(["thinking", "speaking"]));
  await expectLook(page, "idle");
  expect(await page.evaluate(() => seen.soundedSeconds)).toBeGreaterThan(0.4);
}

test("a tap's sentence turns the lights on and is answered aloud, and another screen sees it happen", async () => {
  const page = await open("Bedroom", command);
  const other = await (await page.context().browser()?.newContext())?.newPage();
  if (!other) throw new Error("the browser gave no second page");
  await other.addInitScript(witness);
  await other.goto(await nova.loginLink());
  await expectLook(other, "idle");
  expect(await microphones(page)).toEqual([]);

  await orb(page).tap();
  await Promise.all([page, other].map((each) => expect(mark(each)).toHaveAccessibleName("A microphone is live")));
  await expectAnswer(page);
  expect(await microphones(page)).toEqual(["ended"]);
  for (const each of [page, other]) {
    await expect(mark(each)).toHaveCount(0);
    expect(await looks(each)).toEqual(expect.arrayContaining(["listening", "speaking"]));
  }
  await expect(other.locator(".heard")).toHaveCount(0);
});

test("it listens for as long as it is held, and acts on nothing that was cancelled", async () => {
  const page = await open("Kitchen", command);
  async function hold(): Promise<void> {
    await orb(page).hover();
    await page.mouse.down();
    await expectLook(page, "listening");
    // The sentence is over after about three seconds, which would end a tap.
    await page.waitForTimeout(5_000);
    expect(await lights()).toBe("off");
  }
  await hold();
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect.poll(() => microphones(page)).toEqual(["ended"]);
  await expectLook(page, "idle");

  await hold();
  await page.mouse.up();
  await expectLights("on");
});

test("always on, it obeys the wake word with no tap, and again untouched after a reload", async () => {
  const page = await open("Bedroom", wakingCommand);
  async function switchOver(checked: boolean): Promise<void> {
    await page.getByRole("button", { name: "Menu" }).click();
    await page.getByRole("switch", { name: "Listen for “Nova”", checked }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Close", exact: true }).click();
  }
  expect(await microphones(page)).toEqual([]);
  await switchOver(false);
  await expect(mark(page)).toHaveAccessibleName("A microphone is live");
  await expectAnswer(page);
  expect(await microphones(page)).toEqual(["live"]);
  expect(await page.evaluate(() => seen.tracks[0]?.getSettings().echoCancellation)).toBe(true);

  await switchOff();
  await page.reload();
  await expectLights("on");

  await switchOver(true);
  await expect(mark(page)).toHaveCount(0);
  expect(await microphones(page)).toEqual(["ended"]);
  await switchOff();
  await expectLook(page, "idle");
  await orb(page).tap();
  await expectLights("on");
});

for (const { lack, host, words, flags } of [
  { lack: "a microphone", host: "localhost", words: /No microphone.*Plug one in/, flags: [] },
  {
    lack: "permission",
    host: "localhost",
    words: /isn't allowed.*Allow it/,
    flags: [FAKE_MICROPHONE, "--deny-permission-prompts"],
  },
  { lack: "a secure origin", host: INSECURE_HOST, words: /only over HTTPS.*https:\/\//, flags: [FAKE_MICROPHONE] },
]) {
  test(`without ${lack} it gives cause and remedy, and typing works`, async () => {
    const page = await open("Kitchen", flags, host);
    await orb(page).tap();
    await expect(page.locator(".reply")).toHaveText(words);
    await expect(mark(page)).toHaveCount(0);
    await toggleChat(page);
    await type(page, "turn on the lights");
    await expectLights("on");
  });
}
