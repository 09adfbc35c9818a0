import { timestampMs } from "@bufbuild/protobuf/wkt";
import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { usePolled } from "../api/polled";
import {
  type GetHistoryResponse,
  GetHistoryResponseSchema,
  LineKind,
  type Usage,
} from "../gen/nova/energy/v1/energy_pb";
import { timeZone } from "../house/screens";
import { BillTable } from "./BillTable";
import { Chart, type Column } from "./Chart";
import { Modelled, Problem, Table } from "./parts";
import { between, caveats, hasGap, kwh, money, number, price, UNKNOWN } from "./words";

const POLL_MS = 60_000;

/** How each span's parts are named: on the axis, and in full. */
const SPANS = {
  Day: [{ hour: "numeric" }, { timeStyle: "short" }],
  Week: [{ weekday: "short" }, { weekday: "long", day: "numeric", month: "short" }],
  Month: [{ day: "numeric" }, { weekday: "short", day: "numeric", month: "short" }],
  Year: [{ month: "short" }, { month: "long", year: "numeric" }],
} satisfies Record<string, [Intl.DateTimeFormatOptions, Intl.DateTimeFormatOptions]>;

type Span = keyof typeof SPANS;

export function History() {
  const [span, setSpan] = useState<Span>("Week");
  const [date, setDate] = useState("");
  const [inKwh, setInKwh] = useState(false);
  const { value, problem } = usePolled(
    GetHistoryResponseSchema,
    `energy/history?span=SPAN_${span.toUpperCase()}&date=${date}`,
    POLL_MS,
  );
  // The last chart stays until the next arrives, so that the page does not jump, nor a button lose the focus.
  const shown = useRef<{ history: GetHistoryResponse; span: Span }>(undefined);
  if (value) shown.current = { history: value, span };
  const history = shown.current?.history;
  const priced = history?.total?.cost !== "";
  return (
    <section class="energy-panel energy-history" aria-label="History" aria-busy={!value && !problem}>
      <div class="energy-bar">
        <fieldset class="segments" aria-label="Span">
          {(Object.keys(SPANS) as Span[]).map((it) => (
            <button
              key={it}
              type="button"
              aria-pressed={it === span}
              onClick={() => {
                setSpan(it);
                if (!history?.nextDate) setDate("");
              }}
            >
              {it}
            </button>
          ))}
        </fieldset>
        {priced && (
          <fieldset class="segments" aria-label="Measure">
            {[false, true].map((it) => (
              <button key={String(it)} type="button" aria-pressed={it === inKwh} onClick={() => setInKwh(it)}>
                {it ? "kWh" : "Cost"}
              </button>
            ))}
          </fieldset>
        )}
      </div>
      <Problem text={problem} />
      {shown.current && <Drawn {...shown.current} inKwh={inKwh || !priced} onDate={setDate} />}
    </section>
  );
}

interface DrawnProps {
  readonly history: GetHistoryResponse;
  readonly span: Span;
  readonly inKwh: boolean;
  onDate(date: string): void;
}

function Drawn({ history, span, inKwh, onDate }: DrawnProps) {
  const { total, parts, currency, previousDate, nextDate } = history;
  const [open, setOpen] = useState(false);
  const zone = timeZone.value;
  const [short, full] = useMemo(
    () => SPANS[span].map((options) => new Intl.DateTimeFormat(undefined, { ...options, timeZone: zone })),
    [span, zone],
  );
  if (!total) return null;
  const name = (part: Usage, format = full) => (part.start && format?.format(timestampMs(part.start))) ?? "";
  const remarks = (part: Usage) => [...(part.modelled ? ["modelled"] : []), ...caveats(part)];
  const used = (part: Usage) => (part.recordedSeconds ? kwh(part.importedKwh) : UNKNOWN);
  const exported = (part: Usage) => (part.exportedKwh > 0 ? [`${kwh(part.exportedKwh)} exported`] : []);
  const columns = parts.map((part): Column => {
    const cost = Number(part.cost);
    const figures = [
      part.cost && money(part.cost, currency),
      part.recordedSeconds && used(part),
      ...exported(part),
      ...remarks(part),
    ];
    return {
      label: name(part, short),
      readout: `${name(part)}: ${figures.filter(Boolean).join(", ") || "nothing yet"}`,
      gap: hasGap(part),
      bars: inKwh
        ? [
            { value: part.importedKwh, look: part.modelled ? "modelled" : "imported" },
            { value: -part.exportedKwh, look: "exported" },
          ]
        : [{ value: cost, look: part.modelled ? "modelled" : cost < 0 ? "credit" : "cost" }],
    };
  });
  const title = span === "Year" ? history.firstDay.slice(0, 4) : between(history.firstDay, history.lastDay);
  const step = (label: string, date: string, Icon: typeof ChevronLeft) => (
    <button type="button" class="round" aria-label={label} aria-disabled={!date} onClick={() => date && onDate(date)}>
      <Icon />
    </button>
  );
  return (
    <>
      <div class="energy-bar energy-title">
        <div>
          <h2>{title}</h2>
          <p class="small">
            {total.cost && <strong>{money(total.cost, currency)} · </strong>}
            {[`${used(total)} used`, ...exported(total), ...caveats(total)].join(" · ")}{" "}
            <Modelled when={total.modelled} />
          </p>
        </div>
        {step("Earlier", previousDate, ChevronLeft)}
        {step("Later", nextDate, ChevronRight)}
      </div>
      <Chart
        key={history.firstDay + span}
        title={`${inKwh ? "kWh" : "Cost"}, ${title}. The figures follow in a table.`}
        columns={columns}
        tick={(value) =>
          inKwh ? number(value, 3) : money(value.toFixed(4), currency, { trailingZeroDisplay: "stripIfInteger" })
        }
      />
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>Show the figures</summary>
        {open && total.lines.length > 0 && (
          <Table
            title="Charges"
            headings={["Charge", "Quantity", "Price", "Amount"]}
            rows={total.lines.map((line) => [
              line.name,
              line.kind === LineKind.DAILY
                ? `${line.quantity} ${line.quantity === 1 ? "day" : "days"}`
                : kwh(line.quantity),
              price(line.price, currency),
              money(line.amount, currency),
            ])}
          />
        )}
        {open && (
          <Table
            title={title}
            headings={["When", "Used", "Exported", "Cost", "Remarks"]}
            rows={parts
              .filter((part) => part.recordedSeconds + part.missingSeconds > 0)
              .map((part) => [
                name(part),
                used(part),
                part.recordedSeconds ? kwh(part.exportedKwh) : UNKNOWN,
                money(part.cost, currency),
                remarks(part).join(", "),
              ])}
          />
        )}
        {open && history.bills.length > 0 && (
          <BillTable title="Bills in this time" bills={history.bills} currency={currency} />
        )}
      </details>
    </>
  );
}
