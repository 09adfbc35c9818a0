import { usePolled } from "../api/polled";
import { Right } from "../gen/nova/access/v1/access_pb";
import { ListRulesResponseSchema } from "../gen/nova/judgement/v1/judgement_pb";
import { type Rule, RuleKind } from "../gen/nova/judgement/v1/model_pb";
import { may } from "../identity/rights";
import { POLL_MS, Problem } from "./Paged";
import { Choices } from "./parts";
import { date } from "./words";

export function Rules() {
  const { value, problem, refresh } = usePolled(ListRulesResponseSchema, "alerts/rules", POLL_MS);
  if (!value) return <Problem text={problem} />;
  const owner = may(Right.ADMINISTER);
  const watchesLast = value.rules.toSorted(
    (a, b) => Number(a.kind === RuleKind.WATCH) - Number(b.kind === RuleKind.WATCH),
  );
  return (
    <>
      <Problem text={problem} />
      <p class="small">
        This week's alerts have cost {value.spent} of {value.allowance}. Watches and quiet hours are set in the
        workspace, under the household.
      </p>
      {value.proposals.map(({ id, text, why }) => (
        <article key={id} class="card finding" aria-label={text}>
          <div>
            <h3>Proposed: {text}</h3>
            <p class="small">
              {why} {!owner && "The owner decides."}
            </p>
          </div>
          {owner && (
            <Choices
              onChange={refresh}
              choices={[
                { title: "Do that", route: "alerts/proposals/decide", body: { id, accept: true } },
                { title: "Leave it", route: "alerts/proposals/decide", body: { id } },
              ]}
            />
          )}
        </article>
      ))}
      <div class="grid">
        {watchesLast.map((rule) => (
          <article key={rule.id} class="card finding" aria-label={rule.text} data-grave={rule.due}>
            <div>
              <h3>{rule.text}</h3>
              <p class="small">
                {rule.stated ? "Stated" : "Inferred"}: {rule.purpose}
              </p>
              {rule.reviewAt && <p class="small">{term(rule)}</p>}
            </div>
            {owner && (rule.due || rule.removable) && (
              <Choices
                onChange={refresh}
                choices={[
                  ...(rule.due ? [{ title: "Renew", route: "alerts/rules/renew", body: { id: rule.id } }] : []),
                  ...(rule.removable ? [{ title: "Remove", route: "alerts/rules/remove", body: { id: rule.id } }] : []),
                ]}
              />
            )}
          </article>
        ))}
      </div>
    </>
  );
}

function term({ lapsed, due, lapsesAt, reviewAt }: Rule): string {
  if (lapsed) return "It has lapsed, so Nova asks first.";
  if (due) return lapsesAt ? `It lapses on ${date(lapsesAt)} unless it is renewed.` : "It is due for review.";
  return reviewAt ? `Up for review on ${date(reviewAt)}.` : "";
}
