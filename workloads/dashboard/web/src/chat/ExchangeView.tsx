import "./chat.css";
import { ShieldCheck } from "lucide-preact";
import { Right } from "../gen/nova/access/v1/access_pb";
import { withinReach } from "../identity/rights";
import { Prose, Report } from "../views/parts";
import { accept, type Exchange, type Offer } from "./exchanges";

export function ExchangeView({ exchange }: { exchange: Exchange }) {
  const { id, heard, reply, failed, offers, written } = exchange;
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
      {offers?.map((offer) => (
        <OfferView key={offer.label} id={id} offer={offer} />
      ))}
    </div>
  );
}

function OfferView({ id, offer }: { id: number; offer: Offer }) {
  if (!offer.result && !withinReach(Right.SENSITIVE))
    return <p class="small">{offer.label}: only an adult can approve this.</p>;
  return (
    <div class="offer">
      <button type="button" class="button primary" disabled={!!offer.result} onClick={() => accept(id, offer)}>
        <ShieldCheck />
        {offer.label}
      </button>
      <Report result={offer.result} />
    </div>
  );
}
