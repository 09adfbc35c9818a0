import { entriesOf, zonesAround } from "../model/entries";
import { devices } from "../model/store";
import type { FieldProps } from "./Row";
import { TicksField } from "./simple";

/** The lamps of a zone, and of the zones inside it. A group follows through its members. */
export function LampsField(props: FieldProps) {
  const lamps = entriesOf("Device").filter((entry) => {
    const device = devices.value.get(entry.name);
    return device?.kind === "light" && device.members.length === 0 && zonesAround(entry).includes(props.entry.name);
  });
  return <TicksField {...props} options={lamps.map((it) => [it.name, it.title])} />;
}
