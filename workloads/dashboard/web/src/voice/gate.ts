import { FRAME_MS } from "./framer";

// These follow nova-satellite's gate, so that Nova hears the same from both.
const PRE_ROLL_FRAMES = 400 / FRAME_MS;
const TAIL_FRAMES = 800 / FRAME_MS;
/** So many loud frames in a row are activity. Fewer are a click or a clock's tick. */
const ACTIVE_RUN = 3;

/** A loud frame is this far above the room's noise floor, and above QUIETEST_DB of full scale. */
const MARGIN_DB = 6;
const QUIETEST_DB = -60;
/** The floor is a low percentile of the last few seconds: speech dips to it, while a fan soon becomes it. */
const FLOOR_FRAMES = 5_000 / FRAME_MS;
const FLOOR_RANK = Math.floor(FLOOR_FRAMES / 8);

/** The poles that keep the level to a voice's band, about 200 Hz to 2 kHz. The audio is not filtered. */
const HIGH_PASS = 0.925;
const LOW_PASS = 0.46;

const decibels = (power: number) => 10 * Math.log10(power);

/** Passes the frames around activity. It takes the room for silent until it has learnt the floor. */
export class Gate<Frame extends { readonly pcm: Uint8Array }> {
  private readonly powers = new Float64Array(FLOOR_FRAMES);
  private next = 0;
  private input = 0;
  private high = 0;
  private band = 0;
  private loudRun = 0;
  private tailLeft = 0;
  private withheld: Frame[] = [];

  /** Returns the frames to send now, oldest first. */
  pass(frame: Frame): Frame[] {
    this.loudRun = this.loud(this.power(frame.pcm)) ? this.loudRun + 1 : 0;
    this.withheld.push(frame);
    if (this.loudRun >= ACTIVE_RUN) this.tailLeft = TAIL_FRAMES;
    else if (this.tailLeft > 0) this.tailLeft -= 1;
    else {
      this.withheld = this.withheld.slice(-(PRE_ROLL_FRAMES + ACTIVE_RUN - 1));
      return [];
    }
    return this.withheld.splice(0);
  }

  /** The mean square in the voice's band, where full scale is 1. */
  private power(pcm: Uint8Array): number {
    const bytes = new DataView(pcm.buffer, pcm.byteOffset, pcm.byteLength);
    let sum = 0;
    for (let at = 0; at < pcm.length; at += 2) {
      const input = bytes.getInt16(at, true) / 32_767;
      this.high = HIGH_PASS * (this.high + input - this.input);
      this.band = LOW_PASS * this.band + (1 - LOW_PASS) * this.high;
      this.input = input;
      sum += this.band * this.band;
    }
    return sum / (pcm.length / 2);
  }

  private loud(power: number): boolean {
    this.powers[this.next] = power;
    this.next = (this.next + 1) % FLOOR_FRAMES;
    const floor = this.powers.slice().sort()[FLOOR_RANK] ?? 0;
    return decibels(power) > Math.max(QUIETEST_DB, decibels(floor) + MARGIN_DB);
  }
}
