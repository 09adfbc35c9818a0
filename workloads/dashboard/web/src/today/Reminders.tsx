import { AlarmClockPlus, Circle, CircleCheck, Repeat } from "lucide-preact";
import { type Reminder, State } from "../gen/nova/reminder/v1/reminder_pb";
import { zones } from "../house/store";
import { times } from "../views/time";
import { useReminderChange } from "./change";
import { capital, dayAndTime, daysAhead, instant } from "./when";

/** Upcoming ones shown before the rest are folded away. */
const MAX_UPCOMING = 8;

interface Props {
  readonly now: number;
  onOpen(reminder: Reminder): void;
  onChanged(): void;
}

export function Reminders({ reminders, ...props }: Props & { reminders: readonly Reminder[] }) {
  const { now } = props;
  const open = reminders.filter(({ state }) => state !== State.DONE);
  const today = open.filter(({ at }) => daysAhead(instant(at), now) <= 0);
  const upcoming = open.slice(today.length);
  // One that repeats is listed here for the time that was done, and above for its next.
  const done = reminders.filter(({ undoable, completedAt }) => undoable && daysAhead(instant(completedAt), now) === 0);
  const rows = (some: readonly Reminder[], ticked = false) => (
    <ul class="today-rows">
      {some.map((reminder) => (
        <Row key={reminder.id} reminder={reminder} ticked={ticked} {...props} />
      ))}
    </ul>
  );
  return (
    <>
      <section aria-label="Reminders today">
        <h2 class="section">Reminders</h2>
        {today.length > 0 ? (
          rows(today)
        ) : (
          <p class="small today-none">
            {reminders.length > 0
              ? "Nothing more today."
              : "None yet. Add one here, or say “remind me to call Sam at six”."}
          </p>
        )}
      </section>
      {upcoming.length > 0 && (
        <section aria-label="Upcoming">
          <h2 class="section">Upcoming</h2>
          {rows(upcoming.slice(0, MAX_UPCOMING))}
          {upcoming.length > MAX_UPCOMING && (
            <details class="today-more">
              <summary>{upcoming.length - MAX_UPCOMING} more</summary>
              {rows(upcoming.slice(MAX_UPCOMING))}
            </details>
          )}
        </section>
      )}
      {done.length > 0 && (
        <section aria-label="Done today">
          <h2 class="section">Done today</h2>
          {rows(done, true)}
        </section>
      )}
    </>
  );
}

function Row({ reminder, ticked, now, onOpen, onChanged }: Props & { reminder: Reminder; ticked: boolean }) {
  const due = !ticked && reminder.state === State.DUE;
  const { change, disabled, problem } = useReminderChange(reminder.id, due, onChanged);
  const text = capital(reminder.text);
  const at = instant(ticked ? reminder.completedAt : reminder.at);
  const when = daysAhead(at, now) === 0 ? times.value.format(at) : dayAndTime(at, now);
  const lead = ticked ? "Done at" : due ? "Due since" : reminder.state === State.SNOOZED ? "Snoozed until" : "";
  return (
    <li data-due={due} data-ticked={ticked}>
      <button
        type="button"
        class="round quiet"
        aria-label={`${ticked ? "Not done" : "Done"}: ${text}`}
        disabled={disabled}
        onClick={() => change(ticked ? "REOPEN" : "COMPLETE")}
      >
        {ticked ? <CircleCheck /> : <Circle />}
      </button>
      <button type="button" class="titles" aria-haspopup="dialog" onClick={() => onOpen(reminder)}>
        <strong>{text}</strong>{" "}
        <span class="small">
          {[`${lead} ${when}`, zones.value.get(reminder.zone)?.name].filter(Boolean).join(" · ")}
        </span>{" "}
        {!ticked && reminder.repeats && (
          <span class="small">
            <Repeat /> {capital(reminder.repeats)}
          </span>
        )}{" "}
        {!ticked && reminder.notes && <span class="small today-notes">{reminder.notes}</span>}
        {problem && <span role="alert">{problem}</span>}
      </button>
      {due && (
        <button
          type="button"
          class="round quiet"
          aria-label={`Snooze ${text}`}
          title="Snooze"
          disabled={disabled}
          onClick={() => change("SNOOZE")}
        >
          <AlarmClockPlus />
        </button>
      )}
    </li>
  );
}
