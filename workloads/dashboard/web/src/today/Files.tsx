import { base64Encode } from "@bufbuild/protobuf/wire";
import { Download, Upload } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { decode, Refusal, request, sentence } from "../api/http";
import {
  type Ambiguity,
  DateOrder,
  ExportRemindersResponseSchema,
  type ImportedRow,
  type ImportRemindersResponse,
  ImportRemindersResponseSchema,
  Outcome,
} from "../gen/nova/reminder/v1/reminder_pb";
import { Sheet } from "../views/parts";
import { useAttempt } from "./change";
import { Problem } from "./fields";
import { capital, dayAndTime, instant } from "./when";

const MAX_KIB = 700;

const FORMATS = {
  FORMAT_CSV: "For a spreadsheet (CSV)",
  FORMAT_EVENTS: "For a calendar (iCalendar events)",
  FORMAT_TODOS: "For a task app (iCalendar to-dos)",
};

/** What needs a look comes first. */
const OUTCOMES = new Map([
  [Outcome.UNREADABLE, "Can't be read"],
  [Outcome.UPDATED, "Changed"],
  [Outcome.NEW, "New"],
  [Outcome.SKIPPED, "Left out"],
  [Outcome.SAME, "Already here"],
]);

interface Reading {
  readonly name: string;
  readonly file: string;
  readonly dateOrder: DateOrder;
  readonly preview: boolean;
}

/** Import, with a preview, and export. */
export function Files({ onClose }: { onClose(): void }) {
  const picker = useRef<HTMLInputElement>(null);
  const [last, setLast] = useState<Reading & { answer: ImportRemindersResponse }>();
  const { attempt, busy, disabled, problem } = useAttempt();

  async function read({ name, file, dateOrder, preview }: Reading): Promise<void> {
    const answer = await request("reminders/import", { file, dateOrder, preview });
    setLast({ name, file, dateOrder, preview, answer: decode(ImportRemindersResponseSchema, answer) });
  }

  async function choose(input: HTMLInputElement): Promise<void> {
    const chosen = input.files?.[0];
    // The same file can then be chosen again, once it is corrected.
    input.value = "";
    if (!chosen) return;
    setLast(undefined);
    if (chosen.size > MAX_KIB * 1024) throw new Refusal(`a file can be at most ${MAX_KIB} KiB`, 413);
    const file = base64Encode(new Uint8Array(await chosen.arrayBuffer()));
    await read({ name: chosen.name, file, dateOrder: DateOrder.UNSPECIFIED, preview: true });
  }

  const rows = last?.answer.rows ?? [];
  const taken = rows.filter(({ outcome }) => outcome === Outcome.NEW || outcome === Outcome.UPDATED).length;
  const counted = `${taken} reminder${taken === 1 ? "" : "s"}`;
  return (
    <Sheet title="Import and export" subtitle={last && <span class="report">{last.name}</span>} onClose={onClose}>
      <input
        ref={picker}
        type="file"
        hidden
        accept=".ics,.csv,.tsv,.txt,text/calendar,text/csv"
        onChange={({ currentTarget }) => attempt(() => choose(currentTarget))}
      />
      <button type="button" class="button" disabled={disabled} onClick={() => picker.current?.click()}>
        <Upload /> {last ? "Choose another file" : "Choose a file to import"}
      </button>
      <Problem text={problem} />
      {!last ? (
        <>
          <p class="small">
            iCalendar, or CSV with the headings Reminder and Date, and if you like Time, Repeat, Room and Notes. You see
            what it holds before anything is added.
          </p>
          <h3 class="section">Export</h3>
          {Object.entries(FORMATS).map(([format, label]) => (
            <button
              key={format}
              type="button"
              class="button"
              disabled={busy}
              onClick={() => attempt(() => save(format))}
            >
              <Download /> {label}
            </button>
          ))}
        </>
      ) : last.answer.ambiguity ? (
        <Question about={last.answer.ambiguity} onAnswer={(dateOrder) => attempt(() => read({ ...last, dateOrder }))} />
      ) : (
        <>
          <p role="status">
            {!last.preview
              ? `Imported ${counted}.`
              : taken > 0
                ? "Nothing is added yet."
                : "There is nothing new in it."}
          </p>
          {last.preview && taken > 0 && (
            <button
              type="button"
              class="button primary"
              disabled={disabled}
              onClick={() => attempt(() => read({ ...last, preview: false }))}
            >
              Import {counted}
            </button>
          )}
          {[...OUTCOMES].map(([outcome, title]) => (
            <Rows key={outcome} title={title} rows={rows.filter((row) => row.outcome === outcome)} />
          ))}
        </>
      )}
    </Sheet>
  );
}

async function save(format: string): Promise<void> {
  const { file, fileName, contentType } = decode(
    ExportRemindersResponseSchema,
    await request(`reminders/export?format=${format}`),
  );
  const href = URL.createObjectURL(new Blob([new Uint8Array(file)], { type: contentType }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Question({ about, onAnswer }: { about: Ambiguity; onAnswer(order: DateOrder): void }) {
  return (
    <>
      <p role="status">
        Line {about.line} says {about.value}. Which day is that? The other dates will be read in the same way.
      </p>
      <div class="today-pair">
        <button type="button" class="button" onClick={() => onAnswer(DateOrder.DAY_FIRST)}>
          {about.dayFirst}
        </button>
        <button type="button" class="button" onClick={() => onAnswer(DateOrder.MONTH_FIRST)}>
          {about.monthFirst}
        </button>
      </div>
    </>
  );
}

function Rows({ title, rows }: { title: string; rows: readonly ImportedRow[] }) {
  if (rows.length === 0) return null;
  const now = Date.now();
  return (
    <section aria-label={title}>
      <h3 class="section">
        {title} ({rows.length})
      </h3>
      <ul class="today-preview">
        {rows.map(({ line, reminder, remark, outcome }, index) => (
          <li key={index} class="titles" data-failed={outcome === Outcome.UNREADABLE}>
            <strong>{capital(reminder?.text || "Without a name")}</strong>{" "}
            {reminder?.at && (
              <span class="small">
                {[dayAndTime(instant(reminder.at), now), reminder.repeats].filter(Boolean).join(" · ")}
              </span>
            )}{" "}
            {remark && <span class="small">{sentence(line ? `line ${line}: ${remark}` : remark)}</span>}
          </li>
        ))}
      </ul>
    </section>
  );
}
