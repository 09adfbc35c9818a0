import { computed, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { streamListeners } from "../api/events";
import { decode, explain, request } from "../api/http";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Approval, ApproveResponseSchema, WatchResponseSchema } from "../gen/nova/approval/v1/approval_pb";
import { judge, PENDING, type Result, unanswered } from "../house/execute";
import { outage } from "../house/store";
import { ensure } from "../identity/rights";

const SHOW_RESULT_MS = 4_000;
const SETTLE_MS = 700;

const reported = signal<readonly Approval[]>([]);

/** For an owner, the ids of the changes to the settings that agents have asked for. */
export const proposals = signal<readonly string[]>([]);

streamListeners.set("approvals", (json) => {
  const update = decode(WatchResponseSchema, json);
  reported.value = update.approvals;
  proposals.value = update.proposals;
});

/** A finger that was on its way to something else must not land on Approve. */
export function useSettled(): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return settled;
}

/** What words have asked for, anywhere in the house, that awaits an adult's tap. Oldest first. */
export const waiting = computed(() => (outage.value ? [] : reported.value));

/** The one that was answered here, while its result is on show. */
export const answered = signal<{ readonly approval: Approval; readonly result: Result } | undefined>(undefined);

export function forgetApprovals(): void {
  reported.value = [];
  proposals.value = [];
  answered.value = undefined;
}

function show(approval: Approval, result: Result): void {
  const shown = { approval, result };
  answered.value = shown;
  setTimeout(() => {
    if (answered.value === shown) answered.value = undefined;
  }, SHOW_RESULT_MS);
}

export async function approve(approval: Approval): Promise<void> {
  if (!(await ensure(Right.SENSITIVE)) || answered.value) return;
  answered.value = { approval, result: PENDING };
  const result = await request("approvals/approve", { id: approval.id }).then(
    (json) => judge(decode(ApproveResponseSchema, json).outcomes),
    unanswered,
  );
  show(approval, result);
}

export async function decline(approval: Approval): Promise<void> {
  await request("approvals/decline", { id: approval.id }).catch((error: unknown) =>
    show(approval, { phase: "failed", text: explain(error) }),
  );
}
