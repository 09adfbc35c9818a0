import { type Capability, type Color, type Device, Shape, type Value } from "../gen/nova/house/v1/model_pb";

type Pair = readonly [whenOn: string, whenOff: string];

/** Wording only, by capability or else by class. Whatever is not listed is On or Off. */
const STATES = new Map<string, Pair>([
  ["open", ["Open", "Closed"]],
  ["locked", ["Locked", "Unlocked"]],
  ["muted", ["Muted", "Not muted"]],
  ...["door", "garage_door", "window", "opening"].map((name): [string, Pair] => [name, ["Open", "Closed"]]),
  ...["motion", "occupancy", "presence", "smoke", "gas", "carbon_monoxide"].map((name): [string, Pair] => [
    name,
    ["Detected", "Clear"],
  ]),
  ["moisture", ["Wet", "Dry"]],
  ["battery", ["Low", "Normal"]],
  ["connectivity", ["Connected", "Disconnected"]],
  ["problem", ["Problem", "OK"]],
]);

const VERBS = new Map<string, Pair>([
  ["power", ["Turn on", "Turn off"]],
  ["open", ["Open", "Close"]],
  ["locked", ["Lock", "Unlock"]],
  ["muted", ["Mute", "Unmute"]],
]);

const LABELS = new Map([
  ["color", "Colour"],
  ["color_temperature", "Warmth"],
  ["target_temperature", "Target"],
  ["target_temperature_low", "Heat to"],
  ["target_temperature_high", "Cool to"],
  ["partlycloudy", "Partly cloudy"],
  ["not_home", "Away"],
]);

const numbers = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const collator = new Intl.Collator(undefined, { numeric: true });

export function byName(a: { name: string }, b: { name: string }): number {
  return collator.compare(a.name, b.name);
}

/** Makes "armed_away" readable, and leaves text that people wrote as it is. */
export function label(name: string): string {
  if (!/^[a-z][a-z0-9_-]*$/.test(name)) return name;
  return LABELS.get(name) ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll(/[_-]/g, " ");
}

export function hex({ red, green, blue }: Color): string {
  return `#${[red, green, blue].map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

export function formatNumber(number: number, unit: string): string {
  return numbers.format(number) + (/^(%|°.?|)$/.test(unit) ? unit : ` ${unit}`);
}

export function formatValue(capability: Capability, value: Value | undefined, deviceClass = ""): string {
  const kind = value?.kind;
  switch (kind?.case) {
    case "on": {
      const words = STATES.get(capability.shape === Shape.READING ? deviceClass : capability.name) ?? ["On", "Off"];
      return words[kind.value ? 0 : 1];
    }
    case "number":
      return formatNumber(kind.value, capability.unit);
    case "text":
      return deviceClass === "timestamp" && Date.parse(kind.value)
        ? moments.format(new Date(kind.value))
        : label(kind.value);
    case "color":
      return hex(kind.value);
    default:
      return "Unknown";
  }
}

/** The toggle that stands for the whole device, which a speaker's mute does not. */
export function mainToggle(device: Device): Capability | undefined {
  const first = device.capabilities.find((it) => it.shape !== Shape.READING);
  return first?.shape === Shape.TOGGLE ? first : undefined;
}

/** On the kitchen's screen, "Kitchen Ceiling Light" is "Ceiling Light". */
export function shortName(name: string, zoneName: string | undefined): string {
  const prefix = `${zoneName} `;
  if (!zoneName || !name.toLowerCase().startsWith(prefix.toLowerCase())) return name;
  const rest = name.slice(prefix.length);
  return /^\p{L}/u.test(rest) ? rest.charAt(0).toUpperCase() + rest.slice(1) : name;
}

/** A device's state in a few words. */
export function describeState(device: Device): string {
  if (!device.available) return "Offline";
  if (device.moving) return "Moving…";
  const known = device.capabilities.filter((it) => it.value);
  const state = known.find((it) => it === mainToggle(device)) ?? known.find((it) => it.shape === Shape.CHOICE);
  const readings = known.filter((it) => it.shape === Shape.READING);
  const words = [...(state ? [state] : []), ...readings.slice(0, 2)].map((it) =>
    it.name === "items" ? `${it.value?.kind.value} on the list` : formatValue(it, it.value, device.class),
  );
  return [...new Set(words)].join(" · ");
}

/** What the button that sets a toggle says. */
export function toggleVerb(capability: string, on: boolean): string {
  const verbs = capability === "power" ? undefined : VERBS.get(capability);
  return (verbs ?? ["On", "Off"])[on ? 0 : 1];
}

/** Names exactly what a button will do: "Unlock Front door". */
export function describeAction(deviceName: string, capability: string, value: Value | undefined): string {
  const kind = value?.kind;
  const set = (to: string) => `Set ${label(capability).toLowerCase()} of ${deviceName} to ${to}`;
  switch (kind?.case) {
    case "on": {
      const verb = VERBS.get(capability)?.[kind.value ? 0 : 1];
      return verb ? `${verb} ${deviceName}` : set(kind.value ? "on" : "off");
    }
    case "number":
      return set(numbers.format(kind.value));
    case "text":
      return `${deviceName}: ${label(capability).toLowerCase()} “${label(kind.value)}”`;
    case "color":
      return set(hex(kind.value));
    default:
      return `${label(capability)} ${deviceName}`;
  }
}
