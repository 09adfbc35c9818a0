import { Resampler } from "./resampler";

const RATE = 16_000;
const FRAME_BYTES = 640;
export const FRAME_MS = 20;

export interface Frame {
  /** 20 ms of 16 kHz mono 16-bit little-endian audio. */
  readonly pcm: Uint8Array;
  /** The loudest sample, from 0 to 1. */
  readonly peak: number;
}

/** Cuts captured audio of any rate into a satellite's frames. */
export class Framer {
  private readonly resampler: Resampler;
  private frame = new DataView(new ArrayBuffer(FRAME_BYTES));
  private filled = 0;
  private peak = 0;

  constructor(
    rate: number,
    private readonly emit: (frame: Frame) => void,
  ) {
    this.resampler = new Resampler(rate, RATE);
  }

  push(samples: Float32Array): void {
    for (const sample of this.resampler.push(samples)) {
      const bounded = Math.max(-1, Math.min(1, sample));
      this.peak = Math.max(this.peak, Math.abs(bounded));
      this.frame.setInt16(this.filled, Math.round(bounded * 32_767), true);
      this.filled += 2;
      if (this.filled < FRAME_BYTES) continue;
      this.emit({ pcm: new Uint8Array(this.frame.buffer), peak: this.peak });
      this.frame = new DataView(new ArrayBuffer(FRAME_BYTES));
      this.filled = 0;
      this.peak = 0;
    }
  }
}
