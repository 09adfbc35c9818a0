import { expect, test } from "vitest";
import { Framer } from "./framer";

/** Captures a second of a tone in pieces, as a worklet does. */
function capture(rate: number, hertz: number, amplitude = 0.5): number[] {
  const tone = Float32Array.from({ length: rate }, (_, at) => amplitude * Math.sin((2 * Math.PI * hertz * at) / rate));
  const samples: number[] = [];
  const framer = new Framer(rate, ({ pcm }) => {
    expect(pcm).toHaveLength(640);
    samples.push(...Array.from(new Int16Array(pcm.buffer), (sample) => sample / 32_767));
  });
  for (let at = 0; at < tone.length; at += 128) framer.push(tone.subarray(at, at + 128));
  return samples;
}

const worst = (errors: number[]) => Math.max(...errors.slice(100).map(Math.abs));

test.each([8_000, 16_000, 44_100, 48_000, 96_000])("a tone captured at %i Hz keeps its pitch and level", (rate) => {
  const samples = capture(rate, 1_000);
  expect(samples).toHaveLength(49 * 320);
  expect(worst(samples.map((sample, at) => sample - 0.5 * Math.sin((2 * Math.PI * at) / 16)))).toBeLessThan(0.002);
});

test("what is too high for 16 kHz is removed, and not folded into speech", () => {
  expect(worst(capture(48_000, 10_000))).toBeLessThan(0.002);
});

test("a shout clips, and does not wrap around", () => {
  const samples = capture(48_000, 100, 3);
  expect(worst(samples.slice(1).map((sample, at) => sample - (samples[at] ?? 0)))).toBeLessThan(0.2);
});
