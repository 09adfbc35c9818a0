import type { Calendar, Event, ListEventsResponse } from "../gen/nova/calendar/v1/calendar_pb";
import { instant } from "../today/when";
import { times } from "../views/time";

const COLOURS = ["#4a83d4", "#d9793a", "#a06cd5", "#2fa39a", "#d45b8a", "#a89a2c"];

export interface Day {
  readonly date: string;
  readonly title: string;
  readonly events: readonly Event[];
}

/** A date is the same day everywhere, so no clock of this device's may shift it. */
function spell(date: string, style: Intl.DateTimeFormatOptions): string {
  return new Date(date).toLocaleDateString(undefined, { ...style, timeZone: "UTC" });
}

/** Today, and the later days that have events. One that lasts several days stands under the first of them. */
export function byDay({ days, events }: ListEventsResponse): Day[] {
  return days
    .map((date, ahead) => ({
      date,
      title: ["On today", "Tomorrow"][ahead] ?? spell(date, { weekday: "long", day: "numeric", month: "long" }),
      events: events.filter(({ firstDay }) => (ahead === 0 ? firstDay <= date : firstDay === date)),
    }))
    .filter((day, ahead) => ahead === 0 || day.events.length > 0);
}

/** When an event is, as it reads under a day: "16:00 – 16:45", "All day, until Sun 14 Mar". */
export function hours(event: Event, date: string): string {
  const [start, end] = [event.start, event.end].map((at) => times.value.format(instant(at)));
  const last = event.lastDay > date ? spell(event.lastDay, { weekday: "short", day: "numeric", month: "short" }) : "";
  if (event.allDay) return last ? `All day, until ${last}` : "All day";
  const until = last ? `${last}, ${end}` : end;
  if (event.firstDay < date) return `Until ${until}`;
  return instant(event.start) === instant(event.end) ? `${start}` : `${start} – ${until}`;
}

/** One that has no colour gets one by its id, so that every screen shows it alike. */
export function colourOf({ id, color }: Pick<Calendar, "id" | "color">): string {
  const sum = [...id].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return color || (COLOURS[sum % COLOURS.length] as string);
}
