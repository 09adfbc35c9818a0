import { create, type JsonObject } from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { useComputed } from "@preact/signals";
import { CircleAlert, Flame, Hand, Hourglass, type LucideIcon, Snowflake, Thermometer, Timer } from "lucide-preact";
import { useState } from "preact/hooks";
import { explain, newRequestId, request } from "../api/http";
import { Control } from "../controls/Control";
import { State, type Thermostat } from "../gen/nova/climate/v1/climate_pb";
import { ControlSchema, Widget } from "../gen/nova/panel/v1/panel_pb";
import { frozen } from "../house/store";
import { touchOn } from "../house/touches";
import { formatNumber } from "../house/words";
import { Report, Sheet } from "../views/parts";
import { useNow } from "../views/time";
import { clockTime, describeEquipment, explanation, headline, span } from "./words";

const POWER = create(ControlSchema, { capability: "power", label: "Power", widget: Widget.SWITCH });
const TARGET = create(ControlSchema, { capability: "target_temperature", label: "Target", widget: Widget.STEPPER });
const MODE = create(ControlSchema, { capability: "mode", label: "Mode", widget: Widget.SEGMENTS });

const TIMER_MINUTES = [15, 30, 60, 120, 240, 480];
const MINUTE_MS = 60_000;

const ICONS: Partial<Record<State, LucideIcon>> = {
  [State.HEATING]: Flame,
  [State.COOLING]: Snowflake,
  [State.WAITING_TO_HEAT]: Hourglass,
  [State.WAITING_TO_COOL]: Hourglass,
  [State.SUSPENDED]: Hand,
  [State.UNABLE]: CircleAlert,
};

interface Props {
  readonly thermostat: Thermostat;
  onChange(): void;
}

export function ThermostatCard({ thermostat, onChange }: Props) {
  const { zone, zoneName, device, state, temperature, unit, offAt, equipment } = thermostat;
  const [choosing, setChoosing] = useState(false);
  const [problem, setProblem] = useState("");
  const touch = useComputed(() => touchOn(device)).value;
  const now = useNow(MINUTE_MS / 4);
  const Mark = ICONS[state] ?? Thermometer;

  async function post(route: string, fields: JsonObject = {}): Promise<void> {
    setChoosing(false);
    try {
      await request(`climate/${route}`, { zone, ...fields });
      setProblem("");
    } catch (error) {
      setProblem(explain(error));
    }
    onChange();
  }

  return (
    <article class="card thermostat" aria-label={zoneName} data-on={thermostat.on} data-state={State[state]}>
      <header>
        <span class="heading">
          <span class="badge">
            <Mark />
          </span>
          <span class="titles">
            <h2 class="name">{zoneName}</h2>
            <Report result={touch?.phase === "verified" ? undefined : touch}>{headline(thermostat)}</Report>
          </span>
        </span>
        <Control deviceId={device} control={POWER} />
      </header>

      {thermostat.reason && (
        <div class="why">
          <span role="status">{explanation(thermostat)}</span>
          {state === State.SUSPENDED && (
            <button type="button" class="button primary" disabled={frozen.value} onClick={() => post("resume")}>
              Resume
            </button>
          )}
        </div>
      )}

      <div class="degrees">
        <p>
          <strong>{temperature === undefined ? "–" : formatNumber(temperature, unit)}</strong>
          <span class="small">
            {temperature === undefined ? "No reading" : thermostat.thermistor ? "At the unit" : "In the room"}
          </span>
        </p>
        <Control deviceId={device} control={TARGET} />
      </div>

      <div class="choices">
        <Control deviceId={device} control={MODE} />
        <button
          type="button"
          class="button"
          aria-haspopup="dialog"
          disabled={frozen.value}
          onClick={() => setChoosing(true)}
        >
          <Timer /> {offAt ? `Off at ${clockTime(offAt)}` : "Off-timer"}
        </button>
      </div>

      <ul class="small">
        {equipment.map((it) => (
          <li key={it.device}>
            {it.name}: {describeEquipment(it)}
          </li>
        ))}
      </ul>
      {problem && (
        <p class="notice" role="alert">
          {problem}
        </p>
      )}

      {choosing && (
        <Sheet
          title={`Switch ${zoneName} off in`}
          subtitle={
            offAt && (
              <span class="report">
                Now set for {clockTime(offAt)}, in{" "}
                {span(Math.max(1, Math.round((timestampMs(offAt) - now) / MINUTE_MS)))}
              </span>
            )
          }
          onClose={() => setChoosing(false)}
        >
          <div class="off-timers">
            {TIMER_MINUTES.map((minutes) => (
              <button
                key={minutes}
                type="button"
                class="button"
                onClick={() => post("off-timer", { requestId: newRequestId(), delay: `${minutes * 60}s` })}
              >
                {span(minutes)}
              </button>
            ))}
            {offAt && (
              <button type="button" class="button cancel" onClick={() => post("off-timer/cancel")}>
                Cancel the timer
              </button>
            )}
          </div>
        </Sheet>
      )}
    </article>
  );
}
