import { CircleAlert, LoaderCircle, Play, Square } from "lucide-preact";
import { Prose } from "../../views/parts";
import { play, playback, type Source, stopPlaying } from "./playback";

/** Without a source there is nothing to hear yet. */
export function PlayButton({ id, what, source }: { id: string; what: string; source: Source | undefined }) {
  const phase = playback.value?.id === id ? playback.value.phase : undefined;
  const busy = phase === "loading" || phase === "playing";
  const Icon = phase === "loading" ? LoaderCircle : busy ? Square : Play;
  return (
    <button
      type="button"
      class="round st-play"
      data-phase={phase}
      aria-label={`${busy ? "Stop" : "Play"} ${what}`}
      disabled={!source && !busy}
      onClick={() => (busy ? stopPlaying() : source && play(id, source))}
    >
      <Icon />
    </button>
  );
}

export function Trouble({ text }: { text: string }) {
  if (!text) return null;
  return (
    <p class="ws-problem" role="alert">
      <CircleAlert />
      <span>
        <Prose text={text} />
      </span>
    </p>
  );
}
