import { devices } from "../../house/store";
import { byName } from "../../house/words";
import type { FieldProps } from "./Row";
import { ChoiceField } from "./simple";

export function WeatherDeviceField(props: FieldProps) {
  const services = [...devices.value.values()].filter((it) => it.kind === "weather").sort(byName);
  return <ChoiceField {...props} options={services.map((it) => [it.id, it.name])} unchosen="The first on the panel" />;
}
