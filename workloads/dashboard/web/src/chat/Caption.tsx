import { computed } from "@preact/signals";
import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { ringing } from "../orb/presence";
import { cancel, presence } from "../voice/voice";
import { ExchangeView } from "./ExchangeView";
import { type Exchange, exchanges, passing } from "./exchanges";

/** A caption covers controls, so it steps aside once it has been read. */
const LINGER_MS = 6_000;
const LINGER_MS_PER_LETTER = 50;

const STATUS = {
  idle: "",
  opening: "Opening the microphone…",
  listening: "Listening…",
  thinking: "Thinking…",
  speaking: "Tap the orb to stop",
  error: "",
};

const phase = computed(() => (ringing.value ? "speaking" : presence.value));

function dismiss(): void {
  passing.value = undefined;
}

/** The latest exchange, until there has been time to read it. */
export function usePassing(): Exchange | undefined {
  const exchange = exchanges.value.find(({ id }) => id === passing.value);
  const speaking = phase.value === "speaking";
  useEffect(() => {
    if (exchange?.reply === undefined || speaking) return;
    const timer = setTimeout(dismiss, LINGER_MS + exchange.reply.length * LINGER_MS_PER_LETTER);
    return () => clearTimeout(timer);
  }, [exchange, speaking]);
  return exchange;
}

/** What this page's spoken turn is doing. */
export function TurnStatus() {
  const status = STATUS[phase.value];
  if (!status) return null;
  return (
    <p class="turn-status">
      {status}
      {presence.value === "listening" && (
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
      )}
    </p>
  );
}

export function TurnCaption({ exchange }: { exchange: Exchange | undefined }) {
  return (
    <div class="turn-caption">
      {exchange && <ExchangeView exchange={exchange} />}
      <TurnStatus />
    </div>
  );
}

/** The turn under way, while the conversation is closed. A live region must be there before its words are. */
export function Caption() {
  const exchange = usePassing();
  const shown = exchange !== undefined || STATUS[phase.value] !== "";
  return (
    <div class="passing" role="log" aria-label="Caption" data-shown={shown}>
      {shown && <TurnCaption exchange={exchange} />}
      {exchange?.reply !== undefined && (
        <button type="button" class="round quiet" aria-label="Hide the caption" onClick={dismiss}>
          <X />
        </button>
      )}
    </div>
  );
}
