import { Trash2, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { type Clip, Flaw } from "../../gen/nova/voice/v1/voice_pb";
import { PlayButton, Trouble } from "./PlayButton";
import { clipSound, problemPlaying } from "./playback";
import { change, hearing, lengthInWords, secondsOf, transcribe } from "./recorded";

const WARNINGS: Partial<Record<Flaw, string>> = {
  [Flaw.SILENT]: "Silent, so it isn't used. Check the microphone.",
  [Flaw.CLIPPED]: "Too loud, so it crackles. Move back a little.",
  [Flaw.SHORT]: "Very short. A whole sentence works better.",
  [Flaw.QUIET]: "Very quiet. Move closer to the microphone.",
};

export function ClipRow({ clip, number }: { clip: Clip; number: number }) {
  const { id, transcript, flaws } = clip;
  const [typed, setTyped] = useState<string>();
  const [problem, setProblem] = useState("");
  const [doomed, setDoomed] = useState(false);
  const heard = hearing.value[id];
  const wordless = !transcript && heard !== true && !flaws.includes(Flaw.SILENT);
  const keepWords = async () => {
    if (typed === undefined) return;
    const failure = await change("voices/clips/transcript", { id, transcript: typed });
    setProblem(failure);
    if (!failure) setTyped((now) => (now === typed ? undefined : now));
  };
  return (
    <li class="st-clip" aria-label={`Clip ${number}`}>
      <PlayButton id={id} what={`clip ${number}`} source={clipSound(id)} />
      <div>
        <textarea
          class="ws-input"
          rows={1}
          maxLength={1000}
          aria-label={`Words of clip ${number}`}
          placeholder={heard === true ? "Listening for the words…" : "Type what is said"}
          value={typed ?? transcript}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onBlur={keepWords}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.isComposing) return;
            event.preventDefault();
            void keepWords();
          }}
        />
        <p class="st-facts">
          <span>{lengthInWords(secondsOf([clip]))}</span>
          {clip.reference && <span>Used for cloning</span>}
          {flaws.map((flaw) => (
            <span key={flaw} class="st-warning">
              <TriangleAlert /> {WARNINGS[flaw]}
            </span>
          ))}
          {wordless && <span>Not used until it has its words. {heard}</span>}
        </p>
        {wordless && (
          <button type="button" class="ws-link" onClick={() => transcribe(id)}>
            Let Nova fill them in
          </button>
        )}
        <Trouble text={problem || problemPlaying(id)} />
      </div>
      <button
        type="button"
        class={doomed ? "ws-link" : "round quiet"}
        data-danger={doomed}
        aria-label={doomed ? `Erase clip ${number} for good` : `Delete clip ${number}`}
        onBlur={() => setDoomed(false)}
        onClick={async () => (doomed ? setProblem(await change("voices/clips/delete", { id })) : setDoomed(true))}
      >
        {doomed ? "Erase" : <Trash2 />}
      </button>
    </li>
  );
}
