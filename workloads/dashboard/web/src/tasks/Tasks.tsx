import "./tasks.css";
import { newRequestId, request, sentence } from "../api/http";
import { usePolled } from "../api/polled";
import { Right } from "../gen/nova/access/v1/access_pb";
import { ListTasksResponseSchema } from "../gen/nova/task/v1/task_pb";
import { useAction } from "../identity/asking";
import { Field, Form } from "../identity/forms";
import { ensure, may, me, withinReach } from "../identity/rights";
import { TaskCard } from "./TaskCard";
import { WaitingCalls } from "./WaitingCalls";
import { POLL_MS } from "./words";

/** A PIN changes whose tasks a panel shows, and none of the last person's may linger. */
export function Tasks() {
  return <Own key={`${me.value?.person} ${me.value?.lentBy?.person}`} />;
}

function Own() {
  const { value, problem, refresh } = usePolled(ListTasksResponseSchema, "tasks", POLL_MS);
  const starting = useAction();
  const start = (field: (name: string) => string) =>
    request("tasks", { request: field("request"), priority: field("priority"), requestId: newRequestId() }).then(
      refresh,
    );
  const adult = may(Right.SENSITIVE);
  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Tasks</h1>
          <span class="report">Nova works on these in the background.</span>
        </div>
        {!adult && withinReach(Right.SENSITIVE) && (
          <button type="button" class="button" onClick={() => ensure(Right.SENSITIVE)}>
            Enter a PIN
          </button>
        )}
      </header>
      {problem && (
        <p class="notice" role="alert">
          {problem}
        </p>
      )}
      <div class="tasks">
        {adult && <WaitingCalls onChange={refresh} />}
        {value && !value.unavailable && (
          <section class="card task-start" aria-label="New task">
            <Form action={starting} submit="Start" onSubmit={start}>
              <Field label="What should Nova look into?" name="request" maxLength={2000} autocomplete="off" />
              <label class="id-field">
                Priority
                <select name="priority">
                  <option value="PRIORITY_NORMAL">Normal</option>
                  <option value="PRIORITY_HIGH">Urgent</option>
                  <option value="PRIORITY_LOW">No hurry</option>
                </select>
              </label>
            </Form>
          </section>
        )}
        {value?.unavailable && <p class="empty">{sentence(value.unavailable)}</p>}
        {value?.tasks.map((task) => (
          <TaskCard key={task.id} task={task} onChange={refresh} />
        ))}
      </div>
    </>
  );
}
