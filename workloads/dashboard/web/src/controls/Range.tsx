import { Minus, Plus } from "lucide-preact";
import type { TargetedKeyboardEvent, TargetedPointerEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Capability } from "../gen/nova/house/v1/model_pb";
import { Widget } from "../gen/nova/panel/v1/panel_pb";
import { formatNumber } from "../house/words";
import { type ControlProps, toValue } from "./props";

/** Several quick steps go to the house as one change. */
const SETTLE_MS = 500;
/** A finger that has moved less than this sideways may be about to scroll. */
const SLOP_PX = 6;

const KEY_PRESSES = 20;
const KEY_STEPS = new Map([
  ["ArrowRight", 1],
  ["ArrowUp", 1],
  ["ArrowLeft", -1],
  ["ArrowDown", -1],
  ["PageUp", 10],
  ["PageDown", -10],
  ["End", Infinity],
  ["Home", -Infinity],
]);

function stepOf({ min, max, step }: Capability): number {
  return step || (max - min > 5 ? 1 : (max - min) / 100) || 1;
}

/** The nearest value that the capability takes. */
export function snap(capability: Capability, number: number): number {
  const step = stepOf(capability);
  const stepped = capability.min + Math.round((number - capability.min) / step) * step;
  const bounded = Math.min(capability.max, Math.max(capability.min, stepped));
  // A step such as a third of 100 reaches the top only roughly.
  return capability.max - bounded < step / 2 ? capability.max : Number(bounded.toFixed(6));
}

export function Range({ control, capability, value, name, disabled, onSet }: ControlProps) {
  const { min, max, unit } = capability;
  const [draft, setDraft] = useState<number>();
  const settling = useRef<ReturnType<typeof setTimeout>>(undefined);
  const drag = useRef<{ from: number; moved: boolean }>(undefined);
  const shown = draft ?? (value?.kind.case === "number" ? value.kind.value : undefined);
  const text = shown === undefined ? "–" : formatNumber(unit === "%" ? Math.round(shown) : shown, unit);

  function commit(number: number): void {
    clearTimeout(settling.current);
    void onSet(toValue({ case: "number", value: number }));
    setDraft(undefined);
  }

  function stepBy(steps: number): void {
    const next = snap(capability, (shown ?? min) + steps * stepOf(capability));
    setDraft(next);
    clearTimeout(settling.current);
    settling.current = setTimeout(commit, SETTLE_MS, next);
  }

  function under(event: TargetedPointerEvent<HTMLElement>): number {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    return snap(capability, min + ((event.clientX - left) / width) * (max - min));
  }

  const handlers = {
    onPointerDown(event: TargetedPointerEvent<HTMLElement>) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      drag.current = { from: event.clientX, moved: false };
    },
    onPointerMove(event: TargetedPointerEvent<HTMLElement>) {
      if (!drag.current) return;
      drag.current.moved ||= Math.abs(event.clientX - drag.current.from) > SLOP_PX;
      if (drag.current.moved) setDraft(under(event));
    },
    onPointerUp(event: TargetedPointerEvent<HTMLElement>) {
      if (drag.current) commit(under(event));
    },
    // This also follows a touch that turned into a scroll, which changes nothing.
    onLostPointerCapture() {
      drag.current = undefined;
      setDraft(undefined);
    },
    onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
      const steps = KEY_STEPS.get(event.key);
      if (steps === undefined) return;
      event.preventDefault();
      // A hundred presses of a remote's button is no way to dim a lamp.
      stepBy(
        stepper || Math.abs(steps) > 1 ? steps : steps * Math.ceil((max - min) / KEY_PRESSES / stepOf(capability)),
      );
    },
  };

  const stepper = control.widget === Widget.STEPPER;
  const fill = shown === undefined || max === min ? 0 : Math.min(1, Math.max(0, (shown - min) / (max - min)));
  return (
    <div class="range">
      {stepper && (
        <button type="button" class="round" aria-label={`${name} down`} disabled={disabled} onClick={() => stepBy(-1)}>
          <Minus />
        </button>
      )}
      <div
        class="slider"
        role="slider"
        tabIndex={disabled ? -1 : 0}
        aria-label={name}
        aria-valuemin={min}
        aria-valuemax={max}
        aria-valuenow={shown ?? min}
        aria-valuetext={text}
        aria-disabled={disabled}
        data-unit={unit}
        style={{ "--fill": fill }}
        {...(disabled ? {} : handlers)}
      >
        <span>{control.label}</span>
        <strong>{text}</strong>
      </div>
      {stepper && (
        <button type="button" class="round" aria-label={`${name} up`} disabled={disabled} onClick={() => stepBy(1)}>
          <Plus />
        </button>
      )}
    </div>
  );
}
