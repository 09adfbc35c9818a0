import { create } from "@bufbuild/protobuf";
import { Circle, CircleCheck, Plus, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { usePolled } from "../api/polled";
import { toValue } from "../controls/props";
import { ActionSchema, Assurance } from "../gen/nova/house/v1/house_pb";
import type { Device } from "../gen/nova/house/v1/model_pb";
import { type Item, ListItemsResponseSchema } from "../gen/nova/list/v1/list_pb";
import { judge, send, unanswered } from "../house/execute";
import { devices, frozen } from "../house/store";
import { Problem } from "./fields";

/** For a change that leaves the number of items alone, of which Home Assistant says nothing. */
const POLL_MS = 30_000;

/** Home Assistant's to-do and shopping lists. */
export function Lists() {
  const lists = [...devices.value.values()].filter(({ kind, shown }) => kind === "todo" && shown);
  if (lists.length === 0) {
    return (
      <p class="small today-none">To-do lists appear here once Home Assistant has one, such as its Local To-do.</p>
    );
  }
  return (
    <>
      {lists.map((list) => (
        <List key={list.id} list={list} />
      ))}
    </>
  );
}

function List({ list }: { list: Device }) {
  const { value, problem, refresh } = usePolled(
    ListItemsResponseSchema,
    `lists/${encodeURIComponent(list.id)}`,
    POLL_MS,
  );
  const [typed, setTyped] = useState("");
  const [pending, setPending] = useState<readonly string[]>([]);
  const [failure, setFailure] = useState("");
  useEffect(refresh, [list]);
  const takes = (capability: string) => list.capabilities.some(({ name }) => name === capability);
  const disabled = frozen.value || !list.available;

  async function act(capability: string, text: string): Promise<boolean> {
    setPending((all) => [...all, text]);
    const action = create(ActionSchema, {
      target: { case: "device", value: list.id },
      capability,
      value: toValue({ case: "text", value: text }),
    });
    const result = await send([action], Assurance.TOUCHED).then(judge, unanswered);
    setFailure(result.phase === "failed" ? `${text}: ${result.text}` : "");
    setPending((all) => all.filter((other) => other !== text));
    refresh();
    return result.phase !== "failed";
  }

  async function add(event: Event): Promise<void> {
    event.preventDefault();
    setTyped("");
    if (!(await act("add_item", typed.trim()))) setTyped((since) => since || typed);
  }

  const row = ({ summary, done }: Item, index: number) => {
    const busy = disabled || pending.includes(summary);
    const toggle = done ? "add_item" : "complete_item";
    return (
      <li key={`${summary}/${index}`} data-ticked={done} data-pending={pending.includes(summary)}>
        {takes(toggle) ? (
          <button
            type="button"
            class="round quiet"
            aria-label={`${done ? "Put back" : "Done"}: ${summary}`}
            disabled={busy}
            onClick={() => act(toggle, summary)}
          >
            {done ? <CircleCheck /> : <Circle />}
          </button>
        ) : (
          <span class="round quiet">{done && <CircleCheck />}</span>
        )}
        <span class="titles">{summary}</span>
        {takes("remove_item") && (
          <button
            type="button"
            class="round quiet"
            aria-label={`Remove ${summary}`}
            disabled={busy}
            onClick={() => act("remove_item", summary)}
          >
            <X />
          </button>
        )}
      </li>
    );
  };
  const items = value?.items ?? [];
  const open = items.filter((item) => !item.done);
  // Items are named by their words, and the open one is found first, so Remove on its ticked twin would take it.
  const listed = new Set(open.map(({ summary }) => summary.toLowerCase()));
  const done = items.filter((item) => item.done && !listed.has(item.summary.toLowerCase()));
  return (
    <section aria-label={list.name}>
      <h2 class="section">{list.name}</h2>
      <div class="today-list">
        {open.length > 0 && <ul class="today-rows">{open.map(row)}</ul>}
        {value && open.length === 0 && <p class="small today-none">Nothing is left on it.</p>}
        {takes("add_item") && (
          <form class="entry" onSubmit={add}>
            <input
              type="text"
              aria-label={`Add to ${list.name}`}
              placeholder="Add an item"
              disabled={disabled}
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
            <button type="submit" class="round" aria-label="Add" disabled={disabled || !typed.trim()}>
              <Plus />
            </button>
          </form>
        )}
        <Problem text={failure || problem} />
        {done.length > 0 && (
          <details class="today-more">
            <summary>{done.length} ticked off</summary>
            <ul class="today-rows">{done.map(row)}</ul>
          </details>
        )}
      </div>
    </section>
  );
}
