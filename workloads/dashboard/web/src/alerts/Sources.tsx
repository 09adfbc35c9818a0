import { useState } from "preact/hooks";
import { request } from "../api/http";
import { Right } from "../gen/nova/access/v1/access_pb";
import { ListSourcesResponseSchema } from "../gen/nova/judgement/v1/judgement_pb";
import type { Source } from "../gen/nova/judgement/v1/model_pb";
import { useAction } from "../identity/asking";
import { Field, Form } from "../identity/forms";
import { ensure, withinReach } from "../identity/rights";
import { Sheet } from "../views/parts";
import { Paged } from "./Paged";
import { Choices } from "./parts";
import { date, record } from "./words";

const CAUSES = ["Its battery was flat", "It was unplugged", "It was dirty", "It was replaced", "It is meant to be so"];

export function Sources() {
  return (
    <>
      <p class="small">How far Nova trusts each sensor, from A to E. An F has too short a record, or is not trusted.</p>
      <Paged schema={ListSourcesResponseSchema} route="alerts/sources">
        {({ sources }, refresh) => (
          <div class="grid">
            {sources.map((source) => (
              <Line key={source.id} source={source} onChange={refresh} />
            ))}
          </div>
        )}
      </Paged>
    </>
  );
}

function Line({ source, onChange }: { source: Source; onChange(): void }) {
  const [clearing, setClearing] = useState(false);
  const action = useAction();
  const { suspicion, clearance } = source;
  return (
    <article class="card finding source" aria-label={source.name} data-grave={Boolean(suspicion)}>
      <header>
        <strong class="badge">{source.grade}</strong>
        <div>
          <h3>{source.name}</h3>
          <p class="small">{record(source)}</p>
          {!suspicion && clearance?.at && (
            <p class="small">
              Cleared on {date(clearance.at)}: {clearance.cause}
            </p>
          )}
        </div>
      </header>
      {suspicion && withinReach(Right.CONFIGURE) && (
        <button type="button" class="button" onClick={() => ensure(Right.CONFIGURE).then(setClearing)}>
          Trust it again
        </button>
      )}
      {clearing && suspicion && (
        <Sheet title={source.name} subtitle={<p class="small">{suspicion.text}</p>} onClose={() => setClearing(false)}>
          {/* Nova has the evidence, so one tap on the cause will do. */}
          {suspicion.recovery && <p class="small">{suspicion.recovery} What was wrong?</p>}
          {suspicion.recovery && (
            <Choices
              onChange={onChange}
              choices={CAUSES.map((cause) => ({
                title: cause,
                route: "alerts/sources/clear",
                body: { id: source.id, cause, evidence: suspicion.recovery },
              }))}
            />
          )}
          <Form
            action={action}
            submit="Trust it again"
            onSubmit={async (value) => {
              await request("alerts/sources/clear", {
                id: source.id,
                cause: value("cause"),
                evidence: value("evidence"),
              });
              setClearing(false);
              onChange();
            }}
          >
            <Field label="What was wrong?" name="cause" list="causes" maxLength={500} />
            <datalist id="causes">
              {CAUSES.map((cause) => (
                <option key={cause} value={cause} />
              ))}
            </datalist>
            <Field
              label="How do you know that it is right now?"
              name="evidence"
              defaultValue={suspicion.recovery}
              maxLength={500}
            />
          </Form>
        </Sheet>
      )}
    </article>
  );
}
