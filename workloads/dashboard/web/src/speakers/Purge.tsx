import { useState } from "preact/hooks";
import { decode, request } from "../api/http";
import { type PurgeResponse, PurgeResponseSchema } from "../gen/nova/purge/v1/purge_pb";
import type { Person } from "../gen/nova/speaker/v1/speaker_pb";
import { useAction } from "../identity/asking";
import { Outcome, Twice } from "../identity/forms";
import { type Option, Select } from "../workspace/parts";

export function Purge({ people, onChange }: { people: readonly Person[]; onChange(): Promise<void> }) {
  const action = useAction();
  const [person, setPerson] = useState("");
  const [report, setReport] = useState<PurgeResponse>();
  const name = people.find((it) => it.name === person)?.displayName;
  async function purge(): Promise<void> {
    setReport(decode(PurgeResponseSchema, await request("purge", { person })));
    await onChange();
  }
  return (
    <section class="id-card id-form" aria-label="Purge a person">
      <h2>Purge a person</h2>
      <p class="small">
        Erases their voice, their words, their sign-ins and their calendars as last read, and takes their name out of
        the activity. It cannot be undone.
      </p>
      <div class="id-actions">
        <Select
          aria-label="Whom to purge"
          value={person}
          options={[["", "Choose someone"], ...people.map((it): Option => [it.name, it.displayName])]}
          onChoose={(next) => {
            setPerson(next);
            setReport(undefined);
          }}
        />
        {name && (
          <Twice ask={`Erase all about ${name} now?`} onPress={() => action.run(purge)}>
            Purge {name}
          </Twice>
        )}
      </div>
      <Outcome {...action.outcome} />
      <div class="speakers-report" role="status">
        {report && (
          <>
            <h3>{report.removed.length > 0 ? "Removed" : "Nothing was stored"}</h3>
            <ul>
              {report.removed.map(({ what, count }) => (
                <li key={what}>
                  {what.charAt(0).toUpperCase() + what.slice(1)}: {count}
                </li>
              ))}
            </ul>
            <h3>Kept</h3>
            <ul>
              {report.kept.map((why) => (
                <li key={why}>{why}</li>
              ))}
            </ul>
          </>
        )}
      </div>
    </section>
  );
}
