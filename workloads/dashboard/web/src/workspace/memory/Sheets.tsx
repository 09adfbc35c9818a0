import type { JsonValue } from "@bufbuild/protobuf";
import { useState } from "preact/hooks";
import { request } from "../../api/http";
import { GetHistoryResponseSchema, Kind, type Memory, Origin } from "../../gen/nova/memory/v1/memory_pb";
import { useAnswer } from "../../identity/asking";
import { Twice } from "../../identity/forms";
import { pairedAs } from "../../identity/rights";
import { Sheet } from "../../views/parts";
import { useJob } from "../job";
import { Switch } from "../parts";
import { byline, capitalised, dateOf, headline } from "./words";

const MAX_CHARACTERS = 500;

/** Sends one change, and closes the sheet unless it is refused. */
function useChange(onClose: () => void) {
  const { run, report, busy } = useJob();
  const send = (route: string, body: JsonValue) =>
    run(async () => {
      await request(route, body);
      onClose();
      return undefined;
    });
  return { send, report, busy };
}

interface WordsProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  onInput(text: string): void;
}

function Words({ label, onInput, ...rest }: WordsProps) {
  return (
    <input
      {...rest}
      class="ws-input"
      aria-label={label}
      required
      maxLength={MAX_CHARACTERS}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

export function Adding({ kind, example, onClose }: { kind: Kind; example: string; onClose(): void }) {
  const [text, setText] = useState("");
  const [personal, setPersonal] = useState(false);
  const { send, report, busy } = useChange(onClose);
  const add = (event: Event) => {
    event.preventDefault();
    void send("memories", { drafts: [{ kind, text, personal }] });
  };
  return (
    <Sheet title={kind === Kind.FACT ? "Add a fact" : "Add a lesson"} onClose={onClose}>
      <form class="ws-plan" onSubmit={add}>
        <Words label="One plain sentence" placeholder={example} value={text} onInput={setText} />
        {!pairedAs.value && (
          <div class="ws-split">
            <span>
              <label for="memory-personal">Only for me</label>
              <small class="memory-help">Otherwise anyone in the house can ask for it.</small>
            </span>
            <Switch id="memory-personal" on={personal} onSet={setPersonal} />
          </div>
        )}
        {report}
        <button type="submit" class="button primary" aria-disabled={busy}>
          Remember it
        </button>
      </form>
    </Sheet>
  );
}

export function Opened({ memory, onClose }: { memory: Memory; onClose(): void }) {
  const { id, kind, waiting } = memory;
  const gap = kind === Kind.GAP;
  const [text, setText] = useState(gap ? "" : memory.text);
  const { send, report, busy } = useChange(onClose);
  const noticed = gap || kind === Kind.WARNING;
  const editable = kind !== Kind.WARNING && memory.provenance?.origin !== Origin.OUTSIDE;
  const save = (event: Event) => {
    event.preventDefault();
    void (gap ? send("memories", { drafts: [{ text, answers: id }] }) : send("memories/update", { id, text }));
  };
  const forget = () => void send("memories/forget", { ids: [id] });
  return (
    <Sheet title={headline(memory)} subtitle={<p class="small">{byline(memory)}</p>} onClose={onClose}>
      <form class="ws-plan" onSubmit={save}>
        {editable && (
          <Words
            label={gap ? "The answer" : "Its words"}
            placeholder={gap ? "The answer" : ""}
            value={text}
            onInput={setText}
          />
        )}
        {kind === Kind.FACT && !waiting && <History id={id} />}
        {report}
        <div class="answers">
          {noticed || waiting ? (
            <button type="button" class="button" onClick={forget}>
              Dismiss
            </button>
          ) : (
            <Twice ask="Forget it for good?" onPress={forget}>
              Forget
            </Twice>
          )}
          {editable && (
            <button type="submit" class="button primary" aria-disabled={busy}>
              {waiting ? "Keep" : "Save"}
            </button>
          )}
        </div>
      </form>
    </Sheet>
  );
}

function History({ id }: { id: string }) {
  const { answer } = useAnswer(GetHistoryResponseSchema, `memories/history?id=${id}`);
  const earlier = answer?.memories.filter((it) => it.validUntil) ?? [];
  if (earlier.length === 0) return null;
  return (
    <section aria-label="Before that">
      <h3 class="small">Before that</h3>
      <ul>
        {earlier.map(({ id, text, validFrom, validUntil }) => (
          <li key={id}>
            {capitalised(text)}
            <small class="memory-help">
              {dateOf(validFrom)} to {dateOf(validUntil)}
            </small>
          </li>
        ))}
      </ul>
    </section>
  );
}
