import { isLocked } from "../form/Row";
import { edit } from "../model/drafts";
import { chosen, type Entry, household } from "../model/entries";
import { mannerOf } from "../model/kinds";
import { type Path, textOf, valueAt } from "../model/spec";

/** Where the Household names the object of a kind that is in use. */
const CHOSEN_AT = new Map<string, Path>([
  ["Theme", ["panels", "theme"]],
  ["VoiceProfile", ["voiceProfile"]],
]);

export function inUse({ kind, name }: Entry): boolean {
  const path = CHOSEN_AT.get(kind);
  if (!path) return false;
  const named = valueAt(household().spec, path);
  // A sole theme is not worn unasked, since there is always the built-in one.
  return name === (kind === "Theme" ? textOf(named) || "default" : chosen(kind, named, "default"));
}

export function InUse({ entry }: { entry: Entry }) {
  const path = CHOSEN_AT.get(entry.kind);
  if (!path || isLocked(household(), path)) return null;
  const used = inUse(entry);
  if (used && (entry.kind !== "Theme" || entry.name === "default")) return null;
  return (
    <button type="button" class="button ws-use" onClick={() => edit(household(), path, used ? undefined : entry.name)}>
      {used ? "Stop using" : "Use"} this {mannerOf(entry.kind).noun}
    </button>
  );
}
