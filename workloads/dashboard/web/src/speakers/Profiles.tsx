import { useState } from "preact/hooks";
import { request } from "../api/http";
import type { ListProfilesResponse, Profile } from "../gen/nova/speaker/v1/speaker_pb";
import { type Action, useAction } from "../identity/asking";
import { Field, Fold, Form, Outcome, Twice } from "../identity/forms";
import { count, day } from "../identity/words";
import { titleOf } from "../workspace/model/entries";
import { type Option, Select } from "../workspace/parts";

interface Props {
  readonly profile: Profile;
  readonly all: ListProfilesResponse;
  onChange(): Promise<void>;
}

/** Makes a waiting profile a person's: their first, or more of the one that they have. */
export function giveTo(person: string, id: string, { profiles }: ListProfilesResponse) {
  const into = profiles.find((it) => it.person === person)?.id;
  return into ? request("speakers/merge", { id, into }) : request("speakers/approve", { id, person });
}

const OUTDATED = "It was made with another speaker model, and must be recorded again.";

export function Waiting({ profile, all, onChange }: Props) {
  const action = useAction();
  const { id, name, zone, sentences, sentencesWanted, editable } = profile;
  const people = all.people.filter((it) => it.editable);
  const [chosen, choose] = useState(
    people.find((it) => it.displayName.toLowerCase() === name.toLowerCase())?.name ?? "",
  );
  const person = people.find((it) => it.name === chosen);
  const hasVoice = all.profiles.some((it) => chosen && it.person === chosen);
  const others = all.profiles.filter((it) => !it.person && it.id !== id);
  return (
    <section class="id-card id-form speakers-waiting" aria-label={`A voice that says it is ${name}`}>
      <h2>“I’m {name}”</h2>
      <p>
        Heard {zone && `in ${titleOf("Zone", zone)} `}on {day(profile.createdAt, "short")}. Anyone can say a name, so
        ask whether it was them.
      </p>
      <p class="small">
        {count(sentences, "sentence")}
        {sentencesWanted > 0 && ", too few to be recognised well"}. Deleted on {day(profile.expiresAt, "short")} unless
        it is approved. {profile.outdated && OUTDATED}
      </p>
      {editable && (
        <>
          <div class="id-actions">
            <Select
              aria-label="Whose voice it is"
              value={chosen}
              options={[["", "Whose voice is it?"], ...people.map((it): Option => [it.name, it.displayName])]}
              onChoose={choose}
            />
            {person && (
              <button
                type="button"
                class="button primary"
                aria-busy={action.busy}
                onClick={() => action.run(() => giveTo(chosen, id, all).then(onChange))}
              >
                {hasVoice ? `Merge into ${person.displayName}’s voice` : `Approve as ${person.displayName}`}
              </button>
            )}
            <Delete id={id} action={action} onChange={onChange} />
          </div>
          <Outcome {...action.outcome} />
          <Fold title={others.length > 0 ? "Rename or merge" : "Rename"}>
            <Rename profile={profile} onChange={onChange} />
            {others.length > 0 && (
              <Select
                menu
                aria-label="Merge into another waiting voice"
                value=""
                options={[
                  ["", "Merge into…"],
                  ...others.map((it): Option => [it.id, `${it.name}, ${day(it.createdAt, "short")}`]),
                ]}
                onChoose={(into) => action.run(() => request("speakers/merge", { id, into }).then(onChange))}
              />
            )}
          </Fold>
        </>
      )}
    </section>
  );
}

export function Known({ profile, all, onChange }: Props) {
  const action = useAction();
  const person = all.people.find((it) => it.name === profile.person)?.displayName ?? profile.person;
  const note = [
    person !== profile.name && person,
    profile.outdated ? "Out of date" : count(profile.sentences, "sentence"),
  ];
  return (
    <Fold title={profile.name} note={note.filter(Boolean).join(" · ")}>
      <p class="small">
        Begun on {day(profile.createdAt)}, and heard through {count(profile.microphones, "microphone")}.{" "}
        {profile.outdated && OUTDATED} {!profile.editable && `Only ${person} or an owner can change it.`}
      </p>
      {profile.editable && (
        <>
          <Rename profile={profile} onChange={onChange} />
          <div class="id-actions">
            <Delete id={profile.id} action={action} onChange={onChange} />
          </div>
          <Outcome {...action.outcome} />
        </>
      )}
    </Fold>
  );
}

function Rename({ profile: { id, name }, onChange }: Omit<Props, "all">) {
  return (
    <Form
      action={useAction()}
      submit="Rename"
      onSubmit={(value) => request("speakers/rename", { id, name: value("name") }).then(onChange)}
    >
      <Field label="What Nova calls them" name="name" placeholder={name} maxLength={60} autocapitalize="words" />
    </Form>
  );
}

function Delete({ id, action, onChange }: { id: string; action: Action; onChange(): Promise<void> }) {
  return (
    <Twice ask="Delete it now?" onPress={() => action.run(() => request("speakers/delete", { id }).then(onChange))}>
      Delete
    </Twice>
  );
}
