import { type Schema, schemaAt } from "./schema";
import type { Path } from "./spec";

/** What a schema cannot say about a kind. A kind or a field that is not listed still gets a form. */
interface Manner {
  readonly noun: string;
  /** Fields that lead the form, or their group, by their own names. The rest follow as the schema has them. */
  readonly first?: readonly string[];
  /** Fields that follow the choice of `oneOf`, on which their meaning depends. */
  readonly last?: readonly string[];
  /** Fields that are folded away. */
  readonly rare?: readonly string[];
  /** Fields of which exactly one is set. */
  readonly oneOf?: { readonly label: string; readonly fields: readonly string[] };
  /** Groups that mean something even when empty. */
  readonly switches?: readonly string[];
  /** Whose values hold where the spec is silent. */
  readonly source?: string;
}

const ENGINE = {
  first: ["role", "runtime", "protocol", "address", "model", "accelerator", "cpuFallback"],
  oneOf: { label: "Who runs it", fields: ["hosted", "external"] },
  switches: ["hosted.cpuFallback"],
};

const MANNERS: Readonly<Record<string, Manner>> = {
  Zone: {
    noun: "zone",
    first: [
      "displayName",
      "aliases",
      "parent",
      "excluded",
      "presets",
      "sensor",
      "airConditioners",
      "heaters",
      "target",
      "minTarget",
      "maxTarget",
      "band",
      "dimming",
      "white",
      "only",
      "from",
      "dimmestAt",
      "until",
    ],
    switches: ["climate", "lighting", "lighting.dimming", "lighting.white"],
    rare: ["wakeless"],
    source: "Home Assistant",
  },
  Device: {
    noun: "device",
    first: [
      "displayName",
      "aliases",
      "zone",
      "shown",
      "spoken",
      "excluded",
      "inEverything",
      "risk",
      "oneWayByVoice",
      "limits",
    ],
    rare: ["entity"],
    source: "Home Assistant",
  },
  Routine: {
    noun: "routine",
    first: ["displayName", "zone", "triggers", "conditions", "steps", "paused"],
    rare: ["whileRunning", "catchUpMinutes"],
  },
  Satellite: {
    noun: "satellite",
    first: ["displayName", "zone"],
    oneOf: { label: "What it is", fields: ["paired", "esphome", "wyoming", "node"] },
    rare: ["wled"],
    switches: ["node.alsa"],
  },
  Panel: { noun: "panel", first: ["displayName", "zone", "theme", "face", "lite"], rare: ["node"] },
  VoiceProfile: {
    noun: "profile",
    first: ["assistantName", "wakeWords", "pronouns", "style", "ttsEngine", "voice", "settings"],
    rare: ["followUpSeconds", "duckPercent", "recognition", "shadow"],
  },
  Camera: {
    noun: "camera",
    first: ["displayName", "zone", "viewers", "url", "username", "minutes", "timeoutSeconds"],
    oneOf: { label: "Where its picture comes from", fields: ["entity", "rtsp"] },
    switches: ["recording"],
    rare: ["encoding", "watchdog"],
  },
  Tariff: {
    noun: "tariff",
    first: [
      "displayName",
      "name",
      "from",
      "until",
      "above",
      "price",
      "dailyCharge",
      "days",
      "season",
      "exportPrice",
      "rates",
      "tiers",
      "tiersPer",
    ],
    rare: ["live", "liveExport", "currency", "changes"],
  },
  Calendar: {
    noun: "calendar",
    first: ["displayName", "person", "shared", "color", "url", "username", "passwordSecretRef"],
    oneOf: { label: "Where it comes from", fields: ["ics", "entity", "caldav"] },
    switches: ["ics"],
  },
  Channel: {
    noun: "channel",
    first: ["displayName", "person", "account", "url"],
    last: ["people"],
    oneOf: { label: "Which service", fields: ["homeAssistant", "ntfy", "telegram", "discord"] },
  },
  Monitor: {
    noun: "monitor",
    first: ["displayName", "every", "tell", "url", "selector"],
    oneOf: { label: "What it reads", fields: ["feed", "page", "query"] },
    rare: ["containing", "person"],
  },
  Theme: { noun: "theme", first: ["displayName", "radius", "light", "dark"] },
  Person: {
    noun: "person",
    first: ["displayName", "role", "name", "devices", "zones", "capability", "from", "until", "limits", "grants"],
    rare: ["tailscaleLogin"],
    switches: ["limits"],
  },
  App: {
    noun: "app",
    first: ["displayName", "url", "description", "icon", "roles", "people"],
    rare: ["forwardAuth", "trustOnSameHost"],
  },
  Household: {
    noun: "household",
    first: [
      "displayName",
      "timeZone",
      "units",
      "panels",
      "theme",
      "retention",
      "url",
      "name",
      "include",
      "importMeter",
      "exportMeter",
      "powerMeter",
      "tariff",
      "billing",
    ],
    rare: ["voiceProfile", "homeAssistant", "import", "engines", "wyomingServer", "documents", "backup", "cluster"],
    switches: ["cluster.ingress.tailscale"],
    source: "Home Assistant",
  },
  VoiceTraining: { noun: "training", first: ["recordedVoice", "effort"], rare: ["epochs", "accelerator", "model"] },
  InferenceEngine: { ...ENGINE, noun: "engine" },
  TTSEngine: { ...ENGINE, noun: "voice engine" },
};

export const HOUSEHOLD = "home";

export function mannerOf(kind: string): Manner {
  return MANNERS[kind] ?? { noun: kind.replaceAll(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase() };
}

/** A group's fields in the order of its form. */
export function fieldsOf(kind: string, schema: Schema): string[] {
  const keys = Object.keys(schema.properties ?? {});
  const leading = [...(mannerOf(kind).first ?? []), ...(schema.required ?? [])];
  return [...new Set([...leading.filter((key) => keys.includes(key)), ...keys])];
}

/** Whether a group is there or not, as opposed to merely gathering fields. */
export function isSwitchable(kind: string, root: Schema | undefined, path: Path): boolean {
  const schema = schemaAt(root, path);
  if (schema.type !== "object" || schema.additionalProperties || schema.default !== undefined) return false;
  return !!schema.required?.length || !schema.properties || !!mannerOf(kind).switches?.includes(path.join("."));
}

/** A valid object name for what a person typed, unlike any that is taken. */
export function nameFor(title: string, fallback: string, taken: (name: string) => boolean): string {
  const words = (text: string) =>
    text
      .normalize("NFKD")
      .replaceAll(/[\p{M}'’]/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const own = words(title);
  // The strictest kinds take 40 characters, of which the first is a letter.
  const stem = [...(/^[a-z]/.test(own[0] ?? "") ? [] : words(fallback)), ...own]
    .join("-")
    .slice(0, 36)
    .replace(/-$/, "");
  let name = stem;
  for (let count = 2; taken(name); count++) name = `${stem}-${count}`;
  return name;
}
