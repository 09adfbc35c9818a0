import { useComputed } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { usePolled } from "../api/polled";
import { ListThermostatsResponseSchema } from "../gen/nova/climate/v1/climate_pb";
import { devices } from "../house/store";
import { ThermostatCard } from "./ThermostatCard";
import "./climate.css";

const POLL_MS = 3_000;

export function Climate() {
  const { value, problem, refresh } = usePolled(ListThermostatsResponseSchema, "climate", POLL_MS);
  // The house's own stream is quicker than the next poll to say that a thermostat has changed.
  const faces = useComputed(() =>
    JSON.stringify(
      [...devices.value.values()]
        .filter((device) => device.kind === "climate" && device.class === "zone")
        .map((device) => device.capabilities.map((it) => it.value?.kind.value)),
    ),
  ).value;
  const polled = useRef(faces);
  useEffect(() => {
    if (polled.current !== faces) refresh();
    polled.current = faces;
  }, [faces]);

  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Climate</h1>
        </div>
      </header>
      {problem && (
        <p class="notice" role="alert">
          {problem}
        </p>
      )}
      {value?.thermostats.length === 0 && (
        <p class="empty">
          No zone has its temperature held yet. In the workspace, open a zone and name its thermometer and its heaters
          or air conditioners under Climate.
        </p>
      )}
      <div class="grid thermostats">
        {value?.thermostats.map((thermostat) => (
          <ThermostatCard key={thermostat.zone} thermostat={thermostat} onChange={refresh} />
        ))}
      </div>
    </>
  );
}
