/** A repeat as the editor shows it. "OTHER" is a rule that only its own text can express. */
export interface Repeat {
  readonly unit: "" | "HOURLY" | "DAILY" | "WEEKLY" | "MONTHLY" | "YEARLY" | "OTHER";
  readonly interval: number;
  /** Empty for the start's own day. */
  readonly days: readonly string[];
  readonly monthly: Monthly;
  readonly ends: "never" | "until" | "count";
  readonly until: string;
  readonly count: number;
  readonly text: string;
}

type Monthly = "date" | "weekday" | "lastWeekday" | "lastDay";

export const DAYS = {
  MO: "Monday",
  TU: "Tuesday",
  WE: "Wednesday",
  TH: "Thursday",
  FR: "Friday",
  SA: "Saturday",
  SU: "Sunday",
} as const;

type Day = keyof typeof DAYS;

export const ONCE: Repeat = {
  unit: "",
  interval: 1,
  days: [],
  monthly: "date",
  ends: "never",
  until: "",
  count: 10,
  text: "",
};

const UNITS = ["HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"] as const;
const SHORTEST_MONTH = 28;

/** Dates are "2027-03-11". */
function weekdayOf(date: string): Day {
  return (Object.keys(DAYS)[(new Date(date).getUTCDay() + 6) % 7] ?? "MO") as Day;
}

export function chosenDays({ days }: Repeat, date: string): readonly string[] {
  return days.length > 0 ? Object.keys(DAYS).filter((day) => days.includes(day)) : [weekdayOf(date)];
}

/** The ways in which a date can come round each month, in words and as parts of a rule. */
export function monthlyWays(date: string): Record<Monthly, { words: string; rule: string }> {
  const day = Number(date.slice(8)) || 1;
  const week = Math.min(Math.ceil(day / 7), 4);
  const weekday = weekdayOf(date);
  const late = [28, 29, 30, 31].filter((candidate) => candidate <= day);
  return {
    // The plain rule would pass over every month that is too short.
    date:
      day > SHORTEST_MONTH
        ? { words: `Day ${day}, or a short month's last`, rule: `BYSETPOS=-1;BYMONTHDAY=${late}` }
        : { words: `Day ${day}`, rule: "" },
    weekday: {
      words: `The ${["first", "second", "third", "fourth"][week - 1]} ${DAYS[weekday]}`,
      rule: `BYDAY=+${week}${weekday}`,
    },
    lastWeekday: { words: `The last ${DAYS[weekday]}`, rule: `BYDAY=-1${weekday}` },
    lastDay: { words: "The last day", rule: "BYMONTHDAY=-1" },
  };
}

/** Spelt as Nova spells rules, so that one that is left alone is unchanged. */
export function toRule(repeat: Repeat, date: string): string {
  const { unit, interval, ends } = repeat;
  if (unit === "" || unit === "OTHER") return unit && repeat.text;
  return [
    `FREQ=${unit}`,
    interval > 1 && `INTERVAL=${interval}`,
    ends === "count" && `COUNT=${repeat.count}`,
    ends === "until" && repeat.until && `UNTIL=${repeat.until.replaceAll("-", "")}T235959`,
    unit === "WEEKLY" && repeat.days.length > 0 && `BYDAY=${chosenDays(repeat, date)}`,
    unit === "MONTHLY" && monthlyWays(date)[repeat.monthly].rule,
  ]
    .filter(Boolean)
    .join(";");
}

export function fromRule(rule: string, date: string): Repeat {
  if (!rule) return ONCE;
  const parts: Partial<Record<string, string>> = Object.fromEntries(rule.split(";").map((part) => part.split("=")));
  const unit = UNITS.find((known) => known === parts.FREQ) ?? "OTHER";
  const read: Repeat = {
    ...ONCE,
    unit,
    text: rule,
    interval: Number(parts.INTERVAL ?? 1),
    days: unit === "WEEKLY" ? (parts.BYDAY?.split(",") ?? []) : [],
    ends: parts.COUNT ? "count" : parts.UNTIL ? "until" : "never",
    count: Number(parts.COUNT ?? ONCE.count),
    until: parts.UNTIL?.replace(/(....)(..)(..).*/, "$1-$2-$3") ?? "",
  };
  // Speech says which day of the month, where the editor leaves it to the date.
  const day = Number(date.slice(8));
  const plain =
    unit === "MONTHLY" && day <= SHORTEST_MONTH ? rule.replace(new RegExp(`;BYMONTHDAY=${day}$`), "") : rule;
  const ways = (Object.keys(monthlyWays(date)) as Monthly[]).map((monthly) => ({ ...read, monthly }));
  return ways.find((way) => toRule(way, date) === plain) ?? { ...read, unit: "OTHER" };
}
