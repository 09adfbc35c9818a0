import { CircleAlert, Download, Info, Server, Undo2 } from "lucide-preact";
import { useId } from "preact/hooks";
import { sentence } from "../../api/http";
import { Prose } from "../../views/parts";
import { type FieldProps, Row } from "../form/Row";
import { gibibytes } from "../model/describe";
import { type Entry, entriesOf } from "../model/entries";
import { textOf, valueAt } from "../model/spec";
import { Note } from "../parts";
import { addressOf } from "../places";
import { canBeHeard, chooseEngine, engineOf, hasCard, OFFERS, type Offer, offerOf, voiceStatus } from "./offers";

const PHASES = [
  ["Draining", "Finishing"],
  ["Unloading", "Making room"],
  ["Loading", "Loading"],
  ["Warming", "Warming up"],
  ["Switching", "Switching"],
] as const;

export function EnginesField(props: FieldProps) {
  const { entry } = props;
  const group = useId();
  const { engine } = engineOf(entry);
  const all = entriesOf("TTSEngine");
  const choices = [
    ...OFFERS.flatMap((offer) => {
      const declared = all.filter((it) => offerOf(it) === offer);
      if (declared.length > 1) return declared.map((it) => ({ ...offer, blurb: it.title, id: it.name, wanted: it }));
      return { ...offer, id: `:${offer.runtime}`, wanted: declared[0] ?? offer };
    }),
    ...all
      .filter((it) => !offerOf(it))
      .map((it) => ({ title: it.title, blurb: "Your own server", icon: Server, id: it.name, wanted: it })),
  ];
  return (
    <Row {...props} layout="many">
      {() => (
        <>
          <ul class="st-engines">
            {choices.map(({ id, title, blurb, icon: Icon, wanted }) => (
              <li key={id} class="st-choice">
                <label>
                  <input
                    type="radio"
                    name={group}
                    checked={wanted === engine}
                    onChange={() => chooseEngine(entry, wanted)}
                  />
                  <Icon />
                  <strong>{title}</strong>
                  <small>{blurb}</small>
                </label>
              </li>
            ))}
          </ul>
          <div class="st-standing" role="status">
            <Standing profile={entry} />
          </div>
        </>
      )}
    </Row>
  );
}

function needsOf({ download, cardMiB }: Offer): string {
  const card = hasCard()
    ? ` It takes ${gibibytes(cardMiB ?? 0)} of a graphics card, and Save says whether that fits.`
    : ` It needs a graphics card with ${gibibytes(cardMiB ?? 0)} free. None is reported here, so replies will be very slow.`;
  return `Saving downloads ${download}.${cardMiB ? card : ""} A small voice answers until it is ready.`;
}

/** What the chosen engine needs, or how far a change to it has come. */
function Standing({ profile }: { profile: Entry }) {
  const { engine, live } = engineOf(profile);
  if (!engine) return <Note icon={Info}>There is no voice engine, so Nova replies in text. Choose one.</Note>;
  const offer = offerOf(engine);
  if (!engine.resource) return offer ? <Note icon={Download}>{needsOf(offer)}</Note> : null;
  const status = voiceStatus();
  const message = <Prose text={sentence(textOf(status.message || status.failure))} />;
  const settings = <a href={addressOf(engine)}>Open its settings</a>;
  if (status.chosen === engine.name && status.rolledBack) {
    return (
      <Note icon={Undo2} urgent>
        <strong>It didn't start, so Nova went back to the voice before</strong>
        <Prose text={sentence(textOf(valueAt(status, ["rolledBack", "reason"])))} /> {settings}
      </Note>
    );
  }
  if (status.chosen === engine.name && status.phase === "Failed") {
    return (
      <Note icon={CircleAlert} urgent>
        <strong>It didn't start</strong> {message} {settings}
      </Note>
    );
  }
  if (status.chosen === engine.name && PHASES.some(([phase]) => phase === status.phase)) {
    return (
      <>
        <ol class="st-phases" aria-label="Changing the voice">
          {PHASES.map(([phase, words]) => (
            <li key={phase} aria-current={phase === status.phase ? "step" : undefined}>
              {words}
            </li>
          ))}
        </ol>
        <p class="small">{message}</p>
      </>
    );
  }
  if (!live || live.answering || (!live.active && canBeHeard(profile))) return null;
  return (
    <Note icon={Info}>
      <Prose text={live.active ? sentence(live.problem) : "It starts once you save."} />
    </Note>
  );
}
