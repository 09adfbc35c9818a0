import { Check } from "lucide-preact";
import { useState } from "preact/hooks";
import { sentence } from "../../api/http";
import type { Voice } from "../../gen/nova/voice/v1/voice_pb";
import { Prose } from "../../views/parts";
import { describeVerdict } from "../model/describe";
import { type Entry, entryOf, entryOrBlank } from "../model/entries";
import { nameFor } from "../model/kinds";
import { listOf, objectOf, type Spec, textOf } from "../model/spec";
import { spell } from "../model/wording";
import { addressOf } from "../places";
import { CLONER, chooseEngine, engineOf, LEARNER, type Offer, offerOf } from "./offers";
import { Trouble } from "./PlayButton";
import { lengthInWords, secondsOf } from "./recorded";
import { statusOf } from "./status";
import { amend, forgetTrainings, isProposed, KIND, trainingsOf, trainingWords } from "./trainings";

const STAGES = new Map([
  ["prepare", "Gathering the clips"],
  ["text", "Reading the words"],
  ["features", "Listening to the clips"],
  ["tokens", "Listening to the clips"],
  ["sovits", "Learning how it sounds"],
  ["gpt", "Learning its rhythm"],
  ["publish", "Finishing"],
]);

/** The two ways to make the assistant speak in a recorded voice. */
export function Uses({ voice, profile }: { voice: Voice; profile: Entry }) {
  const trainings = trainingsOf(voice.name);
  if (!voice.revision && trainings.length === 0) return null;
  const name = nameFor(voice.name, "voice", (it) => !!entryOf(KIND, it));
  return (
    <div class="st-uses">
      <section aria-label="Cloning">
        <strong>Clone it</strong>
        <p class="small">No training: the best few clips are imitated in each reply.</p>
        <div class="ws-more">
          <Use profile={profile} offer={CLONER} voice={voice.name} words="Speak in the cloned voice" />
        </div>
      </section>
      {(trainings.length > 0 ? trainings : [entryOrBlank(KIND, name)]).map((it) => (
        <Training key={it.name} training={it} voice={voice} profile={profile} />
      ))}
    </div>
  );
}

function Use({ profile, offer, voice, words }: { profile: Entry; offer: Offer; voice: string; words: string }) {
  const used = offerOf(engineOf(profile).engine) === offer && profile.spec.voice === voice;
  return (
    <button type="button" class="ws-link" aria-pressed={used} onClick={() => chooseEngine(profile, offer, voice)}>
      {used && <Check />} {words}
    </button>
  );
}

function Training({ training, voice, profile }: { training: Entry; voice: Voice; profile: Entry }) {
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const status = statusOf(training);
  const phase = textOf(status.phase);
  const displaced = listOf(status.displaces).map(objectOf);
  const asking = phase === "NeedsGoAhead" || phase === "Paused";
  const proposed = isProposed(training);
  const going = phase === "Starting" || phase === "Running";
  const message = training.resource?.verdict ? describeVerdict(training.resource.verdict) : "";
  const action = (words: string, run: () => Promise<string>) => (
    <button
      type="button"
      class="ws-link"
      onClick={async () => {
        if (busy) return;
        setBusy(true);
        setProblem(await run());
        setBusy(false);
      }}
    >
      {words}
    </button>
  );
  const setting = (words: string, fields: Spec) => action(words, () => amend(training, fields));
  // The go-ahead names just the engines that were on show when it was given.
  const goAhead = { paused: false, mayDisplace: displaced.map((it) => textOf(it.engine)) };

  if (!training.resource) {
    return (
      <section aria-label="Training">
        <strong>Train it</strong>
        <p class="small">
          It learns from all {lengthInWords(secondsOf(voice.clips.filter((it) => it.usable)))}; a minute or more works
          best. You see what that takes before it starts.
        </p>
        <Trouble text={problem} />
        <div class="ws-more">{setting("Set up training", { recordedVoice: voice.name, paused: true })}</div>
      </section>
    );
  }
  return (
    <section aria-label="Training" aria-busy={busy}>
      <strong role="status">{trainingWords(training)}</strong>
      {(going || (phase === "Paused" && !proposed)) && <Progress status={status} />}
      {(asking || going) && displaced.length > 0 && (
        <ul aria-label="What makes way while it trains">
          {displaced.map(({ engine, meanwhile }) => (
            <li key={textOf(engine)}>
              The “{spell(textOf(engine).replace(/.*\//, ""))}” engine {going ? "has left" : "will leave"} its card.{" "}
              {sentence(textOf(meanwhile))}
            </li>
          ))}
        </ul>
      )}
      {phase === "Failed" && <Trouble text={message} />}
      {proposed && displaced.length === 0 && (
        <p class="small">
          {status.placement ? "No engine has to make way for it." : "No graphics card has room for it."}
        </p>
      )}
      {phase === "Waiting" && (
        <p class="small">
          <Prose text={message} />
        </p>
      )}
      <Trouble text={problem} />
      <div class="ws-more">
        {asking &&
          (!proposed || status.placement) &&
          setting(phase === "Paused" && !proposed ? "Resume" : "Start training", goAhead)}
        {(asking || phase === "Waiting") &&
          !status.placement &&
          !training.spec.onCPU &&
          setting("Train without a card, slowly", { onCPU: true, paused: false })}
        {(going || phase === "Waiting") && setting("Pause", { paused: true })}
        {phase === "Failed" && setting("Set up again", { paused: true })}
        {phase === "Succeeded" && (
          <Use profile={profile} offer={LEARNER} voice={textOf(status.voice)} words="Speak in the trained voice" />
        )}
        {proposed ? (
          action("Not now", () => forgetTrainings(voice.name))
        ) : (
          <a class="ws-link" href={addressOf(training)}>
            Details
          </a>
        )}
      </div>
    </section>
  );
}

function Progress({ status: { stage, percent, epoch, epochs } }: { status: Spec }) {
  const done = Number(percent ?? 0);
  return (
    <>
      <div class="ws-meter" role="progressbar" aria-label="Training" aria-valuenow={done}>
        <i style={{ width: `${done}%` }} />
      </div>
      <p class="small">
        {STAGES.get(textOf(stage)) ?? "Getting ready"}
        {!!epochs && `, ${epoch ?? 0} of ${epochs} passes done`}
      </p>
    </>
  );
}
