import { useState } from "preact/hooks";
import { request } from "../api/http";
import { ListReviewsResponseSchema, ListTurnoversResponseSchema } from "../gen/nova/judgement/v1/judgement_pb";
import { Mistake } from "../gen/nova/judgement/v1/model_pb";
import { devices } from "../house/store";
import { useAction } from "../identity/asking";
import { Field, Form } from "../identity/forms";
import { Sheet } from "../views/parts";
import { Paged } from "./Paged";
import { Lines } from "./parts";
import { moment, WATCHES } from "./words";

const MISTAKES: Record<Mistake, string> = {
  [Mistake.UNSPECIFIED]: "A mistake",
  [Mistake.FALSE_ALARM]: "A false alarm",
  [Mistake.MISS]: "A miss",
  [Mistake.WRONG_PREDICTION]: "A wrong prediction",
  [Mistake.REVERTED_ACTION]: "An action that was undone",
};

export function Reviews() {
  const [reporting, setReporting] = useState(false);
  const [reported, setReported] = useState(0);
  const [turnovers, setTurnovers] = useState(false);
  return (
    <>
      <div class="choices">
        <button type="button" class="button" aria-haspopup="dialog" onClick={() => setReporting(true)}>
          Nova missed something
        </button>
        <button type="button" class="button" aria-haspopup="dialog" onClick={() => setTurnovers(true)}>
          Turnovers
        </button>
      </div>
      <Paged key={reported} schema={ListReviewsResponseSchema} route="alerts/reviews">
        {({ reviews }) =>
          reviews.length === 0 ? (
            <p class="empty">No mistake is on record.</p>
          ) : (
            reviews.map(({ id, mistake, at, expected, happened, why, keep }) => (
              <article key={id} class="card finding" aria-label={MISTAKES[mistake]}>
                <h3>
                  {MISTAKES[mistake]} <span class="small">{moment(at)}</span>
                </h3>
                <dl>
                  <dt>Expected</dt>
                  <dd>{expected}</dd>
                  <dt>Happened</dt>
                  <dd>{happened}</dd>
                  <dt>Why</dt>
                  <dd>{why}</dd>
                  <dt>Keep</dt>
                  <dd>{keep}</dd>
                </dl>
              </article>
            ))
          )
        }
      </Paged>
      {reporting && (
        <Sheet title="What did Nova miss?" onClose={() => setReporting(false)}>
          <Miss
            onDone={() => {
              setReporting(false);
              setReported(reported + 1);
            }}
          />
        </Sheet>
      )}
      {turnovers && (
        <Sheet
          title="Turnovers"
          subtitle={<p class="small">Nova takes stock three times a day.</p>}
          onClose={() => setTurnovers(false)}
        >
          <Turnovers />
        </Sheet>
      )}
    </>
  );
}

function Miss({ onDone }: { onDone(): void }) {
  const action = useAction();
  const named = [...devices.peek().values()].sort((a, b) => a.name.localeCompare(b.name));
  return (
    <Form
      action={action}
      submit="Tell Nova"
      onSubmit={(value) =>
        request("alerts/misses", { watch: value("watch"), device: value("device"), happened: value("happened") }).then(
          onDone,
        )
      }
    >
      <label class="id-field">
        What it was
        <select name="watch">
          {Object.entries(WATCHES).map(([watch, title]) => (
            <option key={watch} value={watch}>
              {title}
            </option>
          ))}
        </select>
      </label>
      <label class="id-field">
        Which device
        <select name="device">
          <option value="">Not sure</option>
          {named.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <Field label="What happened (optional)" name="happened" required={false} maxLength={500} />
    </Form>
  );
}

function Turnovers() {
  return (
    <div class="alerts">
      <Paged schema={ListTurnoversResponseSchema} route="alerts/turnovers">
        {({ turnovers }) =>
          turnovers.length === 0 ? (
            <p class="empty">There has been none yet.</p>
          ) : (
            turnovers.map(({ at, degraded, open, standing, expected, surprises }) => (
              <details key={moment(at)}>
                <summary>{moment(at)}</summary>
                <Lines title="Degraded" lines={degraded} />
                <Lines title="Open" lines={open} />
                <Lines title="Standing" lines={standing} />
                <Lines title="Expected" lines={expected} />
                <Lines title="Would be a surprise" lines={surprises} />
              </details>
            ))
          )
        }
      </Paged>
    </div>
  );
}
