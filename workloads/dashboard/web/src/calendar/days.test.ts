import { create } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { expect, test } from "vitest";
import { EventSchema, ListEventsResponseSchema } from "../gen/nova/calendar/v1/calendar_pb";
import { byDay, hours } from "./days";

function event(title: string, from: string, to: string) {
  const [start, end] = [from, to].map((at) => timestampFromDate(new Date(`2027-03-${at}`)));
  const [firstDay, lastDay] = [from, to].map((at) => `2027-03-${at.slice(0, 2)}`);
  return create(EventSchema, { title, start, end, firstDay, lastDay, allDay: !from.includes("T") });
}

const days = ["2027-03-10", "2027-03-11", "2027-03-12", "2027-03-13"];

test("an event stands once, under the first of its days that is on show", () => {
  const events = [event("Visit", "08", "11"), event("Trip", "12", "15")];
  const shown = byDay(create(ListEventsResponseSchema, { days, events }));
  expect(shown.map((day) => [day.date, ...day.events.map((it) => it.title)])).toEqual([
    ["2027-03-10", "Visit"],
    ["2027-03-12", "Trip"],
  ]);
  expect(shown[1]?.title).toContain("Friday");
});

test.each([
  ["10", "10", /^All day$/],
  ["08", "14", /^All day, until Sun/],
  ["10T10:15", "10T10:15", /^10:15[^–]*$/],
  ["10T10:15", "10T11:45", /^10:15.* – 11:45/],
  ["10T10:15", "11T11:45", /^10:15.* – Thu.*11:45/],
  ["09T10:15", "10T11:45", /^Until 11:45/],
])("from the %s to the %s reads as %s", (from, to, words) => {
  expect(hours(event("", from, to), "2027-03-10")).toMatch(words);
});
