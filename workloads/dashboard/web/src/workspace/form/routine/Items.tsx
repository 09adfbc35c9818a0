import type { JsonObject } from "@bufbuild/protobuf";
import { CircleAlert, Trash2 } from "lucide-preact";
import type { ComponentChildren, ComponentType } from "preact";
import { Prose } from "../../../views/parts";
import { describeForForm } from "../../model/describe";
import { edit } from "../../model/drafts";
import type { Entry } from "../../model/entries";
import { listOf, objectOf, type Path, pathOf, type Value, valueAt, withValue } from "../../model/spec";
import { labelOf } from "../../model/wording";
import { type Option, Select } from "../../parts";
import { type FieldProps, problemsAt, Row } from "../Row";
import "../../styles/routine.css";

/** A place in a routine's spec. */
export class Slot {
  constructor(
    readonly entry: Entry,
    readonly path: Path,
  ) {}

  at(key: string): Slot {
    return new Slot(this.entry, [...this.path, key]);
  }

  get value(): Value {
    return valueAt(this.entry.spec, this.path);
  }

  /** The item is written whole, so that one which is left empty, as `arrives: {}` is, stays. */
  set(value: Value): void {
    const item = this.path.slice(0, 2);
    edit(this.entry, item, withValue(valueAt(this.entry.spec, item), this.path.slice(2), value));
  }
}

/** One sort of trigger, condition or step. */
export interface Sort {
  readonly title: string;
  readonly blank: Value;
  readonly Form: ComponentType<{ slot: Slot }>;
}

/** By the field that marks each. */
export type Sorts = Readonly<Record<string, Sort>>;

export function sortOf(sorts: Sorts, item: JsonObject): [key: string, sort: Sort] | undefined {
  return Object.entries(sorts).find(([key]) => item[key] !== undefined);
}

/** An empty list is no list. */
export function setItems({ entry, path }: FieldProps, items: JsonObject[]): void {
  edit(entry, path, items.length > 0 ? items : undefined);
}

export function itemsOf({ entry, path }: FieldProps): JsonObject[] {
  return listOf(valueAt(entry.spec, path)).map(objectOf);
}

interface ItemsProps extends FieldProps {
  readonly noun: string;
  readonly sorts: Sorts;
  readonly numbered?: boolean;
  /** What an item has beside its title, and beneath its own parts. */
  tools?(at: number): ComponentChildren;
  footer?(at: number): ComponentChildren;
  remove?(items: JsonObject[], at: number): JsonObject[];
}

/** A routine's triggers, conditions or steps, each with the form of its sort. */
export function Items({ noun, sorts, numbered, tools, footer, remove, ...field }: ItemsProps) {
  const { entry, path, schema } = field;
  const items = itemsOf(field);
  const offers = Object.entries(sorts).map(([key, { title }]): Option => [key, title]);
  return (
    <Row {...field} layout="group">
      {() => (
        <div class="ws-items">
          {items.map((item, at) => {
            const [key, sort] = sortOf(sorts, item) ?? [];
            const slot = new Slot(entry, [...path, String(at)]);
            const name = `${noun} ${at + 1}`;
            return (
              <fieldset key={`${at} ${key}`} class="ws-item" aria-label={name}>
                <header>
                  {numbered && <span class="ws-ordinal">{at + 1}</span>}
                  <strong>{sort?.title}</strong>
                  {tools?.(at)}
                  <button
                    type="button"
                    class="round quiet"
                    aria-label={`Remove ${name.toLowerCase()}`}
                    onClick={() => setItems(field, remove?.(items, at) ?? items.toSpliced(at, 1))}
                  >
                    <Trash2 />
                  </button>
                </header>
                <div class="ws-parts">
                  {key && sort && <sort.Form slot={slot.at(key)} />}
                  {footer?.(at)}
                </div>
                <Faults slot={slot} />
              </fieldset>
            );
          })}
          {items.length < (schema.maxItems ?? Infinity) && (
            <Select
              menu
              aria-label={`Add a ${noun.toLowerCase()}`}
              value=""
              options={[["", `Add a ${noun.toLowerCase()}…`], ...offers]}
              onChoose={(key) => setItems(field, [...items, { [key]: sorts[key]?.blank ?? {} }])}
            />
          )}
        </div>
      )}
    </Row>
  );
}

function Faults({ slot: { entry, path } }: { slot: Slot }) {
  const told = problemsAt(entry, path, true).map((fault) => {
    const at = pathOf(fault.field);
    return (at.length > path.length + 1 ? `${labelOf(entry.kind, at)}: ` : "") + describeForForm(fault);
  });
  if (told.length === 0) return null;
  return (
    <p class="ws-problem">
      <CircleAlert />
      <span>
        <Prose text={[...new Set(told)].join(" ")} />
      </span>
    </p>
  );
}
