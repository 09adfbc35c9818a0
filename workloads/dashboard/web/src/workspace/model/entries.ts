import { computed } from "@preact/signals";
import type { Resource } from "../../gen/nova/workspace/v1/workspace_pb";
import { type Draft, drafts, type Named } from "./drafts";
import { HOUSEHOLD } from "./kinds";
import { type Path, type Spec, textOf, type Value, valueAt } from "./spec";
import { keyOf, resources } from "./store";
import { spell } from "./wording";

/** An object as it will be once its edits are saved. */
export interface Entry extends Named {
  readonly title: string;
  readonly spec: Spec;
  readonly inherited: Spec | undefined;
  /** Absent for an object that has only been added here. */
  readonly resource: Resource | undefined;
  readonly draft: Draft | undefined;
}

const MAX_DEPTH = 16;
const collator = new Intl.Collator(undefined, { numeric: true });

function toEntry({ kind, name }: Named, resource: Resource | undefined, draft?: Draft): Entry {
  const spec = draft?.spec ?? resource?.spec ?? {};
  const inherited = resource?.inherited;
  const given = [spec.displayName, spec.assistantName, inherited?.displayName, inherited?.assistantName];
  return { kind, name, spec, inherited, resource, draft, title: given.map(textOf).find(Boolean) ?? spell(name) };
}

/** Sorted once for each reading, so that typing a name neither sorts the house nor moves its row. */
const saved = computed(() => {
  const all = [...(resources.value?.values() ?? [])].map((it) => toEntry(it, it));
  return new Map(all.sort((a, b) => collator.compare(a.title, b.title)).map((it) => [keyOf(it), it]));
});

const entries = computed(() => {
  const all = new Map(saved.value);
  for (const [key, draft] of drafts.value) all.set(key, toEntry(draft, resources.value?.get(key), draft));
  return all;
});

export function entriesOf(kind: string): Entry[] {
  return [...entries.value.values()].filter((it) => it.kind === kind);
}

export function entryOf(kind: string, name: string): Entry | undefined {
  return entries.value.get(keyOf({ kind, name }));
}

/** An entry for an object that may have no manifest yet, which its first save then makes. */
export function entryOrBlank(kind: string, name: string): Entry {
  return entryOf(kind, name) ?? toEntry({ kind, name }, undefined);
}

export function titleOf(kind: string, name: string): string {
  return entryOf(kind, name)?.title ?? name;
}

export function household(): Entry {
  return entryOrBlank("Household", HOUSEHOLD);
}

/** What holds for a field: its own value, or else the inherited one. */
export function effective(entry: Entry, path: Path): Value {
  const own = valueAt(entry.spec, path);
  return own === undefined || own === "" ? valueAt(entry.inherited, path) : own;
}

/** The object that is in use: the one named, or else the customary one, or else the only one. */
export function chosen(kind: string, named: Value, customary: string): string {
  const names = entriesOf(kind).map((it) => it.name);
  return textOf(named) || (names.length === 1 && names[0]) || customary;
}

/** The name of the zone directly around a zone or anything else; empty for the house. */
export function zoneOf(entry: Entry): string {
  return textOf(effective(entry, [entry.kind === "Zone" ? "parent" : "zone"]));
}

/** The zones around an entry, innermost first. */
export function zonesAround(entry: Entry): string[] {
  const names: string[] = [];
  let zone = entryOf("Zone", zoneOf(entry));
  for (; zone && names.length < MAX_DEPTH; zone = entryOf("Zone", zoneOf(zone))) names.push(zone.name);
  return names;
}

/** How many devices each zone holds, with those of the zones inside it. */
export const population = computed(() => {
  const counts = new Map<string, number>();
  for (const zone of entriesOf("Device").flatMap(zonesAround)) counts.set(zone, (counts.get(zone) ?? 0) + 1);
  return counts;
});

/** Every zone, each followed by those inside it. */
export function zoneTree(): { entry: Entry; depth: number }[] {
  const zones = entriesOf("Zone");
  const inside = new Map<string, Entry[]>();
  for (const zone of zones) {
    // A zone whose parent is missing, or lies inside it, must stay within reach to be put right.
    const around = zonesAround(zone);
    const parent = around.includes(zone.name) ? "" : (around[0] ?? "");
    inside.set(parent, [...(inside.get(parent) ?? []), zone]);
  }
  const walk = (parent: string, depth: number): { entry: Entry; depth: number }[] =>
    (inside.get(parent) ?? []).flatMap((entry) => [{ entry, depth }, ...walk(entry.name, depth + 1)]);
  return walk("", 0);
}

function fold(text: string): string {
  return text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
}

const haystacks = new WeakMap<Entry, string>();

/** Those whose names, aliases or zone hold every word of the query. */
export function search(among: readonly Entry[], query: string): readonly Entry[] {
  const words = fold(query).split(/[\s_-]+/);
  if (!words.some(Boolean)) return among;
  return among.filter((entry) => {
    const haystack =
      haystacks.get(entry) ??
      fold(
        [entry.title, entry.name, entry.spec.aliases, entry.inherited?.aliases, titleOf("Zone", zoneOf(entry))].join(),
      );
    haystacks.set(entry, haystack);
    return words.every((word) => haystack.includes(word));
  });
}
