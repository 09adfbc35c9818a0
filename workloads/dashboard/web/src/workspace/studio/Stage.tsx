import { signal } from "@preact/signals";
import type { Entry } from "../model/entries";
import { objectOf, textOf } from "../model/spec";
import { canBeHeard, engineOf } from "./offers";
import { PlayButton, Trouble } from "./PlayButton";
import { play, preview, problemPlaying, type Source } from "./playback";

const ID = "stage";
const typed = signal("");

function greeting({ spec, inherited }: Entry): string {
  return `Hello, I'm ${textOf(spec.assistantName ?? inherited?.assistantName) || "Nova"}. The kitchen lights are on.`;
}

/** How a profile would sound as it stands in the form. Undefined while its engine cannot be heard. */
export function sampleOf(profile: Entry, voice = textOf(profile.spec.voice)): Source | undefined {
  if (!canBeHeard(profile)) return undefined;
  const text = typed.value.trim() || greeting(profile);
  return preview({
    text,
    engine: engineOf(profile).live?.name ?? "",
    voice,
    settings: objectOf(profile.spec.settings),
  });
}

export function Stage({ profile }: { profile: Entry }) {
  const source = sampleOf(profile);
  return (
    <section class="st-stage" aria-label="Preview">
      <PlayButton id={ID} what="the preview" source={source} />
      <div>
        <textarea
          rows={1}
          maxLength={300}
          aria-label="Words to try"
          placeholder={greeting(profile)}
          value={typed.value}
          onInput={(event) => (typed.value = event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.isComposing) return;
            event.preventDefault();
            if (source) void play(ID, source);
          }}
        />
        <p class="small">
          {source
            ? "Type anything, and hear your choices here before you save."
            : "You can listen here once the engine answers."}
        </p>
        <Trouble text={problemPlaying(ID)} />
      </div>
    </section>
  );
}
