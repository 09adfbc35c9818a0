import { expect, test } from "vitest";
import { blend, MOODS, outline, STATES } from "./outline";

test("no look leaves its box, however loud the voice", () => {
  for (const look of [...STATES, ...MOODS]) {
    for (let seconds = 0; seconds < 5; seconds += 0.1) {
      const radii = outline({ look, seconds, level: 1 });
      expect(Math.max(...radii), look).toBeLessThanOrEqual(100);
      expect(Math.min(...radii), look).toBeGreaterThan(40);
    }
  }
});

test("a change of look starts from what was on show, and ends on the new outline", () => {
  const from = outline({ look: "idle", seconds: 0, level: 0 });
  const to = outline({ look: "error", seconds: 0, level: 0 });
  expect(blend(from, to, 0).map(Math.round)).toEqual(from);
  expect([blend(from, to, 1), blend(from, to, 9), blend([], to, 0)]).toEqual([to, to, to]);
});
