import { expect, test } from "vitest";
import { readPrice } from "./price";

test.each([
  ["0.2431", 0.2431],
  ["0,085", 0.085],
  ["24.31p", 0.2431],
  ["31,5 ct/kWh", 0.315],
  ["12.99¢", 0.1299],
  ["£0.53 per day", 0.53],
  ["0,31 €", 0.31],
  ["23.152p per kWh + 5%", 0.243096],
  ["-1.5c", -0.015],
  [" ", undefined],
])("%j is the price %j", (text, price) => {
  expect(readPrice(text)).toBe(price);
});

test.each(["1,234", "80 EUR/MWh", "cheap", "24p + VAT", "1.2.3"])("%j is not guessed at", (text) => {
  expect(readPrice(text)).toBe(text);
});
