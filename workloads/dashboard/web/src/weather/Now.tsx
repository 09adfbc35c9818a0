import type { Conditions, Day, Units } from "../gen/nova/weather/v1/weather_pb";
import { glance } from "../house/screens";
import { degrees, Sky, skyWords } from "./sky";

const COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

export function Now({ now, today, units }: { now: Conditions; today: Day | undefined; units: Units | undefined }) {
  const { temperature: high, low } = today?.conditions ?? {};
  const from = now.windBearing === undefined ? "" : (COMPASS[Math.round(now.windBearing / 45) % 8] ?? "");
  const facts = [
    ["Feels like", now.feelsLike, degrees(now.feelsLike)],
    ["Wind", now.windSpeed, `${Math.round(now.windSpeed ?? 0)} ${units?.windSpeed ?? ""} ${from}`],
    ["Humidity", now.humidity, `${Math.round(now.humidity ?? 0)}%`],
    ["UV index", now.uvIndex, Math.round(now.uvIndex ?? 0)],
  ] as const;
  return (
    <section class="card forecast-now" aria-label="Now">
      <div class="forecast-headline">
        <Sky condition={now.condition} night={glance.value?.dark ?? false} />
        <strong>{degrees(now.temperature)}</strong>
        <p>
          {skyWords(now.condition)}
          <span class="small">
            {[high !== undefined && `High ${degrees(high)}`, low !== undefined && `Low ${degrees(low)}`]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </p>
      </div>
      <dl>
        {facts.map(
          ([label, known, text]) =>
            known !== undefined && (
              <div key={label}>
                <dt class="small">{label}</dt>
                <dd>{text}</dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
