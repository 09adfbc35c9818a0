import { create } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Action, ActionSchema, Assurance, type Outcome, Verdict } from "../gen/nova/house/v1/house_pb";
import type { Value } from "../gen/nova/house/v1/model_pb";
import { ensure, withinReach } from "../identity/rights";
import { judge, PENDING, type Result, send, unanswered } from "./execute";
import { ask } from "./question";
import { describeAction } from "./words";

const SHOW_GOOD_MS = 2_500;
const SHOW_FAILED_MS = 12_000;

export interface Touch extends Result {
  readonly subject: string;
  /** The capability, where the subject is a device. */
  readonly part: string;
  readonly action: Action;
}

/** Touches that are under way or whose result is still shown, oldest first. */
const touches = signal<readonly Touch[]>([]);

/** The touch to report for some devices or a zone: a failure is not hidden by a later success. */
export function touchOn(...subjects: string[]): Touch | undefined {
  const own = touches.value.filter((touch) => subjects.includes(touch.subject));
  return own.findLast((touch) => touch.phase === "failed") ?? own.at(-1);
}

/** The action whose value a control shows until the gate has answered. */
export function pendingOn(subject: string, part = ""): Action | undefined {
  return touches.value.find((touch) => touch.subject === subject && touch.part === part && touch.phase === "pending")
    ?.action;
}

export function zoneSubject(zone: string): string {
  return `zone:${zone}`;
}

/** Resolves to false unless the change was made. */
export function setCapability(device: string, capability: string, value?: Value): Promise<boolean> {
  return touch(device, capability, onDevice(device, capability, value));
}

export function actOnZone(zone: string, action: Action | undefined): void {
  if (action) void touch(zoneSubject(zone), "", action);
}

function onDevice(device: string, capability: string, value: Value | undefined): Action {
  return create(ActionSchema, { target: { case: "device", value: device }, capability, value });
}

/** The gate alone knows what is sensitive. It does the rest at once, and the page asks about what it held back. */
async function touch(subject: string, part: string, action: Action): Promise<boolean> {
  let shown: Touch = { ...PENDING, subject, part, action };
  const begin = () => {
    touches.value = [...touches.value.filter((old) => old.subject !== subject || old.part !== part), shown];
  };
  const forget = () => {
    touches.value = touches.value.filter((old) => old !== shown);
  };
  let result: Result;
  begin();
  try {
    let outcomes = await send([action], Assurance.TOUCHED);
    const held = outcomes.filter((outcome) => outcome.verdict === Verdict.NEEDS_APPROVAL);
    const granted = held.every((outcome) => outcome.grant);
    if (held.length > 0 && (granted || withinReach(Right.SENSITIVE))) {
      forget();
      const others = outcomes.filter((outcome) => !held.includes(outcome));
      const approved = (await ask(`${describe(held)}?`)) && (granted || (await ensure(Right.SENSITIVE)));
      if (!approved && others.length === 0) return false;
      begin();
      // A group is sent again as itself, because its own limits bind its members.
      const again = part ? [action] : held.map((it) => onDevice(it.device, it.capability, it.wanted));
      if (approved) outcomes = [...(part ? [] : others), ...(await send(again, Assurance.TAPPED))];
    }
    result = judge(outcomes);
  } catch (error) {
    result = unanswered(error);
  }
  const pending = shown;
  shown = { ...pending, ...result };
  touches.value = touches.value.map((old) => (old === pending ? shown : old));
  setTimeout(forget, result.phase === "failed" ? SHOW_FAILED_MS : SHOW_GOOD_MS);
  return result.phase !== "failed";
}

function describe(outcomes: readonly Outcome[]): string {
  return outcomes.map((it) => describeAction(it.deviceName, it.capability, it.wanted)).join(", ");
}
