import { type Capability, type Device, Shape } from "../../gen/nova/house/v1/model_pb";
import { hex } from "../../house/words";

export type Setting = {
  readonly device?: string;
  readonly kind?: string;
  readonly capability: string;
  readonly value?: boolean | number | string;
};

/** What makes a room look as it does. What is playing, or locked, is no part of that. */
const MOOD = ["power", "brightness", "color_temperature", "color", "speed", "position", "open", "tilt"];

/** Heating taken in winter would come on in summer, and a plain switch may be the freezer. */
const MOOD_KINDS = ["light", "fan", "cover", "media_player"];

/** Each of these says all that the one before it would. */
const SUPERSEDED = new Map([
  ["open", "position"],
  ["color", "color_temperature"],
]);

export function settable(device: Device): Capability[] {
  return device.capabilities.filter((it) => it.shape !== Shape.READING && !it.takesText && !it.sensitive);
}

function reading({ value, min, max, shape }: Capability): Setting["value"] {
  const kind = value?.kind;
  if (kind?.case === "color") return hex(kind.value);
  if (kind?.case !== "number" || shape !== Shape.RANGE) return kind?.value;
  return Math.min(max, Math.max(min, Math.round(kind.value * 100) / 100));
}

/** A value to begin a new setting with. */
export function startingValue(capability: Capability): Setting["value"] {
  switch (capability.shape) {
    case Shape.TOGGLE:
      return true;
    case Shape.RANGE:
      return reading(capability) ?? capability.max;
    case Shape.CHOICE:
      return reading(capability) ?? capability.choices[0];
    case Shape.COLOR:
      return reading(capability) ?? "#ffb45e";
    default:
      return undefined;
  }
}

/** The settings that would bring these devices back to how they are now. */
export function capture(devices: readonly Device[]): Setting[] {
  // A group is taken through its members.
  const taken = devices.filter(
    (it) =>
      it.shown &&
      it.available &&
      !it.excluded &&
      it.members.length === 0 &&
      (MOOD_KINDS.includes(it.kind) || it.inEverything),
  );
  return taken.flatMap((device) => {
    const known = settable(device).filter((it) => MOOD.includes(it.name) && reading(it) !== undefined);
    // Setting the brightness of a lamp that is off would turn it on.
    const off = known.find((it) => it.name === "power" && reading(it) === false);
    return (off ? [off] : known)
      .filter((it) => !known.some((other) => other.name === SUPERSEDED.get(it.name)))
      .map((it) => ({ device: device.id, capability: it.name, value: reading(it) }));
  });
}

/** What can be set on a device, or on any device of a kind, over the widest range that one of them has. */
export function capabilitiesOf(devices: readonly Device[]): Capability[] {
  const found = new Map<string, Capability>();
  for (const next of devices.flatMap(settable)) {
    const { min, max, choices, value } = found.get(next.name) ?? next;
    found.set(next.name, {
      ...next,
      value: value ?? next.value,
      min: Math.min(min, next.min),
      max: Math.max(max, next.max),
      choices: [...new Set([...choices, ...next.choices])],
    });
  }
  return [...found.values()];
}
