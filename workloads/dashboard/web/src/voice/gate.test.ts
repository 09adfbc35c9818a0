import { expect, test } from "vitest";
import { tone } from "../testing/sound";
import { Gate } from "./gate";

/** The places of the frames that pass, among stretches of so many frames of one sound. */
function passed(...stretches: [number, Uint8Array][]): number[] {
  const gate = new Gate<{ pcm: Uint8Array; place: number }>();
  return stretches
    .flatMap(([frames, pcm]) => Array.from({ length: frames }, () => pcm))
    .flatMap((pcm, place) => gate.pass({ pcm, place }))
    .map((frame) => frame.place);
}

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, at) => from + at);
const QUIET = tone(0.0005);

test("speech passes with 400 ms before it and 800 ms after it", () => {
  const places = passed([300, QUIET], [25, tone(0.01)], [300, QUIET]);
  expect(places).toEqual(range(280, 365));
});

test("a click does not pass", () => {
  expect(passed([300, QUIET], [1, tone(0.5)], [100, QUIET])).toEqual([]);
});

test("a fan stops passing once it has become the floor, and speech over it passes", () => {
  const fan = tone(0.02);
  const late = passed([500, fan], [25, tone(0.2)]).filter((place) => place >= 300);
  expect(late).toEqual(range(480, 525));
});

test("mains hum counts for less than a voice of the same strength", () => {
  expect(passed([100, tone(0.003, 50)])).toEqual([]);
  expect(passed([100, tone(0.003)])).toEqual(range(0, 100));
});
