import { ShieldCheck, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { assistantName } from "../house/store";
import { Prose, Report } from "../views/parts";
import { accept, type Exchange, exchanges } from "./exchanges";

/** On a small screen the conversation covers controls, so it steps aside once it has been read. */
const LINGER_MS = 12_000;
const LINGER_MS_PER_LETTER = 50;

export function Conversation() {
  const all = exchanges.value;
  const [dismissed, dismiss] = useState(all);
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    log.current?.scrollTo({ top: log.current.scrollHeight });
    const last = all.at(-1);
    if (last?.reply === undefined || last.offers?.some((offer) => !offer.result)) return;
    const timer = setTimeout(dismiss, LINGER_MS + last.reply.length * LINGER_MS_PER_LETTER, all);
    return () => clearTimeout(timer);
  }, [all]);

  return (
    <section class="conversation" aria-label="Conversation" data-open={all.length > 0 && all !== dismissed}>
      <button type="button" class="round quiet" aria-label="Hide the conversation" onClick={() => dismiss(all)}>
        <X />
      </button>
      <div class="log" role="log" ref={log}>
        {all.length === 0 && (
          <p class="invitation">
            <strong>Ask {assistantName.value}</strong>
            Tap the orb and speak, or type below. Try “turn on the lights” or “set a timer for five minutes”.
          </p>
        )}
        {all.map((exchange) => (
          <ExchangeView key={exchange.id} exchange={exchange} />
        ))}
      </div>
    </section>
  );
}

function ExchangeView({ exchange }: { exchange: Exchange }) {
  const { id, heard, reply, failed, offers } = exchange;
  return (
    <div class="exchange">
      {heard && <p class="heard">{heard}</p>}
      {reply === undefined && <p class="reply waiting">•••</p>}
      {reply && (
        <p class="reply" data-failed={failed}>
          <Prose text={reply} />
        </p>
      )}
      {offers?.map((offer) => (
        <div class="offer" key={offer.label}>
          <button type="button" class="button primary" disabled={!!offer.result} onClick={() => accept(id, offer)}>
            <ShieldCheck />
            {offer.label}
          </button>
          <Report result={offer.result} />
        </div>
      ))}
    </div>
  );
}
