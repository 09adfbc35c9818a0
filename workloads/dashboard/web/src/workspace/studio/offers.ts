import { create } from "@bufbuild/protobuf";
import { batch } from "@preact/signals";
import { AudioLines, Copy, Drama, Feather, GraduationCap, type LucideIcon } from "lucide-preact";
import { type DescribeResponse, DescribeResponseSchema, VoiceSource } from "../../gen/nova/engine/v1/engine_pb";
import type { Engine } from "../../gen/nova/workspace/v1/workspace_pb";
import { add, discard, edit } from "../model/drafts";
import { chosen, type Entry, entriesOf, entryOf, entryOrBlank, household } from "../model/entries";
import { nameFor } from "../model/kinds";
import { listOf, objectOf, type Spec, textOf, type Value, valueAt } from "../model/spec";
import { machines } from "../model/store";
import { statusOf } from "./status";

const KIND = "TTSEngine";

/** An engine that Nova can host, with the manifest that choosing it makes. */
export interface Offer {
  readonly runtime: string;
  readonly model: string;
  readonly title: string;
  readonly blurb: string;
  readonly icon: LucideIcon;
  readonly download: string;
  /** The share of a card that it asks for, if it is too slow without one. */
  readonly cardMiB?: number;
  readonly clones?: boolean;
  readonly trains?: boolean;
}

export const CLONER: Offer = {
  runtime: "dots-tts",
  model: "dots-studio/dots.tts-mf",
  title: "Cloned",
  blurb: "From a few clips, with dots.tts",
  icon: Copy,
  download: "several GB",
  cardMiB: 5632,
  clones: true,
};

export const LEARNER: Offer = {
  runtime: "gpt-sovits",
  model: "lj1995/GPT-SoVITS",
  title: "Fine-tuned",
  blurb: "Trained, with GPT-SoVITS",
  icon: GraduationCap,
  download: "several GB",
  cardMiB: 1600,
  trains: true,
};

export const OFFERS: readonly Offer[] = [
  {
    runtime: "piper",
    model: "en_US-ljspeech-medium",
    title: "Piper",
    blurb: "Quick on any machine",
    icon: Feather,
    download: "about 60 MB",
  },
  {
    runtime: "kokoro",
    model: "onnx-community/Kokoro-82M-v1.0-ONNX",
    title: "Kokoro",
    blurb: "Natural, with many voices",
    icon: AudioLines,
    download: "about 350 MB",
  },
  {
    runtime: "qwen3-tts",
    model: "Qwen/Qwen3-TTS-12Hz-0.6B-CustomVoice",
    title: "Qwen3-TTS",
    blurb: "Expressive, on a graphics card",
    icon: Drama,
    download: "several GB",
    cardMiB: 4608,
  },
  CLONER,
  LEARNER,
];

/** An engine that Nova declares by default has only what it inherits. */
export function offerOf(engine: Entry | undefined): Offer | undefined {
  const runtime = [engine?.spec, engine?.inherited].map((it) => valueAt(it, ["hosted", "runtime"])).find(Boolean);
  return OFFERS.find((it) => it.runtime === runtime);
}

export function engineOf(profile: Entry): { engine: Entry | undefined; live: Engine | undefined } {
  const name = chosen(KIND, profile.spec.ttsEngine, "voice");
  const live = machines.value?.engines.find((it) => it.kind === KIND && it.name === name);
  return { engine: entryOf(KIND, name), live };
}

/** What a profile's engine offers: as it says now, or else as it said when it last ran. */
export function publishedFor(profile: Entry): DescribeResponse | undefined {
  const { engine, live } = engineOf(profile);
  const { voices, settings, voiceSource } = statusOf(engine);
  if (live?.description || !(voices || settings)) return live?.description;
  return create(DescribeResponseSchema, {
    voices: listOf(voices).map(objectOf),
    settings: listOf(settings)
      .map(objectOf)
      .map((it) => ({ ...it, defaultValue: textOf(it.default) })),
    voiceSource: voiceSource === "cloned" ? VoiceSource.CLONED : VoiceSource.UNSPECIFIED,
  });
}

/** Nova starts a resting engine for a preview, unless it needs a card. */
export function canBeHeard(profile: Entry): boolean {
  const { engine, live } = engineOf(profile);
  const onCard = valueAt(engine?.spec, ["hosted", "accelerator"]);
  return !!live && (live.answering || (!live.active && !onCard && !!voiceStatus().phase));
}

export function hasCard(): boolean {
  return !!machines.value?.hosts.some((it) => it.cards.length > 0);
}

/** The Household's status.voice. */
export function voiceStatus(): Spec {
  return objectOf(statusOf(household()).voice);
}

export function engineIsChanging(): boolean {
  return !["", "Ready", "Failed"].includes(textOf(voiceStatus().phase));
}

/** Drafts the profile's change of engine, and the engine itself if the household has none of that runtime. */
export function chooseEngine(profile: Entry, wanted: Entry | Offer, voice?: string): void {
  const saved = profile.resource?.spec ?? {};
  const before = engineOf(profile).engine;
  const declared = entriesOf(KIND).filter((it) => it.resource);
  const usual = textOf(saved.ttsEngine) || (declared.length === 1 && declared[0]?.name) || "voice";
  batch(() => {
    const { name } = "kind" in wanted ? wanted : engineFor(wanted, before);
    const set = (key: string, value: Value) => edit(profile, [key], value);
    if (name !== before?.name) {
      // Voices and settings belong to an engine, so they go with it, and come back with it.
      set("ttsEngine", name === usual ? saved.ttsEngine : name);
      for (const key of ["voice", "settings"]) set(key, name === usual ? saved[key] : undefined);
      const needed = entriesOf("VoiceProfile").some((it) => it.spec.ttsEngine === before?.name);
      if (before?.draft?.added && !needed) discard([before]);
    }
    if (voice) set("voice", voice);
  });
}

function engineFor(offer: Offer, current: Entry | undefined): Entry {
  const known = [current, ...entriesOf(KIND)].find((it) => offerOf(it) === offer);
  if (known) return known;
  const { runtime, model, cardMiB } = offer;
  const name = nameFor(runtime, "voice", (it) => !!entryOf(KIND, it));
  const card: Spec = cardMiB && hasCard() ? { accelerator: { memoryMiB: cardMiB } } : {};
  add({ kind: KIND, name }, { hosted: { runtime, model, ...card } });
  return entryOrBlank(KIND, name);
}
