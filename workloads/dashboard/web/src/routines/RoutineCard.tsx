import type { JsonObject } from "@bufbuild/protobuf";
import { ChevronRight, CircleAlert, Pause, Play, Square, Workflow } from "lucide-preact";
import { useState } from "preact/hooks";
import { newRequestId, request } from "../api/http";
import { type Routine, RunState } from "../gen/nova/routine/v1/routine_pb";
import { readOnly, useAttempt } from "../today/change";
import { useNow } from "../views/time";
import { RoutineSheet } from "./RoutineSheet";
import { Steps } from "./Steps";
import { conditionsOf, headline, outcome, problemOf, reasonOf, underWay } from "./words";

export function RoutineCard({ routine, onChange }: { routine: Routine; onChange(): void }) {
  const { name, displayName, triggers, lastRun, paused } = routine;
  const [opened, setOpened] = useState(false);
  const { attempt, busy, problem: refusal } = useAttempt();
  const now = useNow(60_000);
  const run = underWay(lastRun) ? lastRun : undefined;
  const trouble = problemOf(routine);
  const Mark = paused && !run ? Pause : Workflow;

  // A button that is disabled meanwhile would lose a remote's focus.
  async function post(route: string, body: JsonObject): Promise<void> {
    if (busy) return;
    await attempt(async () => void (await request(`routines/${route}`, body)));
    onChange();
  }

  return (
    <article class="card routine" aria-label={displayName} data-on={!!run}>
      <header>
        <button type="button" class="heading" aria-haspopup="dialog" onClick={() => setOpened(true)}>
          <span class="badge">
            <Mark />
          </span>
          <span class="titles">
            <span class="name">
              {displayName}
              <ChevronRight />
            </span>
            <span class="report">
              <span>{headline(routine, now)}</span>
            </span>
          </span>
        </button>
        {(run || !paused) && (
          <button
            type="button"
            class="button"
            aria-label={`${run ? "Stop" : "Run"} ${displayName}`}
            disabled={readOnly()}
            data-pending={busy}
            onClick={() => (run ? post("cancel", { id: run.id }) : post("run", { requestId: newRequestId(), name }))}
          >
            {run ? <Square /> : <Play />} {run ? "Stop" : "Run"}
          </button>
        )}
      </header>

      {run ? (
        <Steps steps={run.steps} />
      ) : (
        <ul class="small">
          {[...new Set([...triggers, conditionsOf(routine)])].filter(Boolean).map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
      <p class="last-run" role="status" data-failed={lastRun?.state === RunState.FAILED}>
        {lastRun && !run && (
          <>
            <strong>{outcome(lastRun, now)}</strong> {reasonOf(lastRun)}
          </>
        )}
      </p>
      {trouble && (
        <p class="notice" data-urgent="true">
          <CircleAlert /> {trouble}
        </p>
      )}
      {refusal && (
        <p class="notice" role="alert">
          {refusal}
        </p>
      )}
      {opened && <RoutineSheet routine={routine} onClose={() => setOpened(false)} />}
    </article>
  );
}
