import { fetchRoute, request } from "../api/http";
import { type Call, State, type Task } from "../gen/nova/task/v1/task_pb";
import { useAction } from "../identity/asking";
import { Outcome, Twice } from "../identity/forms";
import { count, day } from "../identity/words";
import { argumentsOf, CALL_STATES, PRIORITIES, STATES } from "./words";

export function TaskCard({ task, onChange }: { task: Task; onChange(): void }) {
  const { outcome, run } = useAction();
  const { Icon, title } = STATES[task.state];
  const cancel = () => run(() => request(`tasks/${task.id}/cancel`, {}).finally(onChange));
  const forget = () => run(() => fetchRoute(`tasks/${task.id}`, { method: "DELETE" }).finally(onChange));
  return (
    <article class="card task" aria-label={task.request} data-attention={task.state === State.WAITING}>
      <header>
        <span class="badge">
          <Icon />
        </span>
        <span class="titles">
          <h2>{task.request}</h2>
          <span class="small" role="status">
            {[title, PRIORITIES[task.priority], day(task.createdAt, "short")].filter(Boolean).join(" · ")}
          </span>
        </span>
        {task.endedAt ? (
          <Twice ask="Forget it?" onPress={forget}>
            Forget
          </Twice>
        ) : (
          <button type="button" class="button" onClick={cancel}>
            Cancel
          </button>
        )}
      </header>
      {task.result && <p class="result">{task.result}</p>}
      {task.calls.length > 0 && (
        <details>
          <summary>
            {count(task.calls.length, "step")}
            {task.worker && ` · Worked on by “${task.worker}”`}
          </summary>
          <ol>
            {task.calls.map((call) => (
              <li key={call.id}>
                <strong>
                  {call.tool} on {call.toolServer}
                </strong>
                <span class="small">
                  {CALL_STATES[call.state]}
                  {call.approvedBy && ` · Approved by ${call.approvedBy}`}
                </span>
                <Arguments call={call} />
                {call.result && <p class="result small">{call.result}</p>}
              </li>
            ))}
          </ol>
        </details>
      )}
      <Outcome {...outcome} />
    </article>
  );
}

export function Arguments({ call }: { call: Call }) {
  const all = argumentsOf(call.arguments);
  if (all.length === 0) return null;
  return (
    <dl>
      {all.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
