import type { JsonObject } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { neededBy, needing, raised, without } from "./steps";

test("a step that is needed gets an id that no other has, and keeps one that it has", () => {
  const steps = needing([{ wait: "1s" }, { id: "step-1", wait: "2s" }, { wait: "3s", atStart: true }], 2, [0, 1]);
  expect(steps).toEqual([
    { id: "step-2", wait: "1s" },
    { id: "step-1", wait: "2s" },
    { wait: "3s", needs: ["step-2", "step-1"] },
  ]);
  expect(neededBy(steps, 2)).toEqual([0, 1]);
});

test("a step that is removed is no longer needed", () => {
  const steps: JsonObject[] = [{ id: "a" }, { id: "b", needs: ["a"] }, { needs: ["a", "b"] }];
  expect(without(steps, 0)).toEqual([{ id: "b" }, { needs: ["b"] }]);
});

test("a step never moves above one that it needs", () => {
  const [a, b, c] = [{ id: "a" }, { id: "b" }, { needs: ["a"] }];
  expect(raised([a, b, c], 2)).toEqual([a, c, b]);
  expect(raised([a, c, b], 1)).toBeUndefined();
  expect(raised([a, b], 0)).toBeUndefined();
});
