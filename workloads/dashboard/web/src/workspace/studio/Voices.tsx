import { useId } from "preact/hooks";
import { VoiceSource } from "../../gen/nova/engine/v1/engine_pb";
import { type FieldProps, Row } from "../form/Row";
import { edit } from "../model/drafts";
import { textOf } from "../model/spec";
import { spell } from "../model/wording";
import { Capped } from "../parts";
import { engineOf, offerOf, publishedFor } from "./offers";
import { PlayButton, Trouble } from "./PlayButton";
import { problemPlaying } from "./playback";
import { recorded } from "./recorded";
import { sampleOf } from "./Stage";

const VOICES_AT_FIRST = 8;
const languages = new Intl.DisplayNames(undefined, { type: "language" });

function languageInWords(tag: string): string {
  try {
    return languages.of(tag) ?? tag;
  } catch {
    // Another project's server may give any text.
    return tag;
  }
}

/** "en_US-ljspeech-medium" and "af_bella" lead with what the line under them says already. */
function titleOf(voice: string): string {
  return spell(voice.replace(/^[a-z]{2,3}_[A-Z]{2}-|^[a-z][fm]_/, "").replace(/-(x_low|low|medium|high)$/, " ($1)"));
}

export function VoicesField(props: FieldProps) {
  const { entry, path } = props;
  const group = useId();
  const { engine, live } = engineOf(entry);
  const offered = publishedFor(entry);
  const published = offered?.voices ?? [];
  const clones = offered ? offered.voiceSource === VoiceSource.CLONED : offerOf(engine)?.clones;
  const own = clones ? recorded.value.filter((it) => it.revision) : [];
  const voices = [
    ...own.map(({ name, displayName }) => ({ name, title: displayName, about: "Cloned from your clips" })),
    ...published
      .filter(({ name }) => !own.some((it) => it.name === name))
      .map(({ name, description, language }) => ({
        name,
        title: titleOf(name),
        about: description || languageInWords(language),
      })),
  ];
  const current = textOf(entry.spec.voice) || published[0]?.name;
  if (current && !voices.some((it) => it.name === current)) {
    voices.unshift({ name: current, title: titleOf(current), about: live?.answering ? "Not on offer" : "" });
  }
  // The saved voice leads, so that it is never folded away, and choosing another moves nothing.
  const saved = entry.resource?.spec?.voice;
  voices.sort((a, b) => Number(b.name === saved) - Number(a.name === saved));
  return (
    <Row {...props} layout="many">
      {() => (
        <>
          <Capped class="st-voices" items={voices} page={VOICES_AT_FIRST}>
            {({ name, title, about }) => (
              <li key={name} class="st-choice">
                <label>
                  <input
                    type="radio"
                    name={group}
                    checked={name === current}
                    onChange={() => edit(entry, path, name)}
                  />
                  <strong>{title}</strong>
                  <small>{about}</small>
                </label>
                <PlayButton id={`voice/${name}`} what={title} source={sampleOf(entry, name)} />
              </li>
            )}
          </Capped>
          {voices.length === 0 && (
            <p class="small">
              {clones || offerOf(engine)?.trains
                ? `Add a voice of your own below${clones ? "" : " and train it"}, and it appears here.`
                : "These appear once the engine answers."}
            </p>
          )}
          {offered && !published.length && !clones && engine?.spec.external && (
            <input
              class="ws-input"
              aria-label="The voice's name on that server"
              placeholder="The voice's name on that server"
              value={textOf(entry.spec.voice)}
              onInput={(event) => edit(entry, path, event.currentTarget.value || undefined)}
            />
          )}
          <Trouble text={problemPlaying("voice/")} />
        </>
      )}
    </Row>
  );
}
