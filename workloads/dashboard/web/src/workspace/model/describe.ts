import { sentence } from "../../api/http";
import type { Problem, Verdict } from "../../gen/nova/resources/v1/resources_pb";
import { titleOf } from "./entries";
import { schemaAt } from "./schema";
import { isObject, type Path, pathOf, textOf, type Value } from "./spec";
import { schemas } from "./store";
import { capabilityLabel, choiceOf, fullLabelOf, labelOf, spell, withoutJargon } from "./wording";

/** The kind of object that a field names, by "Kind.path" or by the field's own name. */
const REFERENCES = new Map(
  Object.entries({
    zone: "Zone",
    zones: "Zone",
    "Zone.parent": "Zone",
    device: "Device",
    theme: "Theme",
    people: "Person",
    tell: "Person",
    voiceProfile: "VoiceProfile",
    ttsEngine: "TTSEngine",
    summaryZone: "Zone",
    routine: "Routine",
    "Household.energy.tariff": "Tariff",
    "Household.engines.recognition": "InferenceEngine",
    "Household.engines.language": "InferenceEngine",
    "Household.engines.speaker": "InferenceEngine",
    "Household.engines.embedding": "InferenceEngine",
  }),
);

export function referredKind(kind: string, path: Path): string | undefined {
  return REFERENCES.get(`${kind}.${path.join(".")}`) ?? REFERENCES.get(path.at(-1) ?? "");
}

/** A field's value in the words that its form uses. */
export function describeValue(kind: string, path: Path, value: Value): string {
  if (value === undefined || value === null || value === "") return "not set";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) {
    return value.map((it) => describeValue(kind, path, it)).join(value.some(isObject) ? "; " : ", ") || "none";
  }
  if (isObject(value) && kind === "Routine") return describeRoutinePart(path, value);
  if (isObject(value)) return path[0] === "presets" ? describePreset(value) : describeGroup(kind, path, value);
  const referred = referredKind(kind, path);
  if (referred) return titleOf(referred, String(value));
  const schema = schemaAt(schemas.value[kind], path);
  if (schema.format === "date-time") {
    return new Date(value).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
  return (schema.items ?? schema).enum ? choiceOf(path.at(-1), String(value)) : String(value);
}

function describeGroup(kind: string, path: Path, group: Record<string, Value>): string {
  const nested = (value: Value) => [value].flat().some(isObject);
  const fields = Object.entries(group)
    .toSorted(([a], [b]) => Number(b === "name") - Number(a === "name"))
    .map(([key, value]) => {
      const [label, words] = [labelOf(kind, [...path, key]), describeValue(kind, [...path, key], value)];
      return nested(value) ? `${label} (${words})` : `${label}: ${words}`;
    });
  return fields.join(", ") || "on";
}

/** The fields of a trigger, condition or step that read as a phrase in this order, with no labels. */
const SELF_EVIDENT = ["state", "device", "kind", "capability", "value", "name", "text", "event", "at", "days"];

function describeRoutinePart(path: Path, part: Record<string, Value>): string {
  const words = (key: string) => describeValue("Routine", [...path, key], part[key]);
  const bare = SELF_EVIDENT.filter((key) => key in part && part[key] !== "reading").map(words);
  const labelled = Object.keys(part)
    .filter((key) => !SELF_EVIDENT.includes(key) && key !== "id")
    .map((key) => `${spell(key).toLowerCase()} ${words(key)}`.trim());
  return [...bare, ...labelled, ...(part.id ? [`(${textOf(part.id)})`] : [])].join(" ");
}

function describePreset(part: Record<string, Value>): string {
  if (part.settings) return `${textOf(part.name)} (${describeValue("Zone", ["presets"], part.settings)})`;
  const target = part.device ? titleOf("Device", textOf(part.device)) : `every ${textOf(part.kind)}`;
  const value = part.value === undefined ? "" : ` ${describeValue("", [], part.value)}`;
  return `${target} ${capabilityLabel(textOf(part.capability)).toLowerCase()}${value}`;
}

export function describeProblem({ message, remedy }: Problem): string {
  return [message, remedy].filter(Boolean).map(sentence).join(" ");
}

/** A problem as a form tells it, to someone who is not looking at a manifest. */
export function describeForForm(problem: Problem): string {
  if (["missing", "empty"].includes(problem.message)) return "This needs filling in.";
  return withoutJargon(describeProblem(problem)) || describeProblem(problem);
}

/** A verdict's message, with its fields called as the form calls them. */
export function describeVerdict({ kind, message, reason }: Verdict): string {
  return sentence(
    (message || reason).replaceAll(/\bspec(\.\w+|\[\d+\])+/g, (it) => `“${fullLabelOf(kind, pathOf(it))}”`),
  );
}

export function gibibytes(mebibytes: number): string {
  if (mebibytes < 1024) return `${mebibytes} MiB`;
  return `${(mebibytes / 1024).toLocaleString(undefined, { maximumFractionDigits: 1 })} GiB`;
}
