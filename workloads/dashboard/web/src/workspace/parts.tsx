import { ChevronDown, ChevronLeft, CircleAlert, type LucideIcon, Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Problem } from "../gen/nova/resources/v1/resources_pb";
import { Prose } from "../views/parts";
import { href } from "../views/route";
import { describeForForm, describeProblem } from "./model/describe";
import { entryOf } from "./model/entries";
import { pathOf } from "./model/spec";
import { fullLabelOf } from "./model/wording";
import { addressOf } from "./places";

const PAGE = 60;

interface HeadingProps {
  readonly title: string;
  readonly blurb?: ComponentChildren;
  /** Where a narrow screen leads back to. The overview when absent. */
  readonly back?: { readonly id: string; readonly title: string };
  /** The heading of an editor, which may stand beside its section's. */
  readonly inner?: boolean;
  readonly children?: ComponentChildren;
}

export function Heading({ title, blurb, back, inner, children }: HeadingProps) {
  const Title = inner ? "h2" : "h1";
  return (
    <header class="ws-heading">
      <a
        class="round ws-back"
        data-top={!back}
        href={back ? href("workspace", back.id) : href("workspace")}
        aria-label={`Back to ${back?.title ?? "the workspace"}`}
      >
        <ChevronLeft />
      </a>
      <div>
        <Title>{title}</Title>
        {blurb && <p class="small">{blurb}</p>}
      </div>
      {children}
    </header>
  );
}

export function Note({
  icon: Icon,
  urgent,
  children,
}: {
  icon: LucideIcon;
  urgent?: boolean;
  children: ComponentChildren;
}) {
  return (
    <p class="notice" data-urgent={!!urgent}>
      <Icon />
      <span>{children}</span>
    </p>
  );
}

/** A problem with where it lies: in an object, which it links to, or else in a file. */
export function ProblemNote({ problem, inFile }: { problem: Problem; inFile?: boolean }) {
  const { file, line, kind, name, field } = problem;
  const entry = inFile ? undefined : entryOf(kind, name);
  const place = [file && (line ? `${file}, line ${line}` : file), name && `${kind} ${name}`, field];
  return (
    <Note icon={CircleAlert} urgent>
      {entry ? (
        <a href={addressOf(entry)}>{[entry.title, fullLabelOf(kind, pathOf(field))].filter(Boolean).join(" › ")}</a>
      ) : (
        <strong>{place.filter(Boolean).join(" · ")}</strong>
      )}{" "}
      <Prose text={entry ? describeForForm(problem) : describeProblem(problem)} />
    </Note>
  );
}

interface CappedProps<Item> {
  readonly items: readonly Item[];
  readonly class?: string;
  readonly page?: number;
  children(item: Item): ComponentChildren;
}

/** A list that draws a page at a time, so that a house of thousands stays quick. */
export function Capped<Item>({ items, page = PAGE, children, ...rest }: CappedProps<Item>) {
  const [pages, setPages] = useState(1);
  const left = items.length - pages * page;
  return (
    <>
      <ul class={rest.class}>{items.slice(0, pages * page).map(children)}</ul>
      {left > 0 && (
        <button type="button" class="ws-link" onClick={() => setPages(pages * 2)}>
          Show more ({left.toLocaleString()} left)
        </button>
      )}
    </>
  );
}

export function SearchBox({ label, value, onInput }: { label: string; value: string; onInput(text: string): void }) {
  return (
    <label class="ws-search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

export type Option = readonly [value: string, label: string, group?: string];

/** What ties a control to its label, its help and its problems. */
export interface Ties {
  readonly id?: string;
  readonly "aria-label"?: string;
  readonly "aria-describedby"?: string;
  readonly "aria-invalid"?: boolean;
}

interface SelectProps extends Ties {
  readonly value: string;
  readonly options: readonly Option[];
  /** It is a menu of things to do, and so returns to its value after each. */
  readonly menu?: boolean;
  onChoose(value: string): void;
}

export function Select({ value, options, menu, onChoose, ...ties }: SelectProps) {
  const groups = [...new Set(options.flatMap(([, , group]) => group ?? []))];
  const optionsIn = (group: string | undefined) =>
    options
      .filter((it) => it[2] === group)
      .map(([it, label]) => (
        <option key={it} value={it}>
          {label}
        </option>
      ));
  return (
    <div class="picker">
      <select
        {...ties}
        value={value}
        onChange={({ currentTarget: select }) => {
          onChoose(select.value);
          if (menu) select.value = value;
        }}
      >
        {!options.some(([it]) => it === value) && <option value={value}>{value}</option>}
        {optionsIn(undefined)}
        {groups.map((group) => (
          <optgroup key={group} label={group}>
            {optionsIn(group)}
          </optgroup>
        ))}
      </select>
      <ChevronDown />
    </div>
  );
}

export function Switch({ on, onSet, ...ties }: Ties & { on: boolean; onSet(on: boolean): void }) {
  return <button {...ties} type="button" class="switch" role="switch" aria-checked={on} onClick={() => onSet(!on)} />;
}

interface SliderProps extends Ties {
  readonly value: number;
  readonly min: number;
  readonly max: number;
  readonly step: number;
  readonly text: string;
  onSet(value: number): void;
}

export function Slider({ text, onSet, value, ...rest }: SliderProps) {
  return (
    <div class="ws-slider">
      <input
        type="range"
        {...rest}
        value={value}
        aria-valuetext={text}
        onInput={(event) => onSet(event.currentTarget.valueAsNumber)}
      />
      <span aria-hidden="true">{text}</span>
    </div>
  );
}

interface NumberProps extends Ties {
  readonly value: string;
  readonly placeholder: string;
  onSet(value: number | string | undefined): void;
}

/** What is not a number is passed on as typed, so that the save says what is wrong with it. */
export function NumberInput({ value, onSet, ...rest }: NumberProps) {
  const [typed, setTyped] = useState(value);
  return (
    <input
      {...rest}
      class="ws-input"
      inputMode="decimal"
      value={String(readNumber(typed) ?? "") === value ? typed : value}
      onInput={({ currentTarget: { value: text } }) => {
        setTyped(text);
        onSet(readNumber(text));
      }}
    />
  );
}

/** A comma is a decimal mark, unless it could group thousands: "4,096" is left for the person to settle. */
export function readNumber(text: string): number | string | undefined {
  const plain = text.trim().replace(/(?<=^-?0?),|,(?!\d{3}$)/, ".");
  if (plain === "") return undefined;
  return /^-?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : text;
}
