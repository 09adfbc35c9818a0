import { timestampMs } from "@bufbuild/protobuf/wkt";
import { computed } from "@preact/signals";
import type { Hour } from "../gen/nova/weather/v1/weather_pb";
import { timeZone } from "../house/screens";
import { Chance, degrees, Sky } from "./sky";

const SHOWN = 24;
const labels = computed(() => new Intl.DateTimeFormat(undefined, { hour: "numeric", timeZone: timeZone.value }));
const clock = computed(
  () => new Intl.DateTimeFormat("en", { hour: "numeric", hourCycle: "h23", timeZone: timeZone.value }),
);

export function Hours({ hours }: { hours: readonly Hour[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it
    <section class="card forecast-hours" aria-label="Hour by hour" tabIndex={0}>
      <ol>
        {hours.slice(0, SHOWN).map(({ start, conditions }) => {
          const at = start ? timestampMs(start) : 0;
          const hour = Number(clock.value.format(at));
          return (
            <li key={at}>
              <span class="small">{labels.value.format(at)}</span>
              <Sky condition={conditions?.condition} night={hour < 6 || hour >= 19} />
              <strong>{degrees(conditions?.temperature)}</strong>
              <Chance percent={conditions?.precipitationChance} />
            </li>
          );
        })}
      </ol>
    </section>
  );
}
