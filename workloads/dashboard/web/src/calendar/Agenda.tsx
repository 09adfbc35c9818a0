import "./calendar.css";
import { CloudOff } from "lucide-preact";
import { usePolled } from "../api/polled";
import { type Calendar, ListEventsResponseSchema } from "../gen/nova/calendar/v1/calendar_pb";
import { me } from "../identity/rights";
import { dayAndTime, instant } from "../today/when";
import { useNow } from "../views/time";
import { byDay, colourOf, type Day, hours } from "./days";

/** Nova answers from memory, so asking often costs little. */
const POLL_MS = 5_000;
/** The days that start beyond this many events are folded away. */
const UNFOLDED = 6;

/** The events of the coming days, as a part of the Today page. */
export function Agenda() {
  // A person's own events leave a wall panel the moment that their PIN runs out.
  return <Events key={me.value?.lentBy?.person ?? me.value?.person} />;
}

function Events() {
  const now = useNow(60_000);
  const { value, problem } = usePolled(ListEventsResponseSchema, "calendar/events", POLL_MS);
  if (!value) return problem ? <p class="small today-none">The calendars can't be shown. {problem}</p> : null;
  const { calendars, events, withheld } = value;
  if (calendars.length === 0) {
    if (withheld > 0) return null;
    return <p class="small today-none">Events appear here once a calendar is added in the workspace.</p>;
  }
  const days = byDay(value);
  const before = (index: number) => days.slice(0, index).flatMap((day) => day.events).length;
  const soon = days.filter((_, index) => before(index) < UNFOLDED);
  const draw = (day: Day) => <DayOfEvents key={day.date} day={day} calendars={calendars} now={now} />;
  return (
    <section class="agenda" aria-label="Calendar">
      {soon.slice(0, 1).map(draw)}
      {calendars
        .filter((it) => it.stale)
        .map(({ id, name, readAt, problem }) => (
          <p key={id} class="notice" role="status">
            <CloudOff />
            <span>
              <strong>
                {name} {readAt ? `may be out of date (read ${dayAndTime(instant(readAt), now)})` : "can't be read"}:
              </strong>{" "}
              {problem}.
            </span>
          </p>
        ))}
      {soon.slice(1).map(draw)}
      {soon.length < days.length && (
        <details class="today-more">
          <summary>{events.length - before(soon.length)} more in the week ahead</summary>
          {days.slice(soon.length).map(draw)}
        </details>
      )}
    </section>
  );
}

function DayOfEvents({ day, calendars, now }: { day: Day; calendars: readonly Calendar[]; now: number }) {
  // An empty day is a free one only if every calendar was read.
  const sure = calendars.every((it) => it.readAt && !it.stale);
  return (
    <>
      <h2 class="section">{day.title}</h2>
      {day.events.length === 0 ? (
        <p class="small today-none">{sure ? "Nothing is planned." : "Nothing that Nova knows of."}</p>
      ) : (
        <ul class="today-rows" aria-label={day.title}>
          {day.events.map((event, index) => {
            const calendar = calendars.find((it) => it.id === event.calendar);
            const details = [hours(event, day.date), event.location, calendars.length > 1 && calendar?.name];
            return (
              <li key={String(index)} data-over={instant(event.end) < now}>
                <span class="agenda-mark" style={{ background: calendar && colourOf(calendar) }} />
                <span class="titles">
                  <strong>{event.title || "Untitled"}</strong>
                  <span class="small">{details.filter(Boolean).join(" · ")}</span>
                </span>
              </li>
            );
          })}
        </ul>
      )}
    </>
  );
}
