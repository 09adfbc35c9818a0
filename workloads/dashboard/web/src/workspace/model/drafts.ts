import { batch, signal } from "@preact/signals";
import type { Problem } from "../../gen/nova/resources/v1/resources_pb";
import { isSwitchable } from "./kinds";
import { objectOf, type Path, pathOf, type Spec, same, startsWith, type Value, valueAt, withValue } from "./spec";
import { keyOf, resources, schemas } from "./store";

const STORAGE = "workspace-drafts";

export interface Named {
  readonly kind: string;
  readonly name: string;
}

/** The unsaved edits to one object. */
export interface Draft extends Named {
  /** The version and the spec that the edits began from. */
  readonly version: string;
  readonly base: Spec;
  readonly spec: Spec;
  /** The object is new, so it is worth saving even while its spec is empty. */
  readonly added?: boolean;
}

/** By key. They belong to the tab, so they outlast any navigation, a reload and a lapsed session. */
export const drafts = signal<ReadonlyMap<string, Draft>>(new Map(JSON.parse(sessionStorage.getItem(STORAGE) ?? "[]")));
/** Why the last save was refused. */
export const problems = signal<readonly Problem[]>([]);
/** The key of the object whose form is on show. */
export const editing = signal("");

drafts.subscribe((all) => sessionStorage.setItem(STORAGE, JSON.stringify([...all])));

export function freshDraft({ kind, name }: Named): Draft {
  const resource = resources.value?.get(keyOf({ kind, name }));
  const spec = resource?.spec ?? {};
  return { kind, name, version: resource?.version ?? "", base: spec, spec };
}

/** Sets one field of an object's draft, or unsets it. */
export function edit(object: Named, path: Path, value: Value): void {
  const draft = drafts.value.get(keyOf(object)) ?? freshDraft(object);
  let spec = withValue(draft.spec, path, value);
  // A group that this leaves empty goes too, so that undoing an edit leaves no trace in the file.
  for (let group = path.slice(0, -1); group.length > 0; group = group.slice(0, -1)) {
    const meant = isSwitchable(draft.kind, schemas.value[draft.kind], group) || same(valueAt(draft.base, group), {});
    const item = Array.isArray(valueAt(spec, group.slice(0, -1)));
    if (meant || item || !same(valueAt(spec, group), {})) break;
    spec = withValue(spec, group, undefined);
  }
  batch(() => {
    problems.value = problems.value.filter((it) => {
      const at = pathOf(it.field);
      return keyOf(it) !== keyOf(object) || !(startsWith(at, path) || startsWith(path, at));
    });
    keep({ ...draft, spec: objectOf(spec) });
  });
}

export function add(object: Named, spec: Spec): void {
  keep({ ...object, version: "", base: {}, spec, added: true });
}

/** Keeps a draft, unless it has come back to where it began. */
export function keep(draft: Draft): void {
  if (!draft.added && same(draft.base, draft.spec)) discard([draft]);
  else drafts.value = new Map(drafts.value).set(keyOf(draft), draft);
}

export function discard(objects: readonly Named[]): void {
  const keys = new Set(objects.map(keyOf));
  batch(() => {
    drafts.value = new Map([...drafts.value].filter(([key]) => !keys.has(key)));
    problems.value = drafts.value.size > 0 ? problems.value.filter((it) => !keys.has(keyOf(it))) : [];
  });
}
