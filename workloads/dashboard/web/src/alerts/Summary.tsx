import { useEffect, useState } from "preact/hooks";
import { decode, request } from "../api/http";
import { usePolled } from "../api/polled";
import { Right } from "../gen/nova/access/v1/access_pb";
import { GetSummaryResponseSchema, TestAlarmResponseSchema } from "../gen/nova/judgement/v1/judgement_pb";
import { useAction } from "../identity/asking";
import { Outcome } from "../identity/forms";
import { ensure, may, withinReach } from "../identity/rights";
import { AlertCard } from "./AlertCard";
import { board } from "./alerts";
import { POLL_MS, Problem } from "./Paged";
import { Lines } from "./parts";
import { moment, percent } from "./words";

/** With the bottom line, these make three lines. */
const FIRST_SHOWN = 2;
const QUIET_HOURS = [1, 3, 8];

export function Summary() {
  const { value, problem, refresh } = usePolled(GetSummaryResponseSchema, "alerts/summary", POLL_MS);
  useEffect(refresh, [board.value]);
  const summary = value?.summary;
  if (!summary) return <Problem text={problem} />;
  const cards = summary.items.map((alert) => <AlertCard key={alert.id} alert={alert} onChange={refresh} />);
  const scores = summary.predictions.map(
    ({ text, probability, happened }) =>
      `${text} Nova said ${percent(probability)}, and it ${happened ? "was" : "was not"} so.`,
  );
  const others = Math.max(0, cards.length - FIRST_SHOWN) + summary.more;
  return (
    <>
      <Problem text={problem} />
      <h2 class="bottom-line">{summary.bottomLine}</h2>
      {cards.slice(0, FIRST_SHOWN)}
      {others + summary.blindSpots.length + scores.length + summary.dissent.length > 0 && (
        <details class="rest">
          <summary>{others > 0 ? `${others} more, and the detail` : "The detail"}</summary>
          {cards.slice(FIRST_SHOWN)}
          {summary.more > 0 && <p class="small">Another {summary.more} are under History.</p>}
          <Lines title="The case against the first" lines={summary.dissent ? [summary.dissent] : []} />
          <Lines title="Blind spots" lines={summary.blindSpots} />
          <Lines title="Yesterday's predictions" lines={scores} />
        </details>
      )}
      <div class="grid">
        {may(Right.CONTROL) && <Quiet />}
        {withinReach(Right.SENSITIVE) && <Test />}
      </div>
    </>
  );
}

function Quiet() {
  const action = useAction();
  const until = board.value?.quietUntil;
  const choice = (title: string, hours: number) => (
    <button
      key={title}
      type="button"
      class="button"
      onClick={() => action.run(() => request("alerts/quiet", { duration: `${hours * 3600}s` }))}
    >
      {title}
    </button>
  );
  return (
    <article class="card finding" aria-label="Quiet mode">
      <div>
        <h3>Quiet mode</h3>
        <p class="small" role="status">
          {until ? `On until ${moment(until)}.` : "Keeps alerts back for a while."} Alarms and leaks still get through.
        </p>
      </div>
      <div class="choices">{until ? choice("End it", 0) : QUIET_HOURS.map((hours) => choice(`${hours} h`, hours))}</div>
      {action.outcome.failed && <Outcome {...action.outcome} />}
    </article>
  );
}

function Test() {
  const action = useAction();
  const [result, setResult] = useState("");
  async function test(): Promise<void> {
    if (!(await ensure(Right.SENSITIVE))) return;
    setResult("");
    await action.run(async () => setResult(decode(TestAlarmResponseSchema, await request("alerts/test", {})).result));
  }
  return (
    <article class="card finding" aria-label="The alarm">
      <div>
        <h3>The alarm</h3>
        <p class="small" role="status">
          {result || "A test is loud, in every room and on every phone."}
        </p>
      </div>
      <div class="choices">
        <button type="button" class="button" aria-busy={action.busy} onClick={test}>
          Test the alarm
        </button>
      </div>
      {action.outcome.failed && <Outcome {...action.outcome} />}
    </article>
  );
}
