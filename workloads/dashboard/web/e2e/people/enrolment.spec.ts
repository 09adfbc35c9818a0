import { copyFileSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { launchOptions } from "../support/chromium";
import { expect, expectAccessible, test } from "../support/fixtures";
import type { Nova } from "../support/nova";
import { LanguageModel } from "../support/standIns";

/** The first run installs the engines and their models. */
const SPEECH_START_MS = 15 * 60_000;

/** Chromium reads it each time that the microphone opens. */
const MICROPHONE = join(tmpdir(), `nova-microphone-${process.pid}.wav`);

const WHO = "Can you tell me who is speaking to you right now?";
const DAY = [
  "We walked along the river and fed the ducks.",
  "Somebody brought a lemon cake to the office.",
  "My brother told a long story about his holiday.",
];

test.use({
  house: "demo",
  flags: [],
  viewport: { width: 800, height: 480 },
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

async function verdictOn(nova: Nova, kind: string, name: string) {
  const status = await nova.run("status", "--json").catch((error) => error.stdout);
  const verdicts: { kind: string; name: string; statusJson: string }[] = JSON.parse(status).verdicts;
  return verdicts.find((it) => it.kind === kind && it.name === name) ?? { statusJson: "" };
}

/** Two synthetic voices stand in for people. Nova says their lines, as a model's answers. */
async function rehearse(nova: Nova) {
  using model = new LanguageModel();
  await model.serve(nova);
  let takes = 0;
  async function record(say: string): Promise<string> {
    const file = join(nova.data, `${takes++}.wav`);
    const spoken = nova.run("say", "--reply", file, "tell me about otters");
    spoken.catch(() => undefined); // It is awaited once the model has answered.
    (await model.next())(JSON.stringify({ say }));
    await spoken;
    return file;
  }
  const robin = { name: await record("I'm Robin."), who: await record(WHO), day: [] as string[] };
  for (const sentence of DAY) robin.day.push(await record(sentence));

  nova.declare("TTSEngine", "deep", { hosted: { runtime: "piper", model: "en_US-john-medium" } });
  nova.declare("VoiceProfile", "steady", { ttsEngine: "deep", settings: { variation: "0" } });
  // Until then the stand-by answers, which sounds like Robin.
  const voice = async () => JSON.parse(atob((await verdictOn(nova, "Household", "home")).statusJson) || "{}").voice;
  await expect.poll(voice, { timeout: SPEECH_START_MS }).toMatchObject({ speaking: "deep" });
  const who = await record(WHO);
  return { robin, sam: { who, reading: await record("The old ferry crossed the harbour before the fog came down.") } };
}

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** Resolves once the page's microphone has given so many seconds of sound. */
function listenFor(page: Page, seconds: number): Promise<void> {
  return expect.poll(() => page.evaluate(() => frames20ms), { intervals: [100] }).toBeGreaterThan(seconds * 50);
}

declare let frames20ms: number;

function countFrames(): void {
  Object.assign(window, { frames20ms: 0 });
  window.AudioWorkletNode = class extends AudioWorkletNode {
    constructor(...parts: ConstructorParameters<typeof AudioWorkletNode>) {
      super(...parts);
      frames20ms = 0;
      this.port.addEventListener("message", () => frames20ms++);
    }
  };
}

test("a voice is known once an adult approves it, and another voice is not", async ({ nova, panel }) => {
  test.setTimeout(SPEECH_START_MS);
  nova.declare("VoiceProfile", "steady", { settings: { variation: "0" } });
  nova.declare("InferenceEngine", "speaker", { role: "speaker", hosted: { runtime: "resemblyzer", model: "ge2e" } });
  nova.declare("Person", "robin", { role: "adult" });
  nova.declare("Person", "sam", { role: "adult" });
  await expect.poll(async () => (await nova.status()).speechReady, { timeout: SPEECH_START_MS }).toBe(true);
  const { robin, sam } = await rehearse(nova);
  await expect
    .poll(() => verdictOn(nova, "InferenceEngine", "speaker"), { timeout: SPEECH_START_MS })
    .toMatchObject({ ready: true });
  const speak = (file: string) => nova.run("say", "--zone", "kitchen", "--audio", file);

  expect(await speak(robin.name)).toContain("Hello, Robin. To learn your voice");
  let reply = "";
  for (const file of robin.day) if (!reply.includes("once an adult approves it")) reply = await speak(file);
  expect(reply).toContain("once an adult approves it");
  expect(await speak(robin.who)).toContain("No adult has approved that yet");

  await panel.evaluate(countFrames);
  await panel.goto(`${nova.url}/#/workspace/speakers`);
  const claim = panel.getByRole("region", { name: "A voice that says it is Robin" });
  await expect(claim).toContainText(/Heard in Kitchen.*3 sentences\. Deleted on .* unless it is approved/);
  await expectAccessible(panel);
  await press(panel, "Approve as Robin");
  await expect(panel.getByRole("region", { name: "Known voices" })).toContainText("Robin");

  expect(await speak(robin.who)).toContain("You sound like Robin.");
  expect(await nova.run("why", "--last", "1")).toContain("Voice: robin");
  expect(await speak(sam.who)).toContain("I don't recognise your voice.");

  copyFileSync(sam.reading, MICROPHONE);
  await press(panel, "Add a voice");
  await panel.getByLabel("Who will read").selectOption("Sam");
  for (const number of [1, 2, 3]) {
    await expect(panel.getByRole("dialog")).toContainText(`Sentence ${number} of 3`);
    await press(panel, "Start reading");
    await panel.getByRole("button", { name: "Finished" }).waitFor();
    await listenFor(panel, 3);
    await press(panel, "Finished");
  }
  await panel.getByRole("dialog").getByRole("button", { name: "Approve as Sam" }).click();
  await press(panel, "Done");
  await expect(panel.getByRole("region", { name: "Known voices" })).toContainText(/Sam\s*3 sentences/);

  await panel.getByLabel("Whom to purge").selectOption("Sam");
  await press(panel, "Purge Sam");
  await press(panel, "Erase all about Sam now?");
  await expect(panel.getByRole("region", { name: "Purge a person" })).toContainText("Voice profiles: 1");
  await expect(panel.getByRole("region", { name: "Known voices" })).not.toContainText("Sam");
  expect(await nova.run("purge", "Robin", "--yes")).toMatch(/1 {2}voice profiles.*Kept:/s);
  expect(await nova.run("why", "--last", "50")).not.toMatch(/robin|\bsam\b/i);
});
