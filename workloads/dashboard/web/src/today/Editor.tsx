import { useEffect, useState } from "preact/hooks";
import { decode, explain, newRequestId, request } from "../api/http";
import { PreviewRuleResponseSchema, type Reminder, State } from "../gen/nova/reminder/v1/reminder_pb";
import { zones } from "../house/store";
import { Sheet } from "../views/parts";
import { useAttempt, useReminderChange } from "./change";
import { Input, Problem, Select } from "./fields";
import { RepeatFields } from "./RepeatFields";
import { fromRule, toRule } from "./repeat";
import { Snoozes } from "./Snoozes";
import { capital, dayAndTime, instant, reading } from "./when";

const HOUR_MS = 3_600_000;
/** Typing pauses this long before Nova is asked what a rule comes to. */
const PAUSE_MS = 200;

interface Props {
  /** Absent for a new one. */
  readonly reminder: Reminder | undefined;
  /** Called whether or not anything changed. */
  onClose(): void;
}

export function Editor({ reminder, onClose }: Props) {
  const [first] = useState(() => reminder?.start ?? `${reading(Date.now() + HOUR_MS).slice(0, 13)}:00`);
  const [requestId] = useState(newRequestId);
  const [text, setText] = useState(reminder?.text ?? "");
  const [notes, setNotes] = useState(reminder?.notes ?? "");
  const [zone, setZone] = useState(reminder?.zone ?? "");
  const [date, setDate] = useState(first.slice(0, 10));
  const [time, setTime] = useState(first.slice(11, 16));
  const [firstRepeat] = useState(() => fromRule(reminder?.rule ?? "", date));
  const [repeat, setRepeat] = useState(firstRepeat);
  const { attempt, disabled, problem } = useAttempt();

  // What was left alone is sent back to the letter, since a new time or rule would start it afresh.
  const moved = !first.startsWith(`${date}T${time}`);
  const start = moved ? `${date}T${time}` : first;
  const rule = reminder && !moved && repeat === firstRepeat ? reminder.rule : toRule(repeat, date);

  function save(event: Event): void {
    event.preventDefault();
    void attempt(async () => {
      const draft = { text, notes, zone, start, rule };
      await (reminder
        ? request("reminders/update", { ...draft, id: reminder.id })
        : request("reminders", { ...draft, requestId }));
      onClose();
    });
  }

  const rooms = [...zones.value.values()].map(({ id, name }) => [id, name] as const);
  if (zone && !zones.value.has(zone)) rooms.push([zone, zone]);
  return (
    <Sheet title={reminder ? "Reminder" : "New reminder"} onClose={onClose}>
      <form class="today-form" onSubmit={save}>
        <Input type="text" label="Remind me to" maxLength={300} autofocus={!reminder} value={text} onValue={setText} />
        <div class="today-pair">
          <Input type="date" label={rule ? "From" : "Day"} max="2200-12-31" value={date} onValue={setDate} />
          <Input type="time" label="Time" value={time} onValue={setTime} />
        </div>
        <RepeatFields repeat={repeat} date={date} onChange={setRepeat} />
        {rule && date && time && <Forecast start={start} rule={rule} />}
        <Select label="Announce in" value={zone} choices={[["", "Every room"], ...rooms]} onValue={setZone} />
        <label class="today-field">
          Notes
          <textarea rows={2} maxLength={2000} value={notes} onInput={(event) => setNotes(event.currentTarget.value)} />
        </label>
        <footer>
          <Problem text={problem} />
          <button type="submit" class="button primary" disabled={disabled}>
            Save
          </button>
        </footer>
      </form>
      {reminder && <Further reminder={reminder} onChanged={onClose} />}
    </Sheet>
  );
}

/** What the repeat comes to, as Nova itself works it out. */
function Forecast({ start, rule }: { start: string; rule: string }) {
  const [said, setSaid] = useState("");
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const words = await request(`reminders/rule?${new URLSearchParams({ start, rule })}`).then((answer) => {
        const { repeats, times } = decode(PreviewRuleResponseSchema, answer);
        return `${capital(repeats)}. Next: ${times.map((at) => dayAndTime(instant(at), Date.now()).replaceAll(" ", "\u00a0")).join(" · ")}`;
      }, explain);
      if (wanted) setSaid(words);
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [start, rule]);
  return (
    <p class="small today-forecast" role="status">
      {said}
    </p>
  );
}

function Further({ reminder, onChanged }: { reminder: Reminder; onChanged(): void }) {
  const [sure, setSure] = useState(false);
  const { change, disabled, problem } = useReminderChange(reminder.id, reminder.state === State.DUE, onChanged);
  return (
    <>
      {reminder.state !== State.DONE && (
        <Snoozes disabled={disabled} onSnooze={(minutes) => change("SNOOZE", minutes)} />
      )}
      <button
        type="button"
        class="button today-delete"
        data-asking={sure}
        disabled={disabled}
        onClick={() => (sure ? change("DELETE") : setSure(true))}
      >
        {sure ? `Delete it${reminder.rule && " and all its repeats"}? Tap again` : "Delete"}
      </button>
      <Problem text={problem} />
    </>
  );
}
