import { Count, Input, Select } from "./fields";
import { chosenDays, DAYS, monthlyWays, type Repeat, toRule } from "./repeat";

const UNITS = [
  ["", "Never"],
  ["DAILY", "Daily"],
  ["WEEKLY", "Weekly"],
  ["MONTHLY", "Monthly"],
  ["YEARLY", "Yearly"],
  ["HOURLY", "Hourly"],
  ["OTHER", "By a rule of my own"],
] as const;

const PLURALS = { HOURLY: "Hours", DAILY: "Days", WEEKLY: "Weeks", MONTHLY: "Months", YEARLY: "Years" };

const ENDS = [
  ["never", "Never"],
  ["until", "On a day"],
  ["count", "After some times"],
] as const;

interface Props {
  readonly repeat: Repeat;
  readonly date: string;
  onChange(repeat: Repeat): void;
}

export function RepeatFields({ repeat, date, onChange }: Props) {
  const set = (change: Partial<Repeat>) => onChange({ ...repeat, ...change });
  const { unit, ends } = repeat;
  const regular = unit !== "" && unit !== "OTHER";
  const ways = Object.entries(monthlyWays(date)).map(([way, { words }]) => [way as Repeat["monthly"], words] as const);
  return (
    <>
      <div class="today-pair">
        <Select
          label="Repeat"
          value={unit}
          choices={UNITS}
          onValue={(unit) => set({ unit, text: toRule(repeat, date) })}
        />
        {regular && (
          <Count
            label={`${PLURALS[unit]} apart`}
            value={repeat.interval}
            max={1000}
            onValue={(interval) => set({ interval })}
          />
        )}
      </div>
      {unit === "OTHER" && (
        <Input type="text" label="Rule (RFC 5545)" value={repeat.text} onValue={(text) => set({ text })} />
      )}
      {unit === "WEEKLY" && <Weekdays days={chosenDays(repeat, date)} onChange={(days) => set({ days })} />}
      {unit === "MONTHLY" && (
        <Select label="On" value={repeat.monthly} choices={ways} onValue={(monthly) => set({ monthly })} />
      )}
      {regular && (
        <div class="today-pair">
          <Select label="Ends" value={ends} choices={ENDS} onValue={(ends) => set({ ends })} />
          {ends === "until" && (
            <Input type="date" label="Last day" min={date} value={repeat.until} onValue={(until) => set({ until })} />
          )}
          {ends === "count" && (
            <Count label="Times in all" value={repeat.count} max={10_000} onValue={(count) => set({ count })} />
          )}
        </div>
      )}
    </>
  );
}

function Weekdays({ days, onChange }: { days: readonly string[]; onChange(days: string[]): void }) {
  return (
    <fieldset class="today-weekdays" aria-label="Days">
      {Object.entries(DAYS).map(([day, name]) => (
        <button
          key={day}
          type="button"
          class="round"
          aria-label={name}
          aria-pressed={days.includes(day)}
          onClick={() => onChange(days.includes(day) ? days.filter((other) => other !== day) : [...days, day])}
        >
          {name.slice(0, 2)}
        </button>
      ))}
    </fieldset>
  );
}
