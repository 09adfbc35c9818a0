import { signal } from "@preact/signals";
import { FRAME_MS, type Frame } from "./framer";
import type { Capture } from "./microphone";

/** A frame this near to its turn is on time: a browser hands sound over in uneven bursts. */
const JITTER_MS = 60;

/** A frame as a satellite sends it. */
export interface Recorded {
  readonly sequence: bigint;
  readonly capturedMicros: bigint;
  readonly pcm: Uint8Array;
  readonly playing: boolean;
}

export interface Listener {
  onFrame(frame: Recorded): void;
  /** The microphone has closed by itself. */
  onLost(): void;
}

export interface RecorderParts {
  openMicrophone(capture: Capture): Promise<() => void>;
  playing(): boolean;
}

/** Shares one microphone, and one run of sequence numbers. It is open exactly while someone listens. */
export class Recorder {
  /** How loud it has just been, from 0 to 1. */
  readonly level = signal(0);
  /** The browser has given this page the microphone, and it has not been closed or lost since. */
  readonly open = signal(false);
  private readonly listeners = new Set<Listener>();
  private microphone: Promise<() => void> | undefined;
  private sequence = 0n;
  private capturedMs = Number.NEGATIVE_INFINITY;

  constructor(private readonly parts: RecorderParts) {}

  /** Resolves to the function that stops listening. An error's message gives cause and remedy. */
  async listen(listener: Listener): Promise<() => void> {
    this.listeners.add(listener);
    this.microphone ??= this.parts.openMicrophone({
      onFrame: (frame, capturedMs) => this.record(frame, capturedMs),
      onLost: () => this.lose(),
    });
    const leave = () => {
      if (this.listeners.delete(listener) && this.listeners.size === 0) this.close();
    };
    const asked = this.microphone;
    try {
      await asked;
      if (asked === this.microphone) this.open.value = true;
    } catch (error) {
      leave();
      throw error;
    }
    return leave;
  }

  private record({ pcm, peak }: Frame, capturedMs: number): void {
    const due = this.capturedMs + FRAME_MS;
    this.capturedMs = Math.abs(capturedMs - due) < JITTER_MS ? due : capturedMs;
    this.sequence += 1n;
    this.level.value = Math.max(Math.sqrt(peak), this.level.value * 0.85);
    const capturedMicros = BigInt(Math.round(this.capturedMs * 1000));
    const frame = { sequence: this.sequence, capturedMicros, pcm, playing: this.parts.playing() };
    for (const listener of this.listeners) listener.onFrame(frame);
  }

  private lose(): void {
    const listeners = [...this.listeners];
    this.listeners.clear();
    this.close();
    for (const listener of listeners) listener.onLost();
  }

  private close(): void {
    this.microphone?.then(
      (close) => close(),
      () => undefined, // Its listeners have been told.
    );
    this.microphone = undefined;
    this.open.value = false;
    this.level.value = 0;
  }
}
