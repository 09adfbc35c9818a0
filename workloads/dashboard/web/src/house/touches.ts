import { create } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { type Action, ActionSchema } from "../gen/nova/house/v1/house_pb";
import type { Device, Value } from "../gen/nova/house/v1/model_pb";
import { execute, isSensitive, PENDING, type Result } from "./execute";
import { describeAction } from "./words";

const SHOW_GOOD_MS = 2_500;
const SHOW_FAILED_MS = 12_000;
/** A question left on a wall must not be answered by the next person to pass. */
const QUESTION_MS = 20_000;

export interface Touch extends Result {
  readonly subject: string;
  readonly action: Action;
}

/** Touches that are under way or whose result is still shown, oldest first. */
const touches = signal<readonly Touch[]>([]);

export const question = signal<{ text: string; answer: (yes: boolean) => void } | undefined>(undefined);

/** The touch to report for a device or zone: a failure is not hidden by a later success. */
export function touchOn(subject: string): Touch | undefined {
  const own = touches.value.filter((touch) => touch.subject === subject);
  return own.findLast((touch) => touch.phase === "failed") ?? own.at(-1);
}

/** The value that a control shows until the gate has answered. */
export function pendingOn(subject: string, capability: string): Action | undefined {
  return touches.value.find(
    (touch) => touch.subject === subject && touch.action.capability === capability && touch.phase === "pending",
  )?.action;
}

export function zoneSubject(zone: string): string {
  return `zone:${zone}`;
}

/** Resolves to false unless the change was made. */
export function setCapability(device: Device, capability: string, value?: Value): Promise<boolean> {
  const action = create(ActionSchema, { target: { case: "device", value: device.id }, capability, value });
  return touch(device.id, action, describeAction(device.name, capability, value));
}

export function setLights(zone: string, on: boolean): Promise<boolean> {
  const action = create(ActionSchema, {
    target: { case: "scope", value: { zone, kind: "light" } },
    capability: "power",
    value: { kind: { case: "on", value: on } },
  });
  return touch(zoneSubject(zone), action, describeAction("these lights", "power", action.value));
}

async function touch(subject: string, action: Action, description: string): Promise<boolean> {
  if (isSensitive(action) && !(await ask(`${description}?`))) return false;
  const pending: Touch = { ...PENDING, subject, action };
  const superseded = (old: Touch) => old.subject === subject && old.action.capability === action.capability;
  touches.value = [...touches.value.filter((old) => !superseded(old)), pending];

  const done: Touch = { ...pending, ...(await execute(action)) };
  touches.value = touches.value.map((old) => (old === pending ? done : old));
  const forget = () => {
    touches.value = touches.value.filter((old) => old !== done);
  };
  setTimeout(forget, done.phase === "failed" ? SHOW_FAILED_MS : SHOW_GOOD_MS);
  return done.phase !== "failed";
}

function ask(text: string): Promise<boolean> {
  question.value?.answer(false);
  return new Promise((resolve) => {
    const lapse = setTimeout(() => answer(false), QUESTION_MS);
    function answer(yes: boolean): void {
      clearTimeout(lapse);
      question.value = undefined;
      resolve(yes);
    }
    question.value = { text, answer };
  });
}
