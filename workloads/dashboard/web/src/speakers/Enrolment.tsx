import { base64Encode } from "@bufbuild/protobuf/wire";
import { Mic, Square } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { decode, request } from "../api/http";
import { type ListProfilesResponse, type Profile, RecordResponseSchema } from "../gen/nova/speaker/v1/speaker_pb";
import { useAction } from "../identity/asking";
import { Outcome } from "../identity/forms";
import { me } from "../identity/rights";
import { Sheet } from "../views/parts";
import { recorder } from "../voice/voice";
import { type Option, Select } from "../workspace/parts";
import { giveTo } from "./Profiles";
import { useSentence } from "./useSentence";

/** None is a request, since a satellite nearby hears them too. */
const SENTENCES = [
  "The old ferry crossed the harbour just before the fog came down.",
  "My neighbour grows yellow roses, beans and a few huge pumpkins.",
  "We watched the children chase their kite along the windy beach.",
];

interface Props {
  readonly all: ListProfilesResponse;
  onChange(): Promise<void>;
  onClose(): void;
}

/** Someone reads three sentences aloud, and whoever is signed in vouches for them. */
export function Enrolment({ all, onChange, onClose }: Props) {
  const people = all.people.filter((it) => it.editable);
  const [person, setPerson] = useState(me.value?.person ?? "");
  const [profile, setProfile] = useState<Profile>();
  const [saved, setSaved] = useState(false);
  const action = useAction();
  const name = people.find((it) => it.name === person)?.displayName;
  const read = profile?.sentences ?? 0;
  const complete = profile?.sentencesWanted === 0;
  const sentence = useSentence((pcm) =>
    action.run(async () => {
      const body = { pcm: base64Encode(pcm), person, id: profile?.id ?? "" };
      setProfile(decode(RecordResponseSchema, await request("speakers/record", body)).profile);
    }),
  );

  // What is left unfinished goes now. Should that fail, it goes by itself like any unclaimed voice.
  const unfinished = useRef("");
  unfinished.current = saved ? "" : (profile?.id ?? "");
  useEffect(
    () => () => {
      if (unfinished.current) request("speakers/delete", { id: unfinished.current }).then(onChange, () => undefined);
    },
    [],
  );

  async function save(): Promise<void> {
    await giveTo(person, profile?.id ?? "", all);
    setSaved(true);
    await onChange();
  }

  return (
    <Sheet title="Add a voice" onClose={onClose}>
      <div class="id-form speakers-enrolment">
        {read === 0 && !sentence.listening && !action.busy && (
          <Select
            aria-label="Who will read"
            value={person}
            options={people.map((it): Option => [it.name, it.displayName])}
            onChoose={setPerson}
          />
        )}
        <div aria-live="polite">
          {saved && <p class="speakers-sentence">Nova knows {name}’s voice now.</p>}
          {!saved && complete && <p class="speakers-sentence">That is enough. Was it {name} who read?</p>}
          {!complete && (
            <>
              <p class="small">
                Sentence {read + 1} of {SENTENCES.length}. {name} reads it aloud, in an everyday voice. The sound is not
                kept.
              </p>
              <p class="speakers-sentence">{SENTENCES[read]}</p>
            </>
          )}
        </div>
        {!complete && <meter aria-label="Loudness" value={sentence.listening ? recorder.level.value : 0} />}
        {!complete && (
          <button
            type="button"
            class="button primary"
            aria-busy={action.busy}
            onClick={() => action.busy || sentence.toggle()}
          >
            {sentence.listening ? <Square /> : <Mic />} {sentence.listening ? "Finished" : "Start reading"}
          </button>
        )}
        {complete && (
          <button type="button" class="button primary" onClick={saved ? onClose : () => action.run(save)}>
            {saved ? "Done" : `Approve as ${name}`}
          </button>
        )}
        <Outcome text={sentence.problem || action.outcome.text} />
      </div>
    </Sheet>
  );
}
