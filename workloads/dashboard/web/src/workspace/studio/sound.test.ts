import { expect, test } from "vitest";
import { cutAtPauses, RATE } from "./sound";

/** Stretches of sound and of quiet by turns, in seconds. */
function recording(...stretches: number[]): Float32Array {
  const sound = new Float32Array(RATE * stretches.reduce((sum, it) => sum + it));
  let at = 0;
  for (const [turn, seconds] of stretches.entries()) {
    sound.fill(turn % 2 ? 0.001 : 0.5, at);
    at += seconds * RATE;
  }
  return sound;
}

const lengths = (sound: Float32Array) => cutAtPauses(sound).map((it) => Math.round((10 * it.length) / RATE) / 10);

test("a sentence loses only the quiet around it", () => {
  expect(lengths(recording(0, 3, 2, 0.5, 2, 8))).toEqual([4.9]);
});

test("a long reading is cut in its pauses, and its long gaps go", () => {
  expect(lengths(recording(6, 1, 7, 12, 5))).toEqual([6.2, 7.3, 5.2]);
});

test("sound without a pause is all kept, in clips of 3 to 10 seconds", () => {
  const sound = recording(21);
  expect(cutAtPauses(sound).reduce((sum, it) => sum + it.length, 0)).toBe(sound.length);
  expect(lengths(sound).filter((it) => it < 3 || it > 10)).toEqual([]);
});

test("silence and a lone word each stay one clip, for Nova to warn of", () => {
  expect(lengths(new Float32Array(40 * RATE))).toEqual([10]);
  expect(lengths(recording(0, 1, 0.3, 2))).toEqual([1]);
});
