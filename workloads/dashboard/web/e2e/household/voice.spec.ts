import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import type { Nova } from "../support/nova";
import { LanguageModel } from "../support/standIns";

/** The first run installs the engines and their models. */
const SPEECH_START_MS = 15 * 60_000;

const REQUESTS = {
  reminder: "Remind me to feed the cat every Friday at seven.",
  calendar: "What's on the calendar tomorrow?",
  list: "Add bananas to the shopping list.",
  routine: "Start the tea break routine.",
  cancel: "Cancel the tea break routine.",
  climate: "Please set the study to twenty three degrees.",
  energy: "How much power are we using?",
  weather: "What's the forecast for tomorrow?",
  camera: "Is the garden camera recording?",
  health: "Is the internet working?",
};

test.use({ house: "demo", flags: [] });

/** Has Nova say each request in its own voice, as a model's answer, and then takes the model away. */
async function record(nova: Nova): Promise<void> {
  using model = new LanguageModel();
  await model.serve(nova);
  for (const [name, say] of Object.entries(REQUESTS)) {
    const spoken = nova.run("say", "--reply", join(nova.data, `${name}.wav`), "tell me about otters");
    (await model.next())(JSON.stringify({ say }));
    expect(await spoken).toContain(say);
  }
}

test("each part of the household's day answers a spoken request", async ({ nova, panel }) => {
  test.setTimeout(SPEECH_START_MS);
  nova.declare("VoiceProfile", "steady", { settings: { variation: "0" } });
  await expect.poll(async () => (await nova.status()).speechReady, { timeout: SPEECH_START_MS }).toBe(true);
  await record(nova);
  const speak = (name: keyof typeof REQUESTS) =>
    nova.run("say", "--zone", "kitchen", "--audio", join(nova.data, `${name}.wav`));
  const read = (path: string) => panel.evaluate(async (to) => (await fetch(to)).json(), `api/v1/${path}`);

  expect(await speak("reminder")).toMatch(/I'll remind you every Friday, starting at 7 AM .*: feed the cat\./i);
  expect((await read("reminders")).reminders).toContainEqual(
    expect.objectContaining({
      text: expect.stringMatching(/^feed the cat$/i),
      zone: "kitchen",
      repeats: "every Friday",
    }),
  );

  expect(await speak("routine")).toContain("Starting Tea break.");
  expect((await read("routines")).routines).toContainEqual(
    expect.objectContaining({ name: "tea-break", lastRun: expect.objectContaining({ state: "RUN_STATE_RUNNING" }) }),
  );

  expect(await speak("cancel")).toContain("Stopped Tea break.");

  expect(await speak("climate")).toContain("Set the Study Thermostat to 23 degrees.");
  expect((await read("climate")).thermostats).toEqual([expect.objectContaining({ zone: "study", target: 23 })]);

  expect(await speak("list")).toMatch(/Added bananas to the Shopping List\./i);
  expect(await speak("calendar")).toContain("Dentist at 9:30 AM");
  expect(await speak("energy")).toMatch(/The house is using 640 watts\. That costs \d+ pence an hour\./);
  expect(await speak("weather")).toMatch(/Tomorrow: [a-z ]+, -?\d+ to -?\d+ degrees/);
  expect(await speak("camera")).toContain("The Garden Camera isn't set to record");
  expect(await speak("health")).toContain("Internet and router: Connected.");
});
