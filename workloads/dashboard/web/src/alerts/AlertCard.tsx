import { request } from "../api/http";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Alert, type Offer, Stakes } from "../gen/nova/judgement/v1/model_pb";
import { useAction } from "../identity/asking";
import { Outcome } from "../identity/forms";
import { ensure, withinReach } from "../identity/rights";
import { Marks } from "./Marks";
import { CREDIBILITIES, likelihood, percent, standing } from "./words";

export function AlertCard({ alert, onChange }: { alert: Alert; onChange(): void }) {
  const action = useAction();
  const { grounds } = alert;

  async function approve({ kind }: Offer): Promise<void> {
    if (!(await ensure(Right.SENSITIVE))) return;
    // What came of it joins the alert's own lines.
    await action.run(() => request("alerts/approve", { id: alert.id, kind }).finally(onChange));
  }

  return (
    <article class="card finding" aria-label={alert.text} data-grave={alert.stakes >= Stakes.HIGH && !alert.endedAt}>
      <div>
        <h3>{alert.text}</h3>
        {alert.advice && <p>{alert.advice}</p>}
        {alert.done.map((line) => (
          <p key={line}>{line}</p>
        ))}
        <p class="small">
          {standing(alert)} · {likelihood(grounds)}
        </p>
      </div>
      <div class="choices">
        <Marks alert={alert} action={action} onChange={onChange} />
        {withinReach(Right.SENSITIVE) &&
          alert.offers.map((offer) => (
            <button key={offer.kind} type="button" class="button" onClick={() => approve(offer)}>
              {offer.label}
            </button>
          ))}
      </div>
      {action.outcome.failed && <Outcome {...action.outcome} />}
      {grounds && (
        <details>
          <summary>Why</summary>
          <dl>
            <dt>Decision</dt>
            <dd>{alert.reason}</dd>
            <dt>Grade</dt>
            <dd>
              {grounds.grade}
              {grounds.credibility}: {grounds.fact ? "a direct report" : "inferred"},{" "}
              {CREDIBILITIES[grounds.credibility]}, and {percent(grounds.likelihood)} likely to matter.
            </dd>
            {grounds.testimonies.length > 0 && <dt>Sources</dt>}
            {grounds.testimonies.map(({ source, name, grade, contradicts, suspect }) => (
              <dd key={source}>
                {name} ({suspect ? "not trusted" : grade}) {contradicts ? "says otherwise." : "says so."}
              </dd>
            ))}
            {grounds.dissent && <dt>Against</dt>}
            {grounds.dissent && <dd>{grounds.dissent}</dd>}
            <dt>Would change it</dt>
            <dd>{grounds.wouldChange}</dd>
          </dl>
        </details>
      )}
    </article>
  );
}
