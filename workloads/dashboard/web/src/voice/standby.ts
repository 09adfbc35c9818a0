import { signal } from "@preact/signals";
import { Gate } from "./gate";
import { MicrophoneRefused } from "./microphone";
import type { Listener, Recorded } from "./recorder";

const RETRY_MS = 3_000;

const LOST = "The microphone went away. Check that it is plugged in.";

export interface StandbyParts {
  listen(listener: Listener): Promise<() => void>;
  send(frame: Recorded): void;
}

/** Keeps the microphone open, and passes on the sound around activity for Nova to find its wake word in. */
export class Standby {
  readonly phase = signal<"off" | "opening" | "open" | "failed">("off");
  /** Why the microphone is not open, with the remedy. It stays through a retry, so that it does not blink. */
  readonly problem = signal("");
  private leave: (() => void) | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private attempts = 0;

  constructor(private readonly parts: StandbyParts) {}

  async start(): Promise<void> {
    const attempt = this.enter("opening", this.problem.value);
    const current = () => attempt === this.attempts;
    const gate = new Gate<Recorded>();
    try {
      const leave = await this.parts.listen({
        onFrame: (frame) => {
          for (const passed of current() ? gate.pass(frame) : []) this.parts.send(passed);
        },
        onLost: () => current() && this.fail(LOST, true),
      });
      if (!current()) return leave();
      this.leave = leave;
      this.problem.value = "";
      this.phase.value = "open";
    } catch (error) {
      // To ask again unbidden after a refusal would be one prompt after another.
      const passing = !(error instanceof MicrophoneRefused);
      if (current()) this.fail(error instanceof Error ? error.message : String(error), passing);
    }
  }

  stop(): void {
    this.enter("off", "");
  }

  /** Something has changed that may let a failed microphone open. */
  retry(): void {
    if (this.phase.value === "failed") void this.start();
  }

  private fail(problem: string, passing: boolean): void {
    this.enter("failed", problem);
    if (passing) this.timer = setTimeout(() => this.retry(), RETRY_MS);
  }

  private enter(phase: Standby["phase"]["value"], problem: string): number {
    clearTimeout(this.timer);
    this.leave?.();
    this.leave = undefined;
    this.problem.value = problem;
    this.phase.value = phase;
    return ++this.attempts;
  }
}
