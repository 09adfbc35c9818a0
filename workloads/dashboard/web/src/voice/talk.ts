import { signal } from "@preact/signals";
import { amend, begin, conclude, fail } from "../chat/exchanges";
import { type ConnectResponse, PresenceState, TalkState } from "../gen/nova/satellite/v1/satellite_pb";
import { Ending } from "../gen/nova/turn/v1/turn_pb";
import type { Outgoing } from "./bridge";
import type { Listener, Recorded } from "./recorder";

/** A press that lasts this long is a hold. */
const HOLD_MS = 400;
/** People let go on their last syllable. */
const TAIL_MS = 200;
/** Past Nova's 30 s for an utterance. The microphone closes even if Nova never says so. */
const MAX_OPEN_MS = 32_000;
const MAX_ANSWER_MS = 60_000;

export interface TalkParts {
  send(message: Outgoing): void;
  listen(listener: Listener): Promise<() => void>;
}

/** One press of the talk button, from opening the microphone to the end of its turn. */
export class Talk {
  /** It holds the microphone open exactly while this is "listening". */
  readonly phase = signal<"idle" | "opening" | "listening" | "answering">("idle");
  private closeMicrophone: (() => void) | undefined;
  private timers: ReturnType<typeof setTimeout>[] = [];
  private exchange: number | undefined;
  private finger: "up" | "down" | "held" = "up";
  private presses = 0;
  private novaListens = false;

  constructor(private readonly parts: TalkParts) {}

  /** What Nova hears and answers next belongs to a press. */
  get expectsTurn(): boolean {
    return this.exchange !== undefined;
  }

  async press(): Promise<void> {
    const press = ++this.presses;
    this.finger = "down";
    this.novaListens = false;
    this.enter("opening");
    try {
      const close = await this.parts.listen({
        onFrame: (frame) => press === this.presses && this.forward(frame),
        onLost: () => this.abandon("The microphone went away. Check that it is plugged in, and try again."),
      });
      if (press !== this.presses) return close();
      this.enter("listening");
      this.closeMicrophone = close;
    } catch (error) {
      if (press !== this.presses) return;
      this.enter("idle");
      return fail(begin(""), error instanceof Error ? error.message : String(error));
    }
    this.exchange = begin("");
    this.tell(TalkState.PRESSED);
    this.after(MAX_OPEN_MS, () => this.finish());
    this.after(HOLD_MS, () => {
      if (this.finger !== "down") return;
      this.finger = "held";
      this.tell(TalkState.HELD);
    });
  }

  /** The finger left the button. After a tap, Nova goes on listening until the sentence ends. */
  lift(): void {
    if (this.finger === "held" && this.phase.value === "listening") this.after(TAIL_MS, () => this.finish());
    this.finger = "up";
  }

  /** The speaker has said all. */
  finish(): void {
    this.awaitAnswer();
    this.tell(TalkState.RELEASED);
  }

  /** The turn may still arrive, and then says what had been done by then. */
  cancel(): void {
    this.presses++;
    this.parts.send({ case: "cancel", value: {} });
    if (this.exchange !== undefined) amend(this.exchange, () => ({ reply: "Cancelled." }));
    this.enter("idle");
  }

  /** Gives up the current press, if there is one, and says why. */
  abandon(problem: string): void {
    if (this.phase.value !== "idle") {
      const exchange = this.phase.value === "opening" ? begin("") : this.exchange;
      this.cancel();
      if (exchange !== undefined) fail(exchange, problem);
    }
    this.exchange = undefined;
  }

  receive(message: ConnectResponse["kind"]): void {
    if (message.case === "presence") {
      const listens = message.value.state === PresenceState.LISTENING;
      if (this.novaListens && !listens && this.phase.value === "listening") this.awaitAnswer();
      this.novaListens = listens;
    } else if (message.case === "heard" && this.exchange !== undefined) {
      amend(this.exchange, () => ({ heard: message.value.text }));
    } else if (message.case === "turn") {
      // The end of a press that was cancelled must not end the one after it.
      if (message.value.trace?.ending === Ending.CANCELLED && this.phase.value === "listening") return;
      conclude(this.exchange ?? begin(""), message.value);
      this.exchange = undefined;
      if (this.phase.value !== "opening") this.enter("idle");
    }
  }

  private forward(frame: Recorded): void {
    if (this.phase.value === "listening") this.parts.send({ case: "frame", value: frame });
  }

  private awaitAnswer(): void {
    this.enter("answering");
    this.after(MAX_ANSWER_MS, () => this.abandon("No answer came. Try again, or run `nova status`."));
  }

  private enter(phase: Talk["phase"]["value"]): void {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
    this.closeMicrophone?.();
    this.closeMicrophone = undefined;
    this.phase.value = phase;
  }

  private after(milliseconds: number, act: () => void): void {
    this.timers.push(setTimeout(act, milliseconds));
  }

  private tell(state: TalkState): void {
    this.parts.send({ case: "talk", value: { state } });
  }
}
