import { timestampMs } from "@bufbuild/protobuf/wkt";
import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { GetSummaryResponse } from "../gen/nova/energy/v1/energy_pb";
import { timeZone } from "../house/screens";
import { days, times } from "../views/time";
import { Modelled } from "./parts";
import { caveats, hasGap, kwh, length, money, price, UNKNOWN, watts } from "./words";

interface Props {
  readonly summary: GetSummaryResponse;
}

const DAY_MS = 86_400_000;
/** Devices listed before the rest are folded away. */
const MAX_LISTED = 8;
/** Less would show as zero. */
const LEAST_COST = 0.0005;

const dates = computed(
  () => new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: timeZone.value }),
);

export function PriceNow({ summary: { price: now, nextPrice: next, currency } }: Props) {
  if (!now) return null;
  const at = next?.from && timestampMs(next.from);
  const when = at && (at - Date.now() < DAY_MS ? times.value.format(at) : days.value.format(at));
  return (
    <p class="small">
      {now.name}: {price(now.perKwh, currency)} a kWh{next && `, then ${price(next.perKwh, currency)} from ${when}`}
    </p>
  );
}

interface FigureProps {
  readonly title: string;
  readonly value: string;
  readonly unit?: string;
  readonly modelled: boolean | undefined;
  readonly caveats?: readonly string[];
  readonly children: ComponentChildren;
}

function Figure({ title, value, unit, modelled = false, caveats = [], children }: FigureProps) {
  return (
    <article class="energy-figure" aria-label={title}>
      <h2>
        {title} <Modelled when={modelled} />
      </h2>
      <p>
        <strong>{value}</strong> {unit}
      </p>
      <p class="small">{children}</p>
      {caveats.map((caveat) => (
        <p key={caveat} class="small caveat">
          {caveat}
        </p>
      ))}
    </article>
  );
}

export function Figures({ summary: { now, today, period, projection, baseLoad, currency } }: Props) {
  const exporting = now && now.watts < 0;
  const flow = now ? `${exporting ? "Exporting" : "Drawing"} ${watts(Math.abs(now.watts))}` : "No reading yet";
  return (
    <div class="energy-figures">
      <Figure
        title="Now"
        value={now?.costPerHour ? money(now.costPerHour, currency) : now ? watts(now.watts) : UNKNOWN}
        unit={now?.costPerHour ? "an hour" : ""}
        modelled={now?.modelled}
      >
        {flow}
      </Figure>
      {today && (
        <Figure
          title="Today"
          value={today.cost ? money(today.cost, currency) : kwh(today.importedKwh)}
          modelled={today.modelled}
          caveats={caveats(today)}
        >
          {kwh(today.importedKwh)} used{today.exportedKwh > 0 && `, ${kwh(today.exportedKwh)} exported`}
        </Figure>
      )}
      {period && (
        <Figure
          title={projection ? "Projected bill" : "This bill so far"}
          value={money(projection?.cost ?? period.cost, currency)}
          modelled={projection?.modelled ?? period.modelled}
          caveats={
            projection
              ? hasGap(projection)
                ? [`${length(projection.missingSeconds)} estimated`]
                : []
              : caveats(period)
          }
        >
          {projection
            ? `${money(period.cost, currency)} so far; ends ${period.end && dates.value.format(timestampMs(period.end) - 1)}`
            : "A projection needs prices, and a day of readings"}
        </Figure>
      )}
      <Figure title="Base load" value={baseLoad ? watts(baseLoad.watts) : UNKNOWN} modelled={baseLoad !== undefined}>
        {baseLoad?.costPerYear && `${money(baseLoad.costPerYear, currency)} a year. `}
        {baseLoad
          ? `From ${baseLoad.fromMeter ? "the week's nights" : "the devices' standby"}`
          : "Known after a night of readings"}
      </Figure>
    </div>
  );
}

export function Devices({ summary: { devices, currency } }: Props) {
  const [all, setAll] = useState(false);
  const largest = Math.max(1, devices[0]?.demand?.watts ?? 0);
  return (
    <section class="energy-panel" aria-label="Devices">
      <h2>Devices</h2>
      {devices.length === 0 && (
        <p class="small">Plugs that measure power show here, and any device whose watts you give.</p>
      )}
      <ul class="energy-devices">
        {devices.slice(0, all ? undefined : MAX_LISTED).map(({ device, name, demand }) => (
          <li key={device}>
            <span>
              {name} <Modelled when={demand?.modelled ?? false} />
            </span>
            <span>
              <strong>{demand ? watts(demand.watts) : "No reading"}</strong>
              {demand && Math.abs(Number(demand.costPerHour)) >= LEAST_COST && (
                <span class="small">
                  {" "}
                  {money(demand.costPerHour, currency, { minimumFractionDigits: 3, maximumFractionDigits: 3 })} an hour
                </span>
              )}
            </span>
            <svg aria-hidden="true">
              <rect
                data-look={demand?.modelled ? "modelled" : "imported"}
                width={`${(100 * Math.max(0, demand?.watts ?? 0)) / largest}%`}
                height="100%"
                rx="3"
              />
            </svg>
          </li>
        ))}
      </ul>
      {devices.length > MAX_LISTED && (
        <button type="button" class="button quiet" onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${devices.length}`}
        </button>
      )}
    </section>
  );
}
