import "./weather.css";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { CircleAlert } from "lucide-preact";
import { sentence } from "../api/http";
import { usePolled } from "../api/polled";
import { type GetWeatherResponse, GetWeatherResponseSchema } from "../gen/nova/weather/v1/weather_pb";
import { days, times } from "../views/time";
import { Days } from "./Days";
import { Hours } from "./Hours";
import { Now } from "./Now";
import { Radar } from "./Radar";

const EVERY_MS = 30_000;

export function Weather() {
  const { value, problem } = usePolled(GetWeatherResponseSchema, "weather", EVERY_MS);
  const warning = value && [problem, caveat(value)].join(" ").trim();
  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Weather</h1>
          {value?.readAt && (
            <span class="report">Forecast read at {times.value.format(timestampMs(value.readAt))}</span>
          )}
        </div>
      </header>
      {warning && (
        <p class="notice" role="status">
          <CircleAlert /> {warning}
        </p>
      )}
      {!value && problem && <p class="empty">{problem}</p>}
      {(value || problem) && (
        <div class="forecast">
          {value?.now && <Now now={value.now} today={value.days.find((day) => !day.daysAhead)} units={value.units} />}
          {value && value.hours.length > 0 && <Hours hours={value.hours} />}
          {value && value.days.length > 0 && <Days days={value.days} units={value.units} />}
          <Radar />
          {value?.attribution && <p class="small forecast-credit">{value.attribution}</p>}
        </div>
      )}
    </>
  );
}

function caveat({ problem, stale, readAt, now, hours, days: ahead, deviceName }: GetWeatherResponse): string {
  const why = problem && sentence(problem);
  if (stale && readAt) {
    const at = timestampMs(readAt);
    return `${why} This forecast is from ${days.value.format(at)} at ${times.value.format(at)}.`;
  }
  if (!now) return `${deviceName} can't be reached.`;
  return why || (hours.length + ahead.length === 0 ? `${deviceName} offers no forecast.` : "");
}
