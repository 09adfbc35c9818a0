import { signal } from "@preact/signals";
import { ChevronDown, LoaderCircle, Mic, Plus, Trash2, Upload, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Voice } from "../../gen/nova/voice/v1/voice_pb";
import { Sheet } from "../../views/parts";
import type { Entry } from "../model/entries";
import { nameFor } from "../model/kinds";
import { count } from "../model/wording";
import { Capped } from "../parts";
import { ClipRow } from "./Clip";
import { Trouble } from "./PlayButton";
import { Record } from "./Record";
import {
  type Arrival,
  addFiles,
  arrivals,
  change,
  dismiss,
  lengthInWords,
  recorded,
  recordedUnread,
  secondsOf,
} from "./recorded";
import { Uses } from "./Training";
import { forgetTrainings, trainingsOf, trainingWords } from "./trainings";

const CLIPS_AT_FIRST = 8;
const FORMATS = "audio/*,video/webm,.mp3,.m4a,.aac,.ogg,.oga,.opus,.webm,.flac,.wav";

/** The name of the one voice whose clips are on show. */
const unfolded = signal("");

export function Recorded({ profile }: { profile: Entry }) {
  const [adding, setAdding] = useState(false);
  return (
    <section class="ws-card st-recorded" aria-label="Your own voices">
      <header class="ws-split">
        <div class="ws-label">
          <strong>Your own voices</strong>
          <p class="small">A few sentences are enough to clone a voice. Only adults can open them.</p>
        </div>
        <button type="button" class="ws-link" onClick={() => setAdding(true)}>
          <Plus /> Add a voice
        </button>
      </header>
      <Trouble text={recordedUnread.value} />
      {recorded.value.map((voice) => (
        <RecordedVoice key={voice.name} voice={voice} profile={profile} />
      ))}
      {adding && <NewVoice onClose={() => setAdding(false)} />}
    </section>
  );
}

function NewVoice({ onClose }: { onClose(): void }) {
  const [displayName, setDisplayName] = useState("");
  const [consent, setConsent] = useState(false);
  const [problem, setProblem] = useState("");
  const make = async (event: Event) => {
    event.preventDefault();
    const name = nameFor(displayName, "voice", (it) => recorded.value.some((voice) => voice.name === it));
    const failure = await change("voices", { name, displayName, consent });
    if (failure) return setProblem(failure);
    unfolded.value = name;
    onClose();
  };
  return (
    <Sheet title="Add a voice" onClose={onClose}>
      <form class="ws-plan" onSubmit={make}>
        <input
          class="ws-input"
          aria-label="Whose voice is it?"
          placeholder="Whose voice is it?"
          maxLength={64}
          required
          autofocus
          value={displayName}
          onInput={(event) => setDisplayName(event.currentTarget.value)}
        />
        <p class="small">
          A copied voice can be made to say anything. Ask first, and delete it if they change their mind.
        </p>
        <div class="ws-ticks">
          <label>
            <input type="checkbox" checked={consent} onChange={() => setConsent(!consent)} />
            <span>It is my own voice, or its speaker has agreed</span>
          </label>
        </div>
        <Trouble text={problem} />
        <button type="submit" class="button primary" disabled={!consent}>
          Continue
        </button>
      </form>
    </Sheet>
  );
}

function RecordedVoice({ voice, profile }: { voice: Voice; profile: Entry }) {
  const { name, displayName, clips } = voice;
  const [sheet, setSheet] = useState<"record" | "delete">();
  const open = unfolded.value === name;
  const held = clips.length > 0 ? [count(clips.length, "clip"), lengthInWords(secondsOf(clips))] : ["No clips yet"];
  const take = (files: FileList | null | undefined) => addFiles(name, Array.from(files ?? []));
  return (
    <section
      class="st-voice"
      aria-label={displayName}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        unfolded.value = name;
        take(event.dataTransfer?.files);
      }}
    >
      <button type="button" aria-expanded={open} onClick={() => (unfolded.value = open ? "" : name)}>
        <i aria-hidden="true">{Array.from(displayName)[0]}</i>
        <span>
          <strong>{displayName}</strong>
          <small>{[...held, ...trainingsOf(name).map(trainingWords)].join(" · ")}</small>
        </span>
        <ChevronDown />
      </button>
      {open && (
        <div>
          <div class="answers">
            <button type="button" class="button" onClick={() => setSheet("record")}>
              <Mic /> Record
            </button>
            <label class="button ws-file">
              <Upload /> Upload
              <input
                type="file"
                multiple
                accept={FORMATS}
                onChange={({ currentTarget: input }) => {
                  take(input.files);
                  input.value = "";
                }}
              />
            </label>
          </div>
          {clips.length === 0 && (
            <p class="small">
              MP3, M4A, Ogg, WebM, FLAC or WAV, of one person speaking. Long ones are cut at their pauses.
            </p>
          )}
          {arrivals.value.map((it) => it.voice === name && <Arriving key={it.file} arrival={it} />)}
          <Capped items={[...clips.entries()].reverse()} page={CLIPS_AT_FIRST}>
            {([at, clip]) => <ClipRow key={clip.id} clip={clip} number={at + 1} />}
          </Capped>
          <Uses voice={voice} profile={profile} />
          <button type="button" class="ws-link" data-danger="true" onClick={() => setSheet("delete")}>
            <Trash2 /> Delete this voice
          </button>
        </div>
      )}
      {sheet === "record" && <Record voice={voice} onClose={() => setSheet(undefined)} />}
      {sheet === "delete" && <Erase voice={voice} onClose={() => setSheet(undefined)} />}
    </section>
  );
}

function Arriving({ arrival: { voice, file, progress, problem, hopeless } }: { arrival: Arrival }) {
  if (!problem) {
    return (
      <p class="st-arrival small" role="status">
        <LoaderCircle /> {file.name}: {progress}…
      </p>
    );
  }
  return (
    <div class="st-arrival">
      <Trouble text={`${file.name}: ${problem}`} />
      {!hopeless && (
        <button type="button" class="ws-link" onClick={() => addFiles(voice, [file])}>
          Try again
        </button>
      )}
      <button type="button" class="round quiet" aria-label={`Leave out ${file.name}`} onClick={() => dismiss(file)}>
        <X />
      </button>
    </div>
  );
}

function Erase({ voice: { name, displayName }, onClose }: { voice: Voice; onClose(): void }) {
  const [problem, setProblem] = useState("");
  const erase = async () => setProblem((await forgetTrainings(name)) || (await change("voices/delete", { name })));
  return (
    <Sheet title={`Delete ${displayName}?`} onClose={onClose}>
      <div class="ws-plan">
        <p>
          Its recordings are erased for good{trainingsOf(name).length > 0 && ", and so is what was trained on them"}.
          Backups made before now still hold them.
        </p>
        <Trouble text={problem} />
        <div class="answers">
          <button type="button" class="button" onClick={onClose}>
            Keep it
          </button>
          <button type="button" class="button primary" onClick={erase}>
            Erase it
          </button>
        </div>
      </div>
    </Sheet>
  );
}
