import { expect, test } from "vitest";
import { fromRule, ONCE, toRule } from "./repeat";

test.each([
  ["", "2027-03-11", ""],
  ["FREQ=HOURLY;INTERVAL=4;COUNT=6", "2027-03-11", "HOURLY"],
  ["FREQ=WEEKLY;INTERVAL=2;UNTIL=20270601T235959;BYDAY=MO,TH", "2027-03-11", "WEEKLY"],
  ["FREQ=MONTHLY;BYDAY=+2TH", "2027-03-11", "MONTHLY"],
  ["FREQ=MONTHLY;BYDAY=-1WE", "2027-03-31", "MONTHLY"],
  ["FREQ=MONTHLY;BYSETPOS=-1;BYMONTHDAY=28,29,30", "2027-03-30", "MONTHLY"],
  ["FREQ=MONTHLY", "2027-03-31", "OTHER"],
  ["FREQ=YEARLY;BYMONTH=11;BYDAY=+4TH", "2027-11-25", "OTHER"],
])("the editor gives %s back unchanged", (rule, date, unit) => {
  const repeat = fromRule(rule, date);
  expect([repeat.unit, toRule(repeat, date)]).toEqual([unit, rule]);
});

test("a monthly repeat from the 31st does not miss short months", () => {
  expect(toRule({ ...ONCE, unit: "MONTHLY" }, "2027-01-31")).toBe("FREQ=MONTHLY;BYSETPOS=-1;BYMONTHDAY=28,29,30,31");
});
