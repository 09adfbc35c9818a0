import { Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { edit } from "../model/drafts";
import { type Entry, entriesOf, zonesAround, zoneTree } from "../model/entries";
import { listOf, type Path, textOf, type Value, valueAt } from "../model/spec";
import { choiceOf, labelOf, unchosenOf } from "../model/wording";
import { NumberInput, type Option, Select, Slider, Switch } from "../parts";
import { type FieldProps, Row } from "./Row";

/** A text this long is prose, unless it is an address. */
const PROSE_LENGTH = 1000;

function fallback({ entry, path, schema }: FieldProps): Value {
  return valueAt(entry.inherited, path) ?? schema.default;
}

export function TextField(props: FieldProps) {
  const { entry, path, schema } = props;
  const own = textOf(valueAt(entry.spec, path));
  const shared = {
    class: "ws-input",
    value: own,
    placeholder: textOf(fallback(props)),
    onInput: (event: { currentTarget: { value: string } }) => edit(entry, path, event.currentTarget.value || undefined),
    onBlur: () => own !== own.trim() && edit(entry, path, own.trim() || undefined),
  };
  const prose = (schema.maxLength ?? 0) >= PROSE_LENGTH && !/url|address/i.test(path.at(-1) ?? "");
  return (
    <Row {...props}>
      {(ties) =>
        prose ? <textarea {...ties} {...shared} rows={3} /> : <input {...ties} {...shared} autocomplete="off" />
      }
    </Row>
  );
}

export function ClockField(props: FieldProps & { usual: string }) {
  const { entry, path, usual } = props;
  return (
    <Row {...props}>
      {(ties) => (
        <input
          {...ties}
          class="ws-input"
          type="time"
          value={(textOf(valueAt(entry.spec, path)) || usual).replace(/^\d:/, "0$&")}
          // A time is empty while one of its parts is being typed.
          onInput={({ currentTarget: { value } }) => value && edit(entry, path, value === usual ? undefined : value)}
        />
      )}
    </Row>
  );
}

/** A moment, which is stored in UTC and edited in this device's time. */
export function MomentField(props: FieldProps) {
  const { entry, path } = props;
  const moment = new Date(textOf(valueAt(entry.spec, path)));
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  return (
    <Row {...props}>
      {(ties) => (
        <input
          {...ties}
          class="ws-input"
          type="datetime-local"
          max="9999-12-31T00:00"
          value={local.toJSON()?.slice(0, 16) ?? ""}
          onInput={(event) => edit(entry, path, new Date(event.currentTarget.value).toJSON()?.replace(".000", ""))}
        />
      )}
    </Row>
  );
}

export function NumberField(props: FieldProps) {
  const { entry, path, schema } = props;
  const bounded = schema.minimum !== undefined && schema.maximum !== undefined;
  return (
    <Row {...props}>
      {(ties) => (
        <div class="ws-number">
          <NumberInput
            {...ties}
            value={textOf(valueAt(entry.spec, path))}
            placeholder={textOf(fallback(props))}
            onSet={(value) => edit(entry, path, value)}
          />
          {bounded && (
            <span class="small">
              {schema.minimum} to {schema.maximum}
            </span>
          )}
        </div>
      )}
    </Row>
  );
}

export function SliderField(props: FieldProps & { usual: number }) {
  const { entry, path, schema, usual } = props;
  const value = Number(valueAt(entry.spec, path) ?? usual);
  return (
    <Row {...props}>
      {(ties) => (
        <Slider
          {...ties}
          value={value}
          min={schema.minimum ?? 0}
          max={schema.maximum ?? 100}
          step={1}
          text={String(value)}
          onSet={(next) => edit(entry, path, next === usual ? undefined : next)}
        />
      )}
    </Row>
  );
}

export function SwitchField(props: FieldProps) {
  const { entry, path } = props;
  const usual = fallback(props) ?? false;
  const stored = valueAt(entry.draft?.base ?? entry.spec, path);
  // A switch that is put back says nothing, unless the manifest already spelt that value out.
  const set = (on: boolean) => edit(entry, path, on === usual && on !== stored ? undefined : on);
  return (
    <Row {...props} layout="inline">
      {(ties) => <Switch {...ties} on={(valueAt(entry.spec, path) ?? usual) === true} onSet={set} />}
    </Row>
  );
}

export function ChoiceField(props: FieldProps & { options: readonly Option[]; unchosen?: string }) {
  const { entry, path, schema, options, required } = props;
  const usual = textOf(fallback(props));
  const own = textOf(valueAt(entry.spec, path));
  const usualLabel = options.find(([it]) => it === usual)?.[1].trim() ?? usual;
  const unchosen = required ? "Choose…" : (props.unchosen ?? unchosenOf(entry.kind, path));
  // What is inherited may change, so it is a choice of its own. A default is only one of the choices.
  const blank: Option[] =
    schema.default !== undefined || (required && own) ? [] : [["", usual ? `Automatic (${usualLabel})` : unchosen]];
  return (
    <Row {...props}>
      {(ties) => (
        <Select
          {...ties}
          value={own || textOf(schema.default)}
          options={[...blank, ...options]}
          onChoose={(value) => edit(entry, path, value || undefined)}
        />
      )}
    </Row>
  );
}

export function enumOptions(path: Path, choices: readonly string[]): Option[] {
  return choices.map((it) => [it, choiceOf(path.at(-1), it)]);
}

/** The objects that a field of this entry may name. */
export function objectOptions(kind: string, from: Entry, path: Path = []): Option[] {
  if (kind === "Zone") {
    const itself = (zone: Entry) => from.kind === "Zone" && [zone.name, ...zonesAround(zone)].includes(from.name);
    return zoneTree()
      .filter(({ entry }) => !itself(entry))
      .map(({ entry, depth }) => [entry.name, "\u2003".repeat(depth) + entry.title]);
  }
  return entriesOf(kind)
    .filter((it) => kind !== "InferenceEngine" || it.spec.role === path.at(-1))
    .map((it) => [it.name, it.title]);
}

/** Everyone, with the owner, who needs no Person. */
export function personOptions(from: Entry): Option[] {
  const options = objectOptions("Person", from);
  return options.some(([name]) => name === "owner") ? options : [["owner", "The owner"], ...options];
}

export function TicksField(props: FieldProps & { options: readonly Option[] }) {
  const { entry, path, options } = props;
  const ticked = listOf(valueAt(entry.spec, path)).map(textOf);
  const unknown = ticked.filter((it) => !options.some(([value]) => value === it)).map((it): Option => [it, it]);
  const set = (next: string[]) => edit(entry, path, next.length > 0 ? next : undefined);
  return (
    <Row {...props} layout="many">
      {() => (
        <div class="ws-ticks" data-wrap="true">
          {[...options, ...unknown].map(([value, label]) => (
            <label key={value}>
              <input
                type="checkbox"
                checked={ticked.includes(value)}
                onChange={() => set(ticked.includes(value) ? ticked.filter((it) => it !== value) : [...ticked, value])}
              />
              <span>{label}</span>
            </label>
          ))}
          {options.length + unknown.length === 0 && <p class="small">There are none to choose from yet.</p>}
        </div>
      )}
    </Row>
  );
}

/** A list of words. Inherited ones are added to, and so stay. */
export function ChipsField(props: FieldProps) {
  const { entry, path } = props;
  const [typed, setTyped] = useState("");
  const own = listOf(valueAt(entry.spec, path)).map(textOf);
  const inherited = path.at(-1) === "aliases" ? listOf(valueAt(entry.inherited, path)).map(textOf) : [];
  const set = (next: string[]) => edit(entry, path, next.length > 0 ? next : undefined);
  const take = () => {
    const next = [...own];
    for (const word of typed.split(",").map((it) => it.trim())) {
      if (word && ![...next, ...inherited].some((it) => it.toLowerCase() === word.toLowerCase())) next.push(word);
    }
    setTyped("");
    if (next.length > own.length) set(next);
  };
  return (
    <Row {...props} ownOrigin>
      {(ties) => (
        <div class="ws-chips">
          {inherited.map((word) => (
            <span key={word} class="ws-chip" data-inherited="true">
              <span>{word}</span>
              <small>Home Assistant</small>
            </span>
          ))}
          {own.map((word) => (
            <button
              key={word}
              type="button"
              class="ws-chip"
              aria-label={`Remove ${word}`}
              onClick={() => set(own.filter((it) => it !== word))}
            >
              <span>{word}</span>
              <X />
            </button>
          ))}
          <div class="entry">
            <input
              {...ties}
              placeholder="Add…"
              autocomplete="off"
              enterKeyHint="done"
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
              onKeyDown={(event) => event.key === "Enter" && !event.isComposing && take()}
              onBlur={take}
            />
            <button type="button" class="round" aria-label={`Add to ${labelOf(entry.kind, path)}`} onClick={take}>
              <Plus />
            </button>
          </div>
        </div>
      )}
    </Row>
  );
}
