import type { Usage } from "../gen/nova/energy/v1/energy_pb";

/** Stands where a figure is not known. */
export const UNKNOWN = "–";

/** Less than this is a restart or a meter's nightly reset, and not worth a remark. */
const NOTABLE_SECONDS = 5 * 60;

const formats = new Map<string, Intl.NumberFormat>();

/** Making a format takes far longer than using one, and a table uses hundreds. */
function format(options: Intl.NumberFormatOptions): Intl.NumberFormat {
  const key = JSON.stringify(options);
  const made = formats.get(key) ?? new Intl.NumberFormat(undefined, options);
  formats.set(key, made);
  return made;
}

export function number(value: number, places: number): string {
  return format({ maximumFractionDigits: places, signDisplay: "negative" }).format(value);
}

/** Formats a decimal string without making a float of it, to the currency's places unless told. */
export function money(amount: string, currency: string, options: Intl.NumberFormatOptions = {}): string {
  if (amount === "") return UNKNOWN;
  const style: Intl.NumberFormatOptions = currency
    ? { style: "currency", currency, currencyDisplay: "narrowSymbol" }
    : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return format({ signDisplay: "negative", ...style, ...options }).format(amount as Intl.StringNumericLiteral);
}

export const price = (amount: string, currency: string) => money(amount, currency, { maximumFractionDigits: 6 });

export const kwh = (value: number) => `${number(value, value < 10 ? 2 : value < 100 ? 1 : 0)} kWh`;

export function watts(value: number): string {
  const size = Math.abs(value);
  return size >= 1000 ? `${number(value / 1000, 2)} kW` : `${number(value, size < 10 ? 1 : 0)} W`;
}

export function length(seconds: number): string {
  const [unit, each] = seconds >= 172_800 ? ["day", 86_400] : seconds >= 3600 ? ["hour", 3600] : ["minute", 60];
  return format({ style: "unit", unit, unitDisplay: "long", maximumFractionDigits: 0 }).format(seconds / each);
}

export const hasGap = ({ missingSeconds }: { missingSeconds: number }) => missingSeconds >= NOTABLE_SECONDS;

/** What a figure leaves out. */
export function caveats(usage: Usage): string[] {
  return [
    hasGap(usage) && `${length(usage.missingSeconds)} not recorded`,
    usage.cost !== "" && usage.unpricedKwh >= 0.05 && `${kwh(usage.unpricedKwh)} had no price`,
  ].filter((it) => it !== false);
}

const calendarDays = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** Two dates such as "2027-03-31", which belong to no time zone. */
export function between(firstDay: string, lastDay: string): string {
  return calendarDays.formatRange(Date.parse(firstDay), Date.parse(lastDay));
}
