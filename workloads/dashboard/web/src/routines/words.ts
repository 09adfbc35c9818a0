import { sentence } from "../api/http";
import { type Lamp, type Routine, type Run, RunState, StepState } from "../gen/nova/routine/v1/routine_pb";
import { formatNumber } from "../house/words";
import { dayAndTime, instant } from "../today/when";

const ENDINGS: Partial<Record<RunState, string>> = {
  [RunState.RUNNING]: "Running",
  [RunState.DONE]: "Done",
  [RunState.FAILED]: "Not every step worked",
  [RunState.CANCELLED]: "Stopped",
  [RunState.SKIPPED]: "Did not run",
};

export function underWay(run: Run | undefined): boolean {
  return run?.state === RunState.RUNNING;
}

/** Where a routine stands, in one short line. */
export function headline({ lastRun, paused, nextRunAt, triggers }: Routine, now: number): string {
  if (lastRun && underWay(lastRun)) {
    const left = lastRun.steps.filter((it) => it.state === StepState.PENDING || it.state === StepState.RUNNING).length;
    return `Running, ${left} ${left === 1 ? "step" : "steps"} to go`;
  }
  if (paused) return "Paused";
  if (nextRunAt) return `Next: ${dayAndTime(instant(nextRunAt), now)}`;
  return triggers.length > 0 ? "Ready" : "Runs when you ask";
}

export function outcome(run: Run, now: number): string {
  return `${ENDINGS[run.state]} · ${dayAndTime(instant(run.startedAt), now)}`;
}

/** "Stopped" says all that "someone stopped it" would. */
export function reasonOf({ state, reason }: Run): string {
  return state === RunState.FAILED || state === RunState.SKIPPED ? sentence(reason) : "";
}

export function conditionsOf({ conditions }: Routine): string {
  return conditions.length > 0 ? `Only ${conditions.join(" and ")}` : "";
}

/** A verdict, with its fields counted as the page counts them. */
export function problemOf({ problem }: Routine): string {
  const field = /\bspec\.(trigger|condition|step)s\[(\d+)\][.\w]*/g;
  return problem && sentence(problem.replaceAll(field, (_, noun, at) => `${noun} ${Number(at) + 1}`));
}

export function describeLamp({ yielded, brightness, colorTemperature }: Lamp): string {
  if (yielded) return "Left as it was set, until it is next off";
  const wanted = [
    brightness > 0 && `At most ${formatNumber(brightness, "%")}`,
    colorTemperature > 0 && formatNumber(colorTemperature, "K"),
  ];
  return wanted.filter(Boolean).join(" · ") || "Nothing to change just now";
}
