import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Device } from "../../../gen/nova/house/v1/model_pb";
import { byName, label } from "../../../house/words";
import { titleOf, zoneTree } from "../../model/entries";
import { listOf, textOf } from "../../model/spec";
import { devices } from "../../model/store";
import { type Option, Select } from "../../parts";
import { objectOptions } from "../simple";
import type { Slot } from "./Items";

export const WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

const UNITS: Option[] = [
  ["s", "seconds"],
  ["m", "minutes"],
  ["h", "hours"],
];

interface SlotProps {
  readonly label: string;
  readonly slot: Slot;
}

/** One labelled control of a trigger, a condition or a step. */
export function Part(props: { label: string; wide?: boolean; children(id: string): ComponentChildren }) {
  const id = useId();
  return (
    <div class="ws-part" data-wide={props.wide}>
      <label for={id}>{props.label}</label>
      {props.children(id)}
    </div>
  );
}

interface PickProps {
  readonly label: string;
  readonly value: string;
  readonly options: readonly Option[];
  onChoose(value: string): void;
}

export function Pick({ label, ...select }: PickProps) {
  return <Part label={label}>{(id) => <Select id={id} {...select} />}</Part>;
}

/** A choice among words, which is unset by choosing the empty one. */
export function Word({ label, slot, options }: SlotProps & { options: readonly Option[] }) {
  return <Pick {...{ label, options }} value={textOf(slot.value)} onChoose={(it) => slot.set(it || undefined)} />;
}

export function Where({ slot }: { slot: Slot }) {
  const own = textOf(slot.entry.spec.zone);
  const usual = own ? `The routine's zone (${titleOf("Zone", own)})` : "The whole house";
  return <Word label="Where" slot={slot} options={[["", usual], ...objectOptions("Zone", slot.entry)]} />;
}

export function Text({ label, slot, example }: SlotProps & { example: string }) {
  return (
    <Part label={label} wide>
      {(id) => (
        <input
          id={id}
          class="ws-input"
          autocomplete="off"
          placeholder={example && `Such as “${example}”`}
          value={textOf(slot.value)}
          onInput={(event) => slot.set(event.currentTarget.value)}
        />
      )}
    </Part>
  );
}

export function Clock({ label, slot }: SlotProps) {
  return (
    <Part label={label}>
      {(id) => (
        <input
          id={id}
          class="ws-input"
          type="time"
          value={textOf(slot.value).padStart(5, "0")}
          // A time is empty while one of its parts is being typed.
          onInput={({ currentTarget: { value } }) => value && slot.set(value)}
        />
      )}
    </Part>
  );
}

/** "1h30m" is 90 minutes. What is no length is left as typed, so that the save says what is wrong. */
function readLength(text: string): [amount: string, unit: string] {
  const [, hours, minutes, seconds] = /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/.exec(text) ?? [];
  if ([hours, minutes, seconds].filter(Boolean).length < 2) return [text.slice(0, -1), text.slice(-1)];
  const inMinutes = Number(hours ?? 0) * 60 + Number(minutes ?? 0);
  return seconds ? [String(inMinutes * 60 + Number(seconds)), "s"] : [String(inMinutes), "m"];
}

/** With `usual`, which says what holds then, it may be left empty. */
export function Length({ label, slot, usual }: SlotProps & { usual?: string }) {
  const [lastUnit, setLastUnit] = useState("m");
  const [amount, written] = readLength(textOf(slot.value));
  const unit = written || lastUnit;
  const set = (typed: string, chosen: string) => {
    setLastUnit(chosen);
    slot.set(typed === "" && usual ? undefined : typed + chosen);
  };
  return (
    <Part label={label}>
      {(id) => (
        <div class="ws-length">
          <input
            id={id}
            class="ws-input"
            inputMode="numeric"
            autocomplete="off"
            placeholder={usual}
            value={amount}
            onInput={(event) => set(event.currentTarget.value.trim(), unit)}
          />
          <Select aria-label={`${label}: unit`} value={unit} options={UNITS} onChoose={(it) => set(amount, it)} />
        </div>
      )}
    </Part>
  );
}

/** A trigger's days, which are all seven when unset, or a condition's, which are always spelt out. */
export function Days({ slot, speltOut }: { slot: Slot; speltOut?: boolean }) {
  const written = listOf(slot.value).map(textOf);
  const days = written.length > 0 ? written : WEEK;
  const toggle = (day: string) => {
    const next = WEEK.filter((it) => days.includes(it) !== (it === day));
    if (next.length > 0) slot.set(next.length === WEEK.length && !speltOut ? undefined : next);
  };
  return (
    <fieldset class="ws-days" aria-label="Days">
      {WEEK.map((day) => (
        <button
          key={day}
          type="button"
          aria-label={label(day)}
          aria-pressed={days.includes(day)}
          onClick={() => toggle(day)}
        >
          {label(day).slice(0, 3)}
        </button>
      ))}
    </fieldset>
  );
}

/** The devices that fit, under their zones. Those that no panel shows come last. */
export function deviceOptions(fits: (device: Device) => boolean): Option[] {
  const order = new Map(zoneTree().map(({ entry }, at) => [entry.name, at]));
  const rank = (it: Device) => (it.shown ? (order.get(it.zone) ?? order.size) : order.size + 1);
  const group = (it: Device) => (!it.shown ? "Not on panels" : it.zone ? titleOf("Zone", it.zone) : "In no zone");
  return [...devices.value.values()]
    .filter(fits)
    .sort((a, b) => rank(a) - rank(b) || byName(a, b))
    .map((it) => [it.id, it.name, group(it)]);
}
