import { isObject, keysOf, listOf, type Path, type Spec, same, type Value, valueAt } from "./spec";

/** A field that two people changed, each in their own way. */
export interface Clash {
  readonly path: Path;
  readonly mine: Value;
  readonly theirs: Value;
}

/** Carries the edits that led from base to mine over to theirs. `keepMine` settles each clash. */
export function merge(
  base: Spec,
  mine: Spec,
  theirs: Spec,
  keepMine: (path: Path) => boolean,
): { spec: Spec; clashes: Clash[] } {
  const clashes: Clash[] = [];

  function field(base: Value, mine: Value, theirs: Value, path: Path): Value {
    if (same(base, mine) || same(mine, theirs)) return theirs;
    if (same(base, theirs)) return mine;
    if (isObject(mine) && isObject(theirs)) return fields(base, mine, theirs, path);
    if ([base, mine, theirs].every(isWords)) return words(listOf(base), listOf(mine), listOf(theirs));
    clashes.push({ path, mine, theirs });
    return keepMine(path) ? mine : theirs;
  }

  function fields(base: Value, mine: Spec, theirs: Spec, path: Path): Spec {
    return Object.fromEntries(
      keysOf(theirs, mine).flatMap((key) => {
        const value = field(valueAt(base, [key]), valueAt(mine, [key]), valueAt(theirs, [key]), [...path, key]);
        return value === undefined ? [] : [[key, value]];
      }),
    );
  }

  return { spec: fields(base, mine, theirs, []), clashes };
}

function isWords(value: Value): boolean {
  return value === undefined || (Array.isArray(value) && value.every((it) => typeof it === "string"));
}

/** Two people who each add an alias have no quarrel. */
function words<Word>(base: Word[], mine: Word[], theirs: Word[]): Word[] | undefined {
  const kept = [...new Set([...theirs, ...mine])].filter(
    (word) => !base.includes(word) || (mine.includes(word) && theirs.includes(word)),
  );
  return kept.length > 0 ? kept : undefined;
}
