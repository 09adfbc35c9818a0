import { signal } from "@preact/signals";
import { amend, begin, conclude, fail, withdraw } from "../chat/exchanges";
import { type ConnectResponse, PresenceState } from "../gen/nova/satellite/v1/satellite_pb";
import { Ending, type Turn } from "../gen/nova/turn/v1/turn_pb";

/** Shows the turns that Nova starts by itself, on a wake word or a follow-up. */
export class Summons {
  readonly phase = signal<"idle" | "listening" | "thinking">("idle");
  /** The words so far, which come just before Nova says that it listens. */
  private words = "";
  /** The exchange of a sentence that is not over, and that another room may yet take. */
  private hearing: number | undefined;
  /** The exchanges of finished sentences whose turns have not ended, oldest first. */
  private awaited: number[] = [];

  receive(message: ConnectResponse["kind"]): void {
    if (message.case === "presence") this.follow(message.value.state);
    else if (message.case === "heard") this.hear(message.value.text, message.value.final);
    else if (message.case === "turn") this.end(message.value);
  }

  /** A turn may still arrive, and then says what had been done by then. */
  cancel(): void {
    for (const exchange of this.awaited) amend(exchange, () => ({ reply: "Cancelled." }));
    this.follow(PresenceState.IDLE);
  }

  /** No more will come of the turns under way. A problem is shown as their reply. */
  abandon(problem?: string): void {
    for (const exchange of this.awaited.splice(0)) {
      if (problem) fail(exchange, problem);
      else withdraw(exchange);
    }
    this.follow(PresenceState.IDLE);
  }

  private follow(state: PresenceState): void {
    if (state === PresenceState.LISTENING) {
      this.phase.value = "listening";
      if (this.words) this.show();
      return;
    }
    this.phase.value = state === PresenceState.THINKING ? "thinking" : "idle";
    if (this.hearing !== undefined) withdraw(this.hearing);
    this.hearing = undefined;
    this.words = "";
  }

  private hear(words: string, final: boolean): void {
    this.words = words;
    if (final) {
      this.awaited.push(this.show());
      this.hearing = undefined;
      this.words = "";
    } else if (words && this.phase.value === "listening") this.show();
  }

  private show(): number {
    this.hearing ??= begin("");
    amend(this.hearing, () => ({ heard: this.words }));
    return this.hearing;
  }

  private end(turn: Turn): void {
    const exchange = this.awaited.shift();
    // Nova takes a turn back when its sentence goes on, and then hears the whole again.
    const empty = turn.trace?.ending === Ending.CANCELLED && !turn.reply && turn.trace.outcomes.length === 0;
    if (!empty) conclude(exchange ?? begin(""), turn);
    else if (exchange !== undefined) withdraw(exchange);
  }
}
