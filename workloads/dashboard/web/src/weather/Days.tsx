import type { Day, Units } from "../gen/nova/weather/v1/weather_pb";
import { Chance, degrees, Sky } from "./sky";

/** A date alone is read as midnight in UTC. */
const weekdays = new Intl.DateTimeFormat(undefined, { weekday: "long", timeZone: "UTC" });
const amounts = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 2 });

export function Days({ days, units }: { days: readonly Day[]; units: Units | undefined }) {
  const known = days.flatMap(({ conditions }) => [conditions?.low ?? [], conditions?.temperature ?? []].flat());
  const coldest = Math.min(...known);
  const share = (value: number) => (value - coldest) / (Math.max(...known) - coldest || 1);
  return (
    <section class="card forecast-days" aria-label="The days ahead">
      <ol>
        {days.map(({ date, daysAhead, conditions }) => {
          const { low, temperature: high, precipitation, precipitationChance } = conditions ?? {};
          const [from, to] = [low ?? high ?? coldest, high ?? low ?? coldest];
          return (
            <li key={date}>
              <span>{["Today", "Tomorrow"][daysAhead] ?? weekdays.format(new Date(date))}</span>
              <Sky condition={conditions?.condition} />
              {precipitationChance === undefined && precipitation ? (
                <span class="rain-chance">
                  {amounts.format(precipitation)} {units?.precipitation}
                </span>
              ) : (
                <Chance percent={precipitationChance} />
              )}
              <span class="small">{degrees(low)}</span>
              <span class="forecast-span" role="img" aria-label="to">
                <i style={{ "--from": share(from), "--to": share(to) }} />
              </span>
              <strong>{degrees(high)}</strong>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
