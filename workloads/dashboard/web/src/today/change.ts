import { useState } from "preact/hooks";
import { explain, newRequestId, request } from "../api/http";
import { Right } from "../gen/nova/access/v1/access_pb";
import { outage } from "../house/store";
import { may } from "../identity/rights";

/** Named here, since the generated types are not part of the first load. */
type Operation = "COMPLETE" | "SNOOZE" | "DELETE" | "REOPEN";

/** Reminders live in Nova, so they can be changed while Home Assistant is away. */
export function readOnly(): boolean {
  return outage.value !== "" || !may(Right.CONTROL);
}

/** Sends one thing at a time, and holds why the last was not done. */
export function useAttempt() {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  async function attempt(action: () => Promise<void>): Promise<void> {
    setBusy(true);
    setProblem("");
    await action().catch((error: unknown) => setProblem(explain(error)));
    setBusy(false);
  }
  return { attempt, busy, problem, disabled: busy || readOnly() };
}

/** With onlyIfDue, a tap on a screen that is a moment behind cannot also complete the next time. */
export function useReminderChange(id: string, onlyIfDue: boolean, onChanged: () => void) {
  const { attempt, ...state } = useAttempt();
  const change = (operation: Operation, minutes?: number) =>
    attempt(async () => {
      await request("reminders/change", {
        requestId: newRequestId(),
        operation: `OPERATION_${operation}`,
        selector: { id, due: onlyIfDue && operation !== "DELETE" },
        ...(minutes && { snooze: `${minutes * 60}s` }),
      });
      onChanged();
    });
  return { change, ...state };
}
