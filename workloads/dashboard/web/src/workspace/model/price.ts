import { readNumber } from "../parts";

const HUNDREDTHS = /^(p|pence|c|¢|cts?|cents?|[öø]re|gr|rp)$/i;
/** A sign, a symbol, the digits, a unit, what it is for, and a tax. */
const PRICE = /^(-?)\p{Sc}?([\d.,]+)(\p{L}*?|\p{Sc})(?:(?:\/|per)(?:kwh|day))?(?:\+([\d.,]+)%)?$/iu;

/** Floats leave noise in the last places: 24.31 / 100 is 0.24309999999999998. */
export const tidy = (price: number) => Number(price.toPrecision(14));

/**
 * Reads a price as a bill prints it, such as "24.31p", "€0,31" or "23.15p per kWh + 5%", in the currency's main
 * unit. What it cannot read is passed on as typed, so that the save says what is wrong with it.
 */
export function readPrice(text: string): number | string | undefined {
  if (text.trim() === "") return undefined;
  const [, sign, digits = "", unit = "", tax = "0"] = PRICE.exec(text.replaceAll(/\s/g, "")) ?? [];
  const [amount, percent] = [readNumber(digits), readNumber(tax)];
  const small = HUNDREDTHS.test(unit) || text.includes("¢");
  if (typeof amount !== "number" || typeof percent !== "number" || (/\p{L}/u.test(unit) && !small)) return text;
  return tidy(((sign ? -amount : amount) * (100 + percent)) / (small ? 10_000 : 100));
}
