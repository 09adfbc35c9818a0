import { ShieldCheck } from "lucide-preact";
import { request } from "../api/http";
import { usePolled } from "../api/polled";
import { useSettled } from "../approval/approvals";
import { type Call, ListWaitingCallsResponseSchema } from "../gen/nova/task/v1/task_pb";
import { useAction } from "../identity/asking";
import { Outcome } from "../identity/forms";
import { Arguments } from "./TaskCard";
import { POLL_MS } from "./words";

/** One at a time, so that an answer never moves another call's button under a finger. */
export function WaitingCalls({ onChange }: { onChange(): void }) {
  const { value, refresh } = usePolled(ListWaitingCallsResponseSchema, "tool-calls", POLL_MS);
  const [first, ...rest] = value?.calls ?? [];
  if (!first?.call) return null;
  const answered = () => {
    refresh();
    onChange();
  };
  return <Card key={first.call.id} call={first.call} askedBy={first.askedBy} more={rest.length} onAnswer={answered} />;
}

function Card({ call, askedBy, more, onAnswer }: { call: Call; askedBy: string; more: number; onAnswer(): void }) {
  const { outcome, run } = useAction();
  const settled = useSettled();
  const answer = (verb: string) => run(() => request(`tool-calls/${call.id}/${verb}`, {}).finally(onAnswer));
  return (
    <article class="card task" aria-label="Waiting for approval" data-attention="true">
      <header>
        <span class="badge">
          <ShieldCheck />
        </span>
        <span class="titles">
          <h2>
            Use {call.tool} on {call.toolServer}?
          </h2>
          <span class="small">
            For {askedBy ? `${askedBy}'s` : "someone's"} task. Exactly this is sent, once.
            {more > 0 && ` ${more} more waiting.`}
          </span>
        </span>
      </header>
      <Arguments call={call} />
      <div class="answers">
        <button type="button" class="button" onClick={() => answer("decline")}>
          Decline
        </button>
        <button type="button" class="button primary" disabled={!settled} onClick={() => answer("approve")}>
          Approve
        </button>
      </div>
      <Outcome {...outcome} />
    </article>
  );
}
