import { ChevronDown, Pencil } from "lucide-preact";
import { usePolled } from "../api/polled";
import { Right } from "../gen/nova/access/v1/access_pb";
import { ListRunsResponseSchema, type Routine, RunState } from "../gen/nova/routine/v1/routine_pb";
import { withinReach } from "../identity/rights";
import { Sheet } from "../views/parts";
import { href } from "../views/route";
import { useNow } from "../views/time";
import { Steps } from "./Steps";
import { headline, outcome, reasonOf } from "./words";

const POLL_MS = 2_000;

/** What a routine does, and how its last runs went. */
export function RoutineSheet({ routine, onClose }: { routine: Routine; onClose(): void }) {
  const route = `routines/runs?routine=${encodeURIComponent(routine.name)}`;
  const { value, problem } = usePolled(ListRunsResponseSchema, route, POLL_MS);
  const now = useNow(60_000);
  return (
    <Sheet
      title={routine.displayName}
      subtitle={<span class="report">{headline(routine, now)}</span>}
      onClose={onClose}
    >
      <section class="routine-part">
        <h3>What it does</h3>
        <ol class="routine-plan">
          {routine.steps.map((what, at) => (
            <li key={String(at)}>{what}</li>
          ))}
        </ol>
      </section>
      <section class="routine-part">
        <h3>Last runs</h3>
        {problem && <p role="alert">{problem}</p>}
        {value?.runs.length === 0 && <p class="small">It has not run yet.</p>}
        {value?.runs.map((run) => (
          <details key={run.id}>
            <summary data-failed={run.state === RunState.FAILED}>
              <span>
                <strong>{outcome(run, now)}</strong>
                <small>{run.cause}</small>
              </span>
              <ChevronDown />
            </summary>
            {run.steps.length > 0 ? <Steps steps={run.steps} /> : <p class="small">{reasonOf(run)}</p>}
          </details>
        ))}
      </section>
      {withinReach(Right.CONFIGURE) && (
        <a class="button" href={href("workspace", "routines", routine.name)}>
          <Pencil /> Edit this routine
        </a>
      )}
    </Sheet>
  );
}
