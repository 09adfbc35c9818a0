import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import { byName } from "../../house/words";
import { edit } from "../model/drafts";
import { readPrice, tidy } from "../model/price";
import { textOf, valueAt } from "../model/spec";
import { devices } from "../model/store";
import { NumberInput, type Option, Select } from "../parts";
import { type FieldProps, Row } from "./Row";
import { ChoiceField } from "./simple";

const POWER = /^[mkM]?W$/;
const POWER_OR_ENERGY = /^[mkM]?Wh?$/;
const PRICE = /\/\s*[kM]?Wh$/i;

/** From these up, a bare number has probably been copied in cents. */
const LIKE_CENTS = { kWh: 2, day: 10 };

const priceField = (per: keyof typeof LIKE_CENTS) => (props: FieldProps) => {
  const { entry, path } = props;
  const value = valueAt(entry.spec, path);
  const [typed, setTyped] = useState("");
  const shown = readPrice(typed) === value ? typed : textOf(value);
  const converted = typeof value === "number" && Number(shown.replace(",", ".")) !== value;
  const doubted = typeof value === "number" && shown === typed && !converted && value >= LIKE_CENTS[per];
  return (
    <Row {...props}>
      {(ties) => (
        <>
          <div class="ws-number">
            <input
              {...ties}
              class="ws-input"
              autocomplete="off"
              value={shown}
              onInput={({ currentTarget: { value: text } }) => {
                setTyped(text);
                edit(entry, path, readPrice(text));
              }}
            />
            <span class="small">
              {converted && `= ${value} `}a {per}
            </span>
          </div>
          {doubted && (
            <button type="button" class="ws-link" onClick={() => edit(entry, path, tidy(value / 100))}>
              Is that in cents or pence? Use {tidy(value / 100)}
            </button>
          )}
        </>
      )}
    </Row>
  );
};

/** A number whose bounds are too wide to be worth showing. */
const amountField = (unit: string) => (props: FieldProps) => (
  <Row {...props}>
    {(ties) => (
      <div class="ws-number">
        <NumberInput
          {...ties}
          value={textOf(valueAt(props.entry.spec, props.path))}
          placeholder=""
          onSet={(value) => edit(props.entry, props.path, value)}
        />
        <span class="small">{unit}</span>
      </div>
    )}
  </Row>
);

const pickedField = (type: "date" | "time") => (props: FieldProps) => {
  const own = textOf(valueAt(props.entry.spec, props.path));
  return (
    <Row {...props}>
      {(ties) => (
        <input
          {...ties}
          class="ws-input"
          type={type}
          max={type === "date" ? "9999-12-31" : undefined}
          value={own ? own.padStart(5, "0") : ""}
          onInput={({ currentTarget: { value } }) => edit(props.entry, props.path, value || undefined)}
        />
      )}
    </Row>
  );
};

const twoDigits = (number: number) => String(number).padStart(2, "0");
const monthNames = new Intl.DateTimeFormat(undefined, { month: "long" });
const MONTHS = Array.from(
  { length: 12 },
  (_, at): Option => [twoDigits(at + 1), monthNames.format(new Date(2000, at))],
);
/** In a leap year. */
const daysIn = (month: string) => new Date(2000, Number(month), 0).getDate();

/** A season starts with a month and ends with one, unless a day is chosen. */
function MonthDayField(props: FieldProps) {
  const { entry, path } = props;
  const [month = "", day = ""] = textOf(valueAt(entry.spec, path)).split("-");
  const days = Array.from({ length: daysIn(month) }, (_, at): Option => [twoDigits(at + 1), String(at + 1)]);
  const choose = (it: string) => edit(entry, path, `${it}-${path.at(-1) === "last" ? daysIn(it) : "01"}`);
  return (
    <Row {...props}>
      {(ties) => (
        <div class="ws-number">
          <Select {...ties} value={month} options={month ? MONTHS : [["", "Choose…"], ...MONTHS]} onChoose={choose} />
          {month && (
            <Select
              aria-label="Day"
              value={day}
              options={days}
              onChoose={(it) => edit(entry, path, `${month}-${it}`)}
            />
          )}
        </div>
      )}
    </Row>
  );
}

const sensorField = (units: RegExp) => (props: FieldProps) => {
  const own = valueAt(props.entry.spec, props.path);
  const options = [...devices.value.values()].sort(byName).flatMap(({ id, entityId, name, capabilities }): Option[] => {
    const unit = capabilities[0]?.unit ?? "";
    // A manifest may name it either way.
    return units.test(unit) ? [[own === id ? id : entityId, `${name} (${unit})`]] : [];
  });
  return <ChoiceField {...props} options={options} unchosen="None" />;
};

const [KwhPriceField, DateField, TimeField] = [priceField("kWh"), pickedField("date"), pickedField("time")];

/** By "Kind.path", or for a Tariff, whose prices recur at every depth, by the end of the path. */
const FIELDS: readonly [RegExp, ComponentType<FieldProps>][] = [
  [/^Household\.energy\.(import|export)Meter$/, sensorField(POWER_OR_ENERGY)],
  [/^(Household\.energy\.powerMeter|Device\.power\.meter)$/, sensorField(POWER)],
  [/^(Household\.energy\.billing\.start|Tariff\.changes\.\d+\.from)$/, DateField],
  [/^Device\.power\.(watts|standbyWatts)$/, amountField("W")],
  [/^Tariff\b.*\.(price|exportPrice|markup)$/, KwhPriceField],
  [/^Tariff\b.*\.dailyCharge$/, priceField("day")],
  [/^Tariff\b.*\.(from|until)$/, TimeField],
  [/^Tariff\b.*\.season\.(first|last)$/, MonthDayField],
  [/^Tariff\b.*\.above$/, amountField("kWh")],
  [/^Tariff\b.*\.factor$/, amountField("")],
  [/^Tariff\b.*\.sensor$/, sensorField(PRICE)],
];

export function energyField(field: string): ComponentType<FieldProps> | undefined {
  return FIELDS.find(([pattern]) => pattern.test(field))?.[1];
}
