import { create, toJson } from "@bufbuild/protobuf";
import { decode, explain, newRequestId, request, sentence } from "../api/http";
import {
  type Action,
  type Assurance,
  Channel,
  ExecuteRequestSchema,
  ExecuteResponseSchema,
  type Outcome,
  Verdict,
} from "../gen/nova/house/v1/house_pb";
import { selectedZone } from "./zones";

/** What became of a touch. Only "verified" claims that the house did it. */
export interface Result {
  readonly phase: "pending" | "verified" | "moving" | "failed";
  readonly text: string;
}

export const PENDING: Result = { phase: "pending", text: "Sending…" };

const MAX_NAMED = 3;

/** Sends actions once, and never retries. */
export async function send(actions: Action[], assurance: Assurance): Promise<Outcome[]> {
  const message = create(ExecuteRequestSchema, {
    requestId: newRequestId(),
    actions,
    channel: Channel.PANEL,
    assurance,
    zone: selectedZone.value,
  });
  return decode(ExecuteResponseSchema, await request("execute", toJson(ExecuteRequestSchema, message))).outcomes;
}

export function unanswered(error: unknown): Result {
  return { phase: "failed", text: explain(error, "Nova didn't answer, so this may not have happened.") };
}

/** The worst outcome decides, and among several devices those that failed are named. */
export function judge(outcomes: readonly Outcome[]): Result {
  if (outcomes.length === 0) return { phase: "failed", text: "Nothing here takes that." };
  const good = [Verdict.VERIFIED, Verdict.ALREADY, Verdict.MOVING];
  const failed = outcomes.filter((outcome) => !good.includes(outcome.verdict));
  if (failed.length > 0) {
    const several = outcomes.length > 1;
    const all = [...new Set(failed.map((it) => (several ? `${it.deviceName || it.device}: ` : "") + trouble(it)))];
    const named = all.slice(0, MAX_NAMED);
    if (all.length > MAX_NAMED) named.push(`and ${all.length - MAX_NAMED} more`);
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
