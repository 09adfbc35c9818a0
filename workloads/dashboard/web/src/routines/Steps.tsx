import { Check, Circle, CircleAlert, Hourglass, LoaderCircle, type LucideIcon, Minus } from "lucide-preact";
import { sentence } from "../api/http";
import { type Step, StepState } from "../gen/nova/routine/v1/routine_pb";
import { instant } from "../today/when";
import { countdown, useNow } from "../views/time";

const MARKS: Partial<Record<StepState, readonly [LucideIcon, string]>> = {
  [StepState.RUNNING]: [LoaderCircle, "Under way"],
  [StepState.DONE]: [Check, "Done"],
  [StepState.FAILED]: [CircleAlert, "Failed"],
  [StepState.SKIPPED]: [Minus, "Left out"],
};

/** How far each step of a run has come. */
export function Steps({ steps }: { steps: readonly Step[] }) {
  return (
    <ol class="run-steps" aria-label="Steps">
      {steps.map(({ what, state, reason, until }, at) => {
        const waiting = state === StepState.RUNNING && until;
        const [Mark, meaning] = waiting ? [Hourglass, "Waiting"] : (MARKS[state] ?? [Circle, "To come"]);
        return (
          <li key={String(at)} data-state={waiting ? "WAITING" : StepState[state]}>
            <Mark role="img" aria-label={meaning} />
            <span>
              {what}
              {reason && <small>{sentence(reason)}</small>}
            </span>
            {waiting && <Remaining until={instant(until)} />}
          </li>
        );
      })}
    </ol>
  );
}

function Remaining({ until }: { until: number }) {
  return <span role="timer">{countdown(until - useNow(1_000))}</span>;
}
