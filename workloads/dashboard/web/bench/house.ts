import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Hass } from "../e2e/support/hass";

const READINGS_A_SECOND = 20;

interface State {
  entity_id: string;
  state: string;
  attributes: Record<string, unknown>;
  last_changed: string;
}

export const tokenOf = (hass: Hass) => readFileSync(hass.tokenFile, "utf8").trim();

async function ask(hass: Hass, path: string, body?: object): Promise<State[]> {
  const response = await fetch(`${hass.url}/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${tokenOf(hass)}` },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`Home Assistant answered ${path} with ${response.status}`);
  return response.json();
}

/** Puts every entity back in its first state. */
export async function reset(hass: Hass): Promise<void> {
  await ask(hass, "services/described_house/reset", { setup: {} });
}

/** Lists each entity with its state. */
export async function snapshot(hass: Hass): Promise<string> {
  return (await ask(hass, "states")).map((it) => `${it.entity_id}=${it.state}`).join();
}

/** Switches a light, and returns the time that Home Assistant gives for the change. */
export async function switchLight(hass: Hass, light: string, on: boolean): Promise<number> {
  const changed = await ask(hass, `services/light/turn_${on ? "on" : "off"}`, { entity_id: light });
  const state = changed.find((it) => it.entity_id === light);
  if (!state) throw new Error(`${light} did not change`);
  return Date.parse(state.last_changed);
}

/** Keeps the house's power meters changing while the work is done. */
export async function whileBusy<T>(hass: Hass, work: () => Promise<T>): Promise<T> {
  const meters = (await ask(hass, "states")).filter((it) => it.attributes.device_class === "power");
  let done = false;
  const reporting = async () => {
    for (let count = 0; !done; count++) {
      // A step that shares no factor with their number visits them all, across the rooms.
      const meter = meters[(count * 7) % meters.length];
      if (!meter) throw new Error("the house has no power meters");
      const watts = String(count % 997);
      await Promise.all([hass.setState(meter.entity_id, watts, meter.attributes), sleep(1000 / READINGS_A_SECOND)]);
    }
  };
  const working = work().finally(() => {
    done = true;
  });
  return (await Promise.all([working, reporting()]))[0];
}
