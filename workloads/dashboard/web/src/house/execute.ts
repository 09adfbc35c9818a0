import { create, equals, toJson } from "@bufbuild/protobuf";
import { decode, explain, newRequestId, request, sentence } from "../api/http";
import {
  type Action,
  Assurance,
  Channel,
  ExecuteRequestSchema,
  ExecuteResponseSchema,
  type Outcome,
  Verdict,
} from "../gen/nova/house/v1/house_pb";
import { type Device, Shape, ValueSchema } from "../gen/nova/house/v1/model_pb";
import { devices } from "./store";
import { devicesWithin, selectedZone } from "./zones";

/** What became of a touch. Only "verified" claims that the house did it. */
export interface Result {
  readonly phase: "pending" | "verified" | "moving" | "failed";
  readonly text: string;
}

export const PENDING: Result = { phase: "pending", text: "Sending…" };

const MAX_NAMED = 3;

/** Sends one action as a tap. It never throws and never retries. */
export async function execute(action: Action, turnId = ""): Promise<Result> {
  const message = create(ExecuteRequestSchema, {
    requestId: newRequestId(),
    actions: [action],
    channel: Channel.PANEL,
    assurance: Assurance.TAPPED,
    zone: selectedZone.value,
    turnId,
  });
  try {
    return judge(
      decode(ExecuteResponseSchema, await request("execute", toJson(ExecuteRequestSchema, message))).outcomes,
    );
  } catch (error) {
    return { phase: "failed", text: explain(error, "Nova didn't answer, so this may not have happened.") };
  }
}

/** The worst outcome decides, and among several devices those that failed are named. */
export function judge(outcomes: readonly Outcome[]): Result {
  if (outcomes.length === 0) return { phase: "failed", text: "Nothing here takes that." };
  const good = [Verdict.VERIFIED, Verdict.ALREADY, Verdict.MOVING];
  const failed = outcomes.filter((outcome) => !good.includes(outcome.verdict));
  if (failed.length > 0) {
    const named = failed
      .slice(0, MAX_NAMED)
      .map((outcome) => (outcomes.length > 1 ? `${outcome.deviceName}: ${trouble(outcome)}` : trouble(outcome)));
    if (failed.length > MAX_NAMED) named.push(`and ${failed.length - MAX_NAMED} more`);
    return { phase: "failed", text: sentence(named.join("; ")) };
  }
  if (outcomes.some((outcome) => outcome.verdict === Verdict.MOVING)) return { phase: "moving", text: "On its way" };
  const changed = outcomes.some((outcome) => outcome.verdict === Verdict.VERIFIED);
  return { phase: "verified", text: changed ? "Verified" : "Already so" };
}

function trouble({ verdict, reason }: Outcome): string {
  const words: Partial<Record<Verdict, string>> = {
    [Verdict.UNREACHABLE]: "unreachable",
    [Verdict.REFUSED]: "refused",
    [Verdict.NEEDS_APPROVAL]: "needs approval",
  };
  return (words[verdict] ?? "not confirmed") + (reason ? ` (${reason})` : "");
}

/** Whether to ask first. The gate takes any tap as approval, so this is what stops a stray one. */
export function isSensitive({ target, capability, value }: Action): boolean {
  const seen = new Set<string>();
  const reaches = (device: Device | undefined, anyCapability: boolean): boolean => {
    if (!device || seen.has(device.id)) return false;
    seen.add(device.id);
    const risky = device.capabilities.some(
      (it) =>
        it.sensitive &&
        (anyCapability || it.name === capability) &&
        !it.safeValues.some((safe) => value && equals(ValueSchema, safe, value)),
    );
    // A scene may do anything to its members.
    const scene = device.capabilities.some((it) => it.name === capability && it.shape === Shape.COMMAND);
    return risky || device.members.some((id) => reaches(devices.value.get(id), anyCapability || scene));
  };
  if (target.case !== "scope") return reaches(devices.value.get(target.value ?? ""), false);
  return devicesWithin(target.value.zone).some((device) => device.kind === target.value.kind && reaches(device, false));
}
