import { type Capability, type Device, Shape } from "../../../gen/nova/house/v1/model_pb";
import { label, toggleVerb } from "../../../house/words";
import { entryOf, zonesAround } from "../../model/entries";
import { capabilitiesOf, startingValue, type Setting as Written } from "../../model/presets";
import { objectOf, textOf } from "../../model/spec";
import { devices } from "../../model/store";
import { capabilityLabel } from "../../model/wording";
import type { Option } from "../../parts";
import { SettingValue } from "../Presets";
import type { Slot } from "./Items";
import { deviceOptions, Part, Pick, Where } from "./parts";

/** Never part of a device's id. */
const EVERY = "every ";

type Plain = boolean | number | string;

/** What a routine may set. Of what needs an adult's tap, that is the safe values alone: it locks, and never unlocks. */
function allowed(among: readonly Device[]): Capability[] {
  const all = among.flatMap((it) => it.capabilities);
  const unguarded = (it: Capability) => ({ ...it, sensitive: it.sensitive && it.safeValues.length === 0 });
  return capabilitiesOf(among.map((it) => ({ ...it, capabilities: it.capabilities.map(unguarded) }))).map((it) => ({
    ...it,
    safeValues: all.find((other) => other.name === it.name && other.sensitive)?.safeValues ?? [],
  }));
}

/** One thing to do to a device. Unless its value is fixed, as that of "Close" is, a control follows it. */
interface Deed {
  readonly title: string;
  readonly capability: Capability;
  readonly fixed?: Plain;
}

function deedsOf(capability: Capability): Deed[] {
  const { name, shape, safeValues } = capability;
  const safe = safeValues.map((it) => it.kind.value as Plain);
  const values = safe.length > 0 || shape !== Shape.TOGGLE ? safe : [true, false];
  const set = `Set ${capabilityLabel(name).toLowerCase()}`;
  if (values.length === 0) return [{ capability, title: shape === Shape.COMMAND ? capabilityLabel(name) : set }];
  return values.map((fixed) => {
    const word = typeof fixed === "boolean" ? toggleVerb(name, fixed) : label(String(fixed));
    const isVerb = typeof fixed === "boolean" && word !== "On" && word !== "Off";
    return {
      capability,
      fixed,
      title: isVerb ? word : `${name === "power" ? "Turn" : `${set} to`} ${word.toLowerCase()}`,
    };
  });
}

function inZone(device: Device, zone: string): boolean {
  const entry = entryOf("Device", device.id);
  return !zone || (!!entry && zonesAround(entry).includes(zone));
}

/** A step that sets one device, or every device of a kind. */
export function Setting({ slot }: { slot: Slot }) {
  const { device, kind, zone, capability: name, value } = objectOf(slot.value);
  const broad = [...devices.value.values()].filter((it) => it.shown && !it.excluded && it.kind !== "routine");
  const reachedBy = (target: string) => {
    if (!target.startsWith(EVERY)) return [devices.value.get(target) ?? []].flat();
    const ofKind = broad.filter((it) => EVERY + it.kind === target);
    const there = ofKind.filter((it) => inZone(it, textOf(zone ?? slot.entry.spec.zone)));
    return there.length > 0 ? there : ofKind;
  };
  const target = kind ? EVERY + textOf(kind) : textOf(device);
  const deedsFor = (of: string) => allowed(reachedBy(of)).flatMap(deedsOf);
  const offered = deedsFor(target);
  const deed = offered.find((it) => it.capability.name === name && (it.fixed ?? value) === value);

  const aim = (next: string, found: Deed | undefined) => {
    if (!found) return;
    const start = found.fixed ?? startingValue(found.capability);
    slot.set({
      ...(next.startsWith(EVERY) ? { kind: next.slice(EVERY.length), ...(zone && { zone }) } : { device: next }),
      capability: found.capability.name,
      ...(start === undefined ? {} : { value: start }),
    });
  };
  const settable = (it: Device) => allowed([it]).length > 0 && it.id !== `routine.${slot.entry.name}`;
  const kinds = [...new Set(broad.filter(settable).map((it) => it.kind))]
    .sort()
    .map((it): Option => [EVERY + it, `Every ${label(it).toLowerCase()}`, "Several at once"]);

  return (
    <>
      <Pick
        label="Device"
        value={target}
        options={[...(target ? [] : [["", "Choose…"] as const]), ...kinds, ...deviceOptions(settable)]}
        onChoose={(next) => aim(next, deedsFor(next)[0])}
      />
      {kind && <Where slot={slot.at("zone")} />}
      {target && (
        <Pick
          label="Do"
          // What a manifest says and the form would not offer is shown as it is written.
          value={deed?.title ?? `${capabilityLabel(textOf(name))} ${textOf(value)}`}
          options={offered.map((it) => [it.title, it.title])}
          onChoose={(title) =>
            aim(
              target,
              offered.find((it) => it.title === title),
            )
          }
        />
      )}
      {deed && deed.fixed === undefined && deed.capability.shape !== Shape.COMMAND && (
        <Part label="To">
          {(id) => (
            <SettingValue
              id={id}
              capability={deed.capability}
              value={value as Written["value"]}
              onSet={(it) => slot.at("value").set(it)}
            />
          )}
        </Part>
      )}
    </>
  );
}
