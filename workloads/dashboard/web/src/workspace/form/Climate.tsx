import type { Device } from "../../gen/nova/house/v1/model_pb";
import { zones } from "../../house/store";
import { byName, capabilityOf } from "../../house/words";
import { devices } from "../model/store";
import type { FieldProps } from "./Row";
import { ChoiceField, TicksField } from "./simple";

/** The devices that fit, those of the zone itself first. Nova's own thermostats are no equipment. */
function optionsFor(zone: string, fits: (device: Device) => boolean): [string, string][] {
  return [...devices.value.values()]
    .filter((it) => !it.entityId.startsWith("nova:") && it.members.length === 0 && fits(it))
    .sort((a, b) => Number(b.zone === zone) - Number(a.zone === zone) || byName(a, b))
    .map((it) => {
      const elsewhere = it.zone !== zone && zones.value.get(it.zone)?.name;
      return [it.id, elsewhere ? `${it.name} (${elsewhere})` : it.name];
    });
}

function hasMode(device: Device, ...wanted: string[]): boolean {
  const modes = device.kind === "climate" ? (capabilityOf(device, "mode")?.choices ?? []) : [];
  return modes.includes("off") && wanted.some((it) => modes.includes(it));
}

export function ThermometerField(props: FieldProps) {
  const options = optionsFor(props.entry.name, (it) => it.kind === "sensor" && it.class === "temperature");
  return <ChoiceField {...props} options={options} unchosen="A unit's own" />;
}

export function AirConditionersField(props: FieldProps) {
  return <TicksField {...props} options={optionsFor(props.entry.name, (it) => hasMode(it, "heat", "cool"))} />;
}

/** Only switches that are in the zone are offered: one elsewhere may be the freezer. */
export function HeatersField(props: FieldProps) {
  const zone = props.entry.name;
  const options = optionsFor(zone, (it) => hasMode(it, "heat") || (it.kind === "switch" && it.zone === zone));
  return <TicksField {...props} options={options} />;
}
