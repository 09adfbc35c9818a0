import "./chat.css";
import { Prose } from "../views/parts";
import type { Exchange } from "./exchanges";

export function ExchangeView({ exchange }: { exchange: Exchange }) {
  const { heard, reply, failed, written } = exchange;
  return (
    <div class="exchange">
      {heard && <p class="heard">{heard}</p>}
      {written && (
        <p class="reply" data-failed={failed && reply === written.join(" ")}>
          {/* A node for each sentence, so that a screen reader says only the new one. */}
          {written.map((sentence, index) => (
            <span key={index}>
              <Prose text={index > 0 ? ` ${sentence}` : sentence} />
            </span>
          ))}
        </p>
      )}
      {reply === undefined && heard && (
        <p class="waiting" aria-hidden="true">
          <span />
          <span />
          <span />
        </p>
      )}
      {reply && reply !== written?.join(" ") && (
        <p class="reply" data-failed={failed}>
          <Prose text={reply} />
        </p>
      )}
    </div>
  );
}
