import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { launchOptions } from "../support/chromium";
import { expect, expectAccessible, test } from "../support/fixtures";
import type { Nova } from "../support/nova";

/** The first run installs the engines and their models. */
const SPEECH_START_MS = 15 * 60_000;
const ENGINE_MS = 100_000;
const INTRODUCTION = "I'm Juniper, this home's assistant.";
/** Chromium reads it each time that the microphone opens. */
const MICROPHONE = join(tmpdir(), `nova-microphone-${process.pid}.wav`);

test.use({
  house: "demo",
  launchOptions: {
    ...launchOptions,
    args: [
      ...launchOptions.args,
      "--use-fake-ui-for-media-stream",
      "--use-fake-device-for-media-stream",
      `--use-file-for-fake-audio-capture=${MICROPHONE}`,
    ],
    // Hides the machine's own sound devices.
    env: { ...process.env, PULSE_SERVER: `unix:${devNull}`, ALSA_CONFIG_PATH: devNull },
  },
});

test.afterAll(() => rmSync(MICROPHONE, { force: true }));

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const field = (page: Page, label: string) => page.getByRole("main").getByLabel(label, { exact: true });
const digest = (wav: string) => createHash("sha256").update(wav).digest("hex");
const ffmpeg = (...args: string[]) => execFileSync("ffmpeg", ["-loglevel", "error", "-y", ...args]);

async function post(page: Page, nova: Nova, route: string, data: object) {
  const response = await page.request.post(`${nova.url}/api/v1/${route}`, { data, timeout: ENGINE_MS });
  await expect(response).toBeOK();
  return response.json();
}

async function save(page: Page): Promise<void> {
  await press(page, "Save");
  const agree = page.getByRole("button", { name: "Go ahead" });
  await expect
    .poll(
      async () => {
        if (await agree.isVisible()) await agree.click();
        return page.getByText("Not saved yet").isVisible();
      },
      { intervals: [100] },
    )
    .toBe(false);
}

declare const sounded: number[];

/** Notes the length of each sound that the page starts, since a short one may end before anyone looks. */
function witness(): void {
  Object.assign(window, { sounded: [] });
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (...times) {
    sounded.push(this.buffer?.duration ?? 0);
    start.apply(this, times);
  };
}

async function play(page: Page, what: string): Promise<void> {
  await page.getByRole("button", { name: `Play ${what}` }).click({ timeout: ENGINE_MS });
  await expect
    .poll(() => page.evaluate(() => sounded.pop() ?? 0), { timeout: ENGINE_MS, intervals: [100] })
    .toBeGreaterThan(1);
}

/** Plays a preview, and resolves to the digest of what was played. */
async function listen(page: Page, what: string): Promise<string> {
  const [response] = await Promise.all([
    page.waitForResponse("**/voices/preview", { timeout: ENGINE_MS }),
    play(page, what),
  ]);
  return digest((await response.json()).wav);
}

async function addVoice(page: Page, name: string): Promise<void> {
  await press(page, "Add a voice");
  await page.getByLabel("Whose voice is it?").fill(name);
  await expect(page.getByRole("button", { name: "Continue" })).toBeDisabled();
  await page.getByLabel("its speaker has agreed").check();
  await press(page, "Continue");
}

test.describe("with real speech", () => {
  test.use({ flags: [] });

  test("a voice is tried, chosen and recorded on one screen", async ({ panel: page, nova }) => {
    test.setTimeout(SPEECH_START_MS);
    const ask = async (text: string) => {
      const { turn, wav } = await post(page, nova, "say", { text, speak: true });
      return { reply: turn.reply, sound: digest(wav ?? "") };
    };
    await expect.poll(async () => (await nova.status()).speechReady, { timeout: SPEECH_START_MS }).toBe(true);
    await page.goto(`${nova.url}/#/workspace/assistant`);
    await page.addInitScript(witness);
    await page.evaluate(witness);
    let firstVoice = "";

    await test.step("unsaved choices are previewed, and once saved the next turn sounds just so", async () => {
      await expect(page.getByRole("radio", { name: /^Piper/ })).toBeChecked();
      await expect(page.getByRole("radio", { name: /^Ljspeech/ })).toBeChecked();
      await field(page, "Name").fill("Juniper");
      await field(page, "Words to try").fill(INTRODUCTION);
      // With no variation, Piper says a sentence the same way each time.
      await page.getByRole("slider", { name: "Variation" }).press("Home");
      const usualSpeed = await listen(page, "Ljspeech (medium)");
      await page.getByRole("slider", { name: "Speed" }).fill("1.3");
      await expect(page.getByRole("slider")).toHaveCount(2);
      firstVoice = await listen(page, "the preview");
      expect(firstVoice).not.toBe(usualSpeed);
      expect((await ask("what is your name")).reply).toContain("I'm Nova");
      await save(page);
      expect(await ask("Juniper, what is your name")).toEqual({ reply: INTRODUCTION, sound: firstVoice });
    });

    await test.step("clips come in any common format, and get their words from the recogniser", async () => {
      const text = "The weather is lovely today, so we could walk to the river after lunch.";
      const { wav } = await post(page, nova, "voices/preview", { text, settings: { variation: "0" } });
      writeFileSync(MICROPHONE, Buffer.from(wav, "base64"));
      const make = (name: string, ...options: string[]) => {
        ffmpeg("-i", MICROPHONE, ...options, join(nova.data, name));
        return join(nova.data, name);
      };
      await addVoice(page, "Gran <b>");
      await page
        .getByLabel("Upload")
        .setInputFiles([
          make("a.mp3", "-ac", "2", "-ar", "44100"),
          make("b.m4a"),
          make("c.ogg", "-c:a", "libopus"),
          make("d.webm", "-b:a", "32k"),
          make("e.flac", "-ar", "96000"),
          make("loud.wav", "-af", "volume=6", "-t", "2"),
          make("silent.wav", "-af", "volume=0"),
          join(nova.data, "addresses.json"),
        ]);
      for (const number of [1, 2, 3, 4, 5]) {
        await expect(field(page, `Words of clip ${number}`)).toHaveValue(/lovely today.*after lunch/, {
          timeout: ENGINE_MS,
        });
        await expect(field(page, `Clip ${number}`)).not.toContainText(/Too loud|Very|Silent/);
      }
      await expect(field(page, "Clip 6")).toContainText(/Too loud.*Very short/);
      await expect(field(page, "Clip 7")).toContainText("Silent");
      await expect(page.getByText("addresses.json: This browser finds no sound in it.")).toBeVisible();
      await play(page, "clip 1");
      await expectAccessible(page);
    });

    await test.step("one is recorded, and its words are corrected", async () => {
      await press(page, "Record");
      await press(page, "Start recording");
      await expect(page.getByRole("timer")).toContainText(/Recording, ([4-9]|\d\d) s/);
      await press(page, "Stop and keep");
      await expect(field(page, "Words of clip 8")).toHaveValue(/lovely today/, { timeout: ENGINE_MS });
      await field(page, "Words of clip 8").fill("Put right.");
      await page.keyboard.press("Enter");
      await expect
        .poll(async () => (await page.request.get(`${nova.url}/api/v1/voices`)).text())
        .toContain("Put right.");
    });

    await test.step("another engine's voice takes over", async () => {
      for (const [name, voice] of Object.entries({ voice: "ljspeech", deep: "john" })) {
        nova.declare("TTSEngine", name, { hosted: { runtime: "piper", model: `en_US-${voice}-medium` } });
      }
      nova.declare("TTSEngine", "lost", { hosted: { runtime: "piper", model: join(nova.data, "nowhere") } });
      const resources = async () => (await page.request.get(`${nova.url}/api/v1/resources`)).text();
      await expect.poll(resources).toMatch(/john.*nowhere/);
      await page.reload();
      await page.getByRole("radio", { name: "Piper Deep" }).check();
      await save(page);
      await expect(page.getByRole("radio", { name: /^John/ })).toBeChecked({ timeout: SPEECH_START_MS });
      await expect(page.getByRole("list", { name: "Changing the voice" })).toBeHidden({ timeout: ENGINE_MS });
      await page.getByRole("slider", { name: "Variation" }).press("Home");
      await save(page);
      await field(page, "Words to try").fill(INTRODUCTION);
      const secondVoice = await listen(page, "the preview");
      expect(secondVoice).not.toBe(firstVoice);
      await expect.poll(async () => (await ask("what is your name")).sound).toBe(secondVoice);
    });

    await test.step("one that cannot start is rolled back, and the screen says why", async () => {
      await page.getByRole("radio", { name: "Piper Lost" }).check();
      await save(page);
      const notice = page.getByRole("status").filter({ hasText: "Nova went back to the voice before" });
      await expect(notice).toContainText("nowhere", { timeout: ENGINE_MS });

      await page.goto(`${nova.url}/#/workspace/machines`);
      await page.getByRole("link", { name: /^Deep.*Speaking.*Answering/ }).click({ timeout: ENGINE_MS });
      await expect(field(page, "Runtime")).toHaveValue("piper");
      await expectAccessible(page);
    });
  });
});

test("without speech, a voice is still gathered, chosen and erased", async ({ panel: page, nova }) => {
  const voices = async () => (await page.request.get(`${nova.url}/api/v1/voices`)).text();
  await page.goto(`${nova.url}/#/workspace/assistant`);
  await expect(page.getByRole("button", { name: "Play the preview" })).toBeDisabled();
  await addVoice(page, "Gran");
  const tone = join(nova.data, "tone.flac");
  ffmpeg("-f", "lavfi", "-i", "sine=duration=4", tone);
  await expect(
    await page.request.post(`${nova.url}/api/v1/voices/clips?voice=gran&transcript=Hum`, { data: readFileSync(tone) }),
  ).toBeOK();

  await test.step("a muted house records nothing", async () => {
    await post(page, nova, "mutes", {});
    await page.reload();
    await page.getByRole("button", { name: /^Gran 1 clip/ }).click();
    await press(page, "Record");
    await expect(async () => {
      await press(page, "Start recording");
      await expect(page.getByRole("dialog")).toContainText("The microphones here are muted", { timeout: 1_000 });
    }).toPass();
    await press(page, "Close");
  });

  await test.step("cloning says what it needs, and declares its engine", async () => {
    await page.getByRole("radio", { name: /^Kokoro/ }).check();
    await press(page, "Speak in the cloned voice");
    await expect(page.getByRole("radio", { name: /^Gran/ })).toBeChecked();
    await expect(page.getByText("It needs a graphics card with 5.5 GiB free")).toBeVisible();
    await save(page);
    const { yaml } = await (await page.request.get(`${nova.url}/api/v1/export`)).json();
    for (const text of ["runtime: dots-tts", "ttsEngine: dots-tts", "voice: gran"]) expect(yaml).toContain(text);
    expect(yaml).not.toContain("kokoro");
  });

  await test.step("deleting the voice takes its training along", async () => {
    const resources = async () => (await page.request.get(`${nova.url}/api/v1/resources`)).text();
    await press(page, "Set up training");
    await expect.poll(resources).toContain("recordedVoice");
    await expect(page.getByRole("button", { name: "Set up training" })).toBeHidden();
    await press(page, "Delete this voice");
    await press(page, "Erase it");
    await expect.poll(voices).not.toContain("gran");
    expect(await resources()).not.toContain("recordedVoice");
  });
});
