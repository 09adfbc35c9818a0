import { explain } from "../../api/http";
import { describeForForm } from "../model/describe";
import { type Entry, entriesOf } from "../model/entries";
import { type Spec, textOf } from "../model/spec";
import { refreshResources } from "../model/store";
import { type Edit, send } from "../saving/save";
import { statusOf } from "./status";

export const KIND = "VoiceTraining";

const WORDS = new Map([
  ["Waiting", "Waiting to train"],
  ["NeedsGoAhead", "Needs your go-ahead"],
  ["Starting", "Starting to train"],
  ["Running", "Training"],
  ["Paused", "Training is paused"],
  ["Succeeded", "Trained"],
  ["Failed", "Training failed"],
]);

export function trainingsOf(voice: string): Entry[] {
  return entriesOf(KIND).filter((it) => it.resource?.spec?.recordedVoice === voice);
}

export function anyTraining(): boolean {
  return entriesOf(KIND).some((it) => it.resource && !["Succeeded", "Failed"].includes(textOf(statusOf(it).phase)));
}

/** It was made paused, to say what it would displace, and has done nothing since. */
export function isProposed(training: Entry): boolean {
  const { phase, stage } = statusOf(training);
  return phase === "Paused" && !stage;
}

export function trainingWords(training: Entry): string {
  const { phase, percent } = statusOf(training);
  if (isProposed(training)) return "Ready to train";
  const words = WORDS.get(textOf(phase)) ?? "Looking for room to train";
  return phase === "Running" || phase === "Paused" ? `${words}, ${percent ?? 0}%` : words;
}

/** Writes at once, and no unsaved edit goes with it. Resolves to why it failed, or to nothing. */
async function write(edits: readonly Edit[]): Promise<string> {
  try {
    const answer = edits.length > 0 ? await send(edits, false) : { problems: [] };
    return answer ? answer.problems.map(describeForForm).join(" ") : "That needs an adult.";
  } catch (error) {
    return explain(error);
  } finally {
    await refreshResources();
  }
}

export function amend({ kind, name, resource }: Entry, fields: Spec): Promise<string> {
  return write([{ kind, name, version: resource?.version ?? "", spec: { ...resource?.spec, ...fields } }]);
}

export function forgetTrainings(voice: string): Promise<string> {
  return write(
    trainingsOf(voice).map(({ kind, name, resource }) => ({
      kind,
      name,
      version: resource?.version ?? "",
      remove: true,
    })),
  );
}
