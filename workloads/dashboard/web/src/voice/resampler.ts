/** Zero crossings of the kernel on each side, and table entries between two of them. */
const CROSSINGS = 16;
const PHASES = 512;
/** Leaves the filter room to fall off below half the lower rate. */
const BANDWIDTH = 0.92;

/** One side of a sinc under a Blackman window. */
const KERNEL = Float32Array.from({ length: CROSSINGS * PHASES + 1 }, (_, index) => {
  const x = (Math.PI * index) / PHASES;
  const taper = 0.42 + 0.5 * Math.cos(x / CROSSINGS) + 0.08 * Math.cos((2 * x) / CROSSINGS);
  return index === 0 ? 1 : (Math.sin(x) / x) * taper;
});

/**
 * Converts a stream's sample rate, with no seam between its pieces. Browsers cannot be left to it:
 * they resample each piece of a reply apart, and not all will capture at a rate of the page's choosing.
 */
export class Resampler {
  private readonly cutoff: number;
  private readonly reach: number;
  private kept = new Float32Array(0);
  private dropped = 0;
  private produced = 0;

  constructor(
    private readonly from: number,
    private readonly to: number,
  ) {
    this.cutoff = BANDWIDTH * Math.min(1, to / from);
    this.reach = CROSSINGS / this.cutoff;
  }

  /** Holds back about a millisecond, until the samples after it have come. */
  push(samples: Float32Array): Float32Array<ArrayBuffer> {
    const input = new Float32Array(this.kept.length + samples.length);
    input.set(this.kept);
    input.set(samples, this.kept.length);
    const output: number[] = [];
    for (; this.centre() + this.reach < input.length; this.produced++) {
      const centre = this.centre();
      let sum = 0;
      for (let at = Math.ceil(centre - this.reach); at <= centre + this.reach; at++) {
        sum += (input[at] ?? 0) * (KERNEL[Math.round(Math.abs(at - centre) * this.cutoff * PHASES)] ?? 0);
      }
      output.push(sum * this.cutoff);
    }
    const spent = Math.max(0, Math.floor(this.centre() - this.reach));
    this.kept = input.subarray(spent);
    this.dropped += spent;
    return Float32Array.from(output);
  }

  private centre(): number {
    return (this.produced * this.from) / this.to - this.dropped;
  }
}
