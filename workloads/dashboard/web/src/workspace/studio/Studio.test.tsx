import { create, type JsonObject } from "@bufbuild/protobuf";
import { act } from "preact/test-utils";
import { beforeEach, expect, test, vi } from "vitest";
import { Right } from "../../gen/nova/access/v1/access_pb";
import { SessionSchema } from "../../gen/nova/identity/v1/identity_pb";
import { me } from "../../identity/rights";
import { find, pass, show, standInForNova } from "../../testing/nova";
import { drafts } from "../model/drafts";
import { entryOrBlank } from "../model/entries";
import { refreshResources } from "../model/store";
import { Studio } from "./Studio";

vi.mock("./take", () => ({}));

const calls = standInForNova();

beforeEach(() => {
  me.value = create(SessionSchema, { rights: [Right.CONFIGURE] });
  drafts.value = new Map();
});

function object(kind: string, name: string, spec: JsonObject, status: JsonObject = {}): JsonObject {
  return { kind, name, version: "1", spec, verdict: { ready: true, statusJson: btoa(JSON.stringify(status)) } };
}

const Screen = () => <Studio entry={entryOrBlank("VoiceProfile", "default")} />;

async function open(...resources: JsonObject[]): Promise<void> {
  const answers: Record<string, JsonObject> = {
    resources: { resources },
    machines: { hosts: [{ cards: [{ name: "card" }] }] },
    voices: { voices: [{ name: "gran", displayName: "Gran", revision: "1" }] },
  };
  void refreshResources();
  show(<Screen />);
  await pass();
  while (calls.length > 0) for (const call of calls.splice(0)) await call.answer(answers[call.route] ?? {});
}

async function press(words: string): Promise<void> {
  const controls = [...document.querySelectorAll<HTMLElement>("button, label")];
  const control = controls.find((it) => it.textContent.includes(words));
  if (!control) throw new Error(`no ${words} in ${document.body.textContent}`);
  void act(() => (control.querySelector("input") ?? control).click());
  await pass();
}

const piper = object("TTSEngine", "voice", { hosted: { runtime: "piper" } });
const kokoro = object("TTSEngine", "kokoro", { hosted: { runtime: "kokoro" } });

test("looking at other engines and coming back leaves nothing to save", async () => {
  await open(piper, object("VoiceProfile", "default", { voice: "john", settings: { speed: "1.2" } }));
  await press("Kokoro");
  await press("Cloned");
  expect([...drafts.value.values()].map((it) => it.spec)).toEqual([
    { ttsEngine: "dots-tts" },
    { hosted: { runtime: "dots-tts", model: "dots-studio/dots.tts-mf", accelerator: { memoryMiB: 5632 } } },
  ]);
  await press("Piper");
  expect(drafts.value.size).toBe(0);
});

test("an engine at rest offers the voices and settings that it last published", async () => {
  const published = {
    voices: [{ name: "bf_emma", language: "en-GB" }],
    settings: [{ name: "speed", default: "1", max: 2 }],
  };
  await open(piper, object("TTSEngine", "kokoro", { hosted: { runtime: "kokoro" } }, published));
  await press("Kokoro");
  expect(find(".st-voices strong").textContent).toBe("Emma");
  expect(find(".ws-slider input").getAttribute("aria-valuetext")).toBe("1");
});

test("a change of engine shows its phase, and a rollback its reason", async () => {
  const profile = object("VoiceProfile", "default", { ttsEngine: "kokoro" });
  const household = (voice: JsonObject) => object("Household", "home", {}, { voice: { chosen: "kokoro", ...voice } });
  await open(piper, kokoro, profile, household({ phase: "Warming" }));
  expect(find(".st-phases [aria-current]").textContent).toBe("Warming up");
  await open(piper, kokoro, profile, household({ phase: "Ready", rolledBack: { reason: "it made no sound" } }));
  expect(find(".st-sound .notice").textContent).toMatch(/went back.*It made no sound\./);
});

test("a training says what it displaces, and the go-ahead names just that", async () => {
  const spec = { recordedVoice: "gran", paused: true, mayDisplace: ["TTSEngine/old"] };
  const displaces = [{ engine: "InferenceEngine/language", meanwhile: "commands still work" }];
  await open(
    piper,
    object("VoiceTraining", "gran", spec, { phase: "Paused", placement: { device: "cuda" }, displaces }),
  );
  await press("Ready to train");
  expect(find("[aria-label=Training] li").textContent).toMatch(/Language.*will leave.*Commands still work\./);
  await press("Start training");
  const going = { ...spec, paused: false, mayDisplace: ["InferenceEngine/language"] };
  expect(calls[0]?.body).toMatchObject({ edits: [{ name: "gran", version: "1", spec: going }] });

  await open(piper, object("VoiceTraining", "gran", going, { phase: "Running", stage: "gpt", percent: 70 }));
  expect(find("[role=progressbar]").getAttribute("aria-valuenow")).toBe("70");
  await press("Pause");
  expect(calls[0]?.body).toMatchObject({ edits: [{ spec: { ...going, paused: true } }] });
});
