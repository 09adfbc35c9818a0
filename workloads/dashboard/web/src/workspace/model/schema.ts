import type { JsonValue } from "@bufbuild/protobuf";
import type { Path } from "./spec";

/** The part of an OpenAPI schema that forms are drawn from. */
export interface Schema {
  readonly type?: string;
  readonly format?: string;
  readonly description?: string;
  readonly default?: JsonValue;
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly maxLength?: number;
  readonly maxItems?: number;
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema;
  readonly items?: Schema;
}

export function schemaAt(root: Schema | undefined, path: Path): Schema {
  return path.reduce<Schema>(
    (within, step) => within.items ?? within.properties?.[step] ?? within.additionalProperties ?? {},
    root ?? {},
  );
}

/** What a field holds when it is first there. */
export function blankOf(schema: Schema) {
  return schema.default ?? { object: {}, array: [], boolean: false, integer: 0, number: 0 }[schema.type ?? ""] ?? "";
}
