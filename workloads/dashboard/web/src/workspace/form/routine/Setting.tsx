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

/** The values to choose among, or none for a capability that has a control of its own. */
function choicesOf({ shape, safeValues }: Capability): Plain[] {
  const safe = safeValues.map((it) => it.kind.value as Plain);
  return safe.length > 0 || shape !== Shape.TOGGLE ? safe : [true, false];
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
  const offered = allowed(reachedBy(target));
  const capability = offered.find((it) => it.name === name);

  const aim = (next: string, wanted?: string) => {
    const found = allowed(reachedBy(next)).find((it) => !wanted || it.name === wanted);
    if (!found) return;
    const start = choicesOf(found)[0] ?? startingValue(found);
    slot.set({
      ...(next.startsWith(EVERY) ? { kind: next.slice(EVERY.length), ...(zone && { zone }) } : { device: next }),
      capability: found.name,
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
        onChoose={(next) => aim(next)}
      />
      {kind && <Where slot={slot.at("zone")} />}
      {target && (offered.length > 1 || !capability || capability.shape === Shape.COMMAND) && (
        <Pick
          label="What"
          value={textOf(name)}
          options={offered.map((it) => [it.name, capabilityLabel(it.name)])}
          onChoose={(next) => aim(target, next)}
        />
      )}
      {capability && capability.shape !== Shape.COMMAND && (
        <To capability={capability} value={value as Written["value"]} onSet={(it) => slot.at("value").set(it)} />
      )}
    </>
  );
}

function To({ capability, value, onSet }: { capability: Capability; value: Written["value"]; onSet(it: Plain): void }) {
  const choices = choicesOf(capability);
  if (choices.length === 0) {
    return <Part label="To">{(id) => <SettingValue id={id} {...{ capability, value, onSet }} />}</Part>;
  }
  const word = (it: Plain) => (typeof it === "boolean" ? toggleVerb(capability.name, it) : label(String(it)));
  return (
    <Pick
      label="To"
      value={textOf(value)}
      options={choices.map((it) => [String(it), word(it)])}
      onChoose={(chosen) => onSet(choices.find((it) => String(it) === chosen) ?? chosen)}
    />
  );
}
