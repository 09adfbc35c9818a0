import type { JsonObject, JsonValue } from "@bufbuild/protobuf";

export type Spec = JsonObject;
/** A field's value, which is undefined while the field is not set. */
export type Value = JsonValue | undefined;
/** The way to a field from the top of a spec. An item of a list is named by its index. */
export type Path = readonly string[];

export function isObject(value: Value): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function objectOf(value: Value): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: Value): JsonValue[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: Value): string {
  return value === undefined || value === null || typeof value === "object" ? "" : String(value);
}

export function valueAt(root: Value, path: Path): Value {
  return path.reduce<Value>(
    (within, step) =>
      typeof within === "object" && within !== null && Object.hasOwn(within, step)
        ? (within as JsonObject)[step]
        : undefined,
    root,
  );
}

/** A copy with one field set, or with it removed when the value is undefined. */
export function withValue(root: Value, [step, ...rest]: Path, value: Value): Value {
  if (step === undefined) return value;
  const inner = withValue(valueAt(root, [step]), rest, value);
  if (Array.isArray(root)) return root.toSpliced(Number(step), 1, ...(inner === undefined ? [] : [inner]));
  if (inner !== undefined) return { ...objectOf(root), [step]: inner };
  return isObject(root) ? Object.fromEntries(Object.entries(root).filter(([key]) => key !== step)) : root;
}

export function same(a: Value, b: Value): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((it, at) => same(it, b[at]));
  if (isObject(a) && isObject(b)) return keysOf(a, b).every((key) => same(valueAt(a, [key]), valueAt(b, [key])));
  return a === b;
}

export function keysOf(...values: Value[]): string[] {
  return [...new Set(values.flatMap((value) => Object.keys(objectOf(value))))];
}

export interface Change {
  readonly path: Path;
  readonly before: Value;
  readonly after: Value;
}

/** The fields that differ. A list counts as one field. */
export function changes(before: Value, after: Value, path: Path = []): Change[] {
  if (same(before, after)) return [];
  const keys = keysOf(before, after);
  if (keys.length === 0 || ![before, after].every((it) => it === undefined || isObject(it))) {
    return [{ path, before, after }];
  }
  return keys.flatMap((key) => changes(valueAt(before, [key]), valueAt(after, [key]), [...path, key]));
}

/** Reads a field as Nova names it: "spec.presets[0].name". What lies outside the spec is its top. */
export function pathOf(field: string): Path {
  const [top, ...rest] = field.split(/[.[\]]+/).filter(Boolean);
  return top === "spec" ? rest : [];
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, at) => path[at] === step);
}
