import { CircleAlert, Hourglass, Lock, Plus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { usePolled } from "../../api/polled";
import { Kind, ListMemoriesResponseSchema, type Memory } from "../../gen/nova/memory/v1/memory_pb";
import { Note, SearchBox } from "../parts";
import { Adding, Opened } from "./Sheets";
import { byline, headline } from "./words";

const EVERY_MS = 5_000;
const TYPING_MS = 250;

export interface ShelfProps {
  readonly title: string;
  readonly kind: Kind;
  readonly empty: string;
  /** Set for a kind that can be added here. */
  readonly example?: string;
}

/** The memories of one kind, a page at a time. */
export function Shelf({ title, kind, empty, example }: ShelfProps) {
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  const [tokens, setTokens] = useState<readonly string[]>([]);
  const [opened, setOpened] = useState<Memory | "new">();
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const filters = new URLSearchParams({ kinds: String(kind), query, pageToken: query ? "" : (tokens.at(-1) ?? "") });
  const { value: answer, problem, refresh } = usePolled(ListMemoriesResponseSchema, `memories?${filters}`, EVERY_MS);
  const close = () => {
    setOpened(undefined);
    refresh();
  };
  return (
    <>
      <div class="memory-tools">
        <SearchBox label={`Search ${title.toLowerCase()}`} value={typed} onInput={setTyped} />
        {example && (
          <button type="button" class="button primary" onClick={() => setOpened("new")}>
            <Plus /> Add
          </button>
        )}
      </div>
      <div role="status">
        {problem && (
          <Note icon={CircleAlert} urgent>
            {problem}
          </Note>
        )}
        {answer?.memories.length === 0 && <p class="ws-blank">{query ? "Nothing matches that." : empty}</p>}
      </div>
      {!!answer?.memories.length && (
        <ul class="ws-card ws-list memory-list" aria-label={title}>
          {answer.memories.map((memory) => (
            <li key={memory.id}>
              <button type="button" onClick={() => setOpened(memory)}>
                <span>
                  <strong>{headline(memory)}</strong>
                  <small>{byline(memory)}</small>
                </span>
                {memory.waiting ? <Hourglass /> : memory.person && <Lock />}
                {kind === Kind.GAP && <b>Answer</b>}
              </button>
            </li>
          ))}
        </ul>
      )}
      {!query && (tokens.length > 0 || answer?.nextPageToken) && (
        <div class="ws-split">
          <button
            type="button"
            class="ws-link"
            disabled={!tokens.length}
            onClick={() => setTokens(tokens.slice(0, -1))}
          >
            Newer
          </button>
          <button
            type="button"
            class="ws-link"
            disabled={!answer?.nextPageToken}
            onClick={() => setTokens([...tokens, answer?.nextPageToken ?? ""])}
          >
            Older
          </button>
        </div>
      )}
      {opened === "new" ? (
        <Adding kind={kind} example={example ?? ""} onClose={close} />
      ) : (
        opened && <Opened memory={opened} onClose={close} />
      )}
    </>
  );
}
