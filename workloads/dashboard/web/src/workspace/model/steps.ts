import type { JsonObject } from "@bufbuild/protobuf";
import { listOf, objectOf, textOf, withValue } from "./spec";

/** The order of a routine's steps. A step may need only earlier ones, and these keep it so. */
type Steps = readonly JsonObject[];

export function needsOf(step: JsonObject | undefined): string[] {
  return listOf(step?.needs).map(textOf);
}

/** The positions of the steps that one needs. */
export function neededBy(steps: Steps, at: number): number[] {
  return steps.flatMap((step, other) => (needsOf(steps[at]).includes(textOf(step.id)) ? [other] : []));
}

function withNeeds(step: JsonObject, needs: string[]): JsonObject {
  return objectOf(withValue(step, ["needs"], needs.length > 0 ? needs : undefined));
}

/** Has a step need those at these positions, and gives an id to any that has none. */
export function needing(steps: Steps, at: number, needed: readonly number[]): JsonObject[] {
  const next = [...steps];
  const ids = needed.map((other) => {
    let id = textOf(next[other]?.id);
    for (let count = other + 1; !id; count++) {
      if (!next.some((it) => it.id === `step-${count}`)) id = `step-${count}`;
    }
    next[other] = { ...next[other], id };
    return id;
  });
  const { atStart: _, ...step } = next[at] ?? {};
  return next.with(at, withNeeds(step, ids));
}

export function without(steps: Steps, at: number): JsonObject[] {
  const gone = steps[at]?.id;
  return steps.toSpliced(at, 1).map((step) =>
    withNeeds(
      step,
      needsOf(step).filter((id) => id !== gone),
    ),
  );
}

/** The steps with one above the step before it, or undefined when it needs that step. */
export function raised(steps: Steps, at: number): JsonObject[] | undefined {
  const [above, step] = [steps[at - 1], steps[at]];
  if (!above || !step || needsOf(step).includes(textOf(above.id))) return undefined;
  return steps.toSpliced(at - 1, 2, step, above);
}
