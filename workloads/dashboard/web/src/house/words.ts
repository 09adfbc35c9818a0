import type { Capability, Color, Device, Value } from "../gen/nova/house/v1/model_pb";
import { type Card, type Control, Widget } from "../gen/nova/panel/v1/panel_pb";

type Pair = readonly [whenOn: string, whenOff: string];

const VERBS = new Map<string, Pair>([
  ["power", ["Turn on", "Turn off"]],
  ["open", ["Open", "Close"]],
  ["locked", ["Lock", "Unlock"]],
  ["muted", ["Mute", "Unmute"]],
]);

const numbers = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const collator = new Intl.Collator(undefined, { numeric: true });

export function byName(a: { name: string }, b: { name: string }): number {
  return collator.compare(a.name, b.name);
}

/** Makes "armed_away" readable, and leaves text that people wrote as it is. */
export function label(name: string): string {
  if (!/^[a-z][a-z0-9_-]*$/.test(name)) return name;
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll(/[_-]/g, " ");
}

export function hex({ red, green, blue }: Color): string {
  return `#${[red, green, blue].map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

export function formatNumber(number: number, unit: string): string {
  return numbers.format(number) + (/^(%|°.?|)$/.test(unit) ? unit : ` ${unit}`);
}

/** What a control calls one of its values. */
export function wordFor({ words }: Control, value: string): string {
  return (Object.hasOwn(words, value) && words[value]) || label(value);
}

export function formatValue(control: Control, capability: Capability | undefined): string {
  const kind = capability?.value?.kind;
  switch (kind?.case) {
    case "on":
      return wordFor(control, kind.value ? "on" : "off");
    case "number":
      return formatNumber(kind.value, capability?.unit ?? "");
    case "text":
      return control.widget === Widget.MOMENT && Date.parse(kind.value)
        ? new Date(kind.value).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })
        : wordFor(control, kind.value);
    case "color":
      return hex(kind.value);
    default:
      return "Unknown";
  }
}

export function capabilityOf(device: Device | undefined, name: string): Capability | undefined {
  return device?.capabilities.find((it) => it.name === name);
}

/** A card's state in a few words. */
export function describeState(card: Card, devices: ReadonlyMap<string, Device>): string {
  const main = devices.get(card.device);
  if (!main?.available) return "Offline";
  if (main.moving) return "Moving…";
  const words = card.controls.flatMap((control) => {
    const capability = capabilityOf(devices.get(control.device || card.device), control.capability);
    return control.tellsState && capability?.value
      ? [`${formatValue(control, capability)} ${control.suffix}`.trim()]
      : [];
  });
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
