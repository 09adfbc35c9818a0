import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { sentence } from "../api/http";
import { type Equipment, State, type Thermostat } from "../gen/nova/climate/v1/climate_pb";
import { formatNumber, label } from "../house/words";
import { times } from "../views/time";

export function clockTime(at: Timestamp): string {
  return times.value.format(timestampDate(at));
}

/** What Nova is doing. It says heating or cooling only of equipment that reports so. */
export function headline({ state, target, unit, until }: Thermostat): string {
  const goal = formatNumber(target, unit);
  const waiting = (verb: string) => (until ? `Will ${verb} from ${clockTime(until)}` : `Waiting to ${verb}`);
  const lines: Partial<Record<State, string>> = {
    [State.OFF]: "Off",
    [State.IDLE]: `Idle, set to ${goal}`,
    [State.HEATING]: `Heating to ${goal}`,
    [State.COOLING]: `Cooling to ${goal}`,
    [State.STARTING_TO_HEAT]: "Starting to heat",
    [State.STARTING_TO_COOL]: "Starting to cool",
    [State.WAITING_TO_HEAT]: waiting("heat"),
    [State.WAITING_TO_COOL]: waiting("cool"),
    [State.SUSPENDED]: until ? `Suspended until ${clockTime(until)}` : "Suspended",
    [State.UNABLE]: "Can't hold the temperature",
    [State.STOPPING]: "Switching off",
  };
  return lines[state] ?? "";
}

export function explanation({ reason }: Thermostat): string {
  return reason && sentence(reason);
}

export function describeEquipment({ available, mode, asked }: Equipment): string {
  if (!available) return "Unreachable";
  const now = mode === "heat" ? "Heating" : mode === "cool" ? "Cooling" : label(mode);
  return asked ? `${now}, asked to ${asked === "off" ? "stop" : asked}` : now;
}

/** "30 min", "2 h" or "1 h 5 min". */
export function span(minutes: number): string {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours > 0 && `${hours} h`, (rest > 0 || hours === 0) && `${rest} min`].filter(Boolean).join(" ");
}
