import { devices } from "../../house/store";
import { byName } from "../../house/words";
import type { FieldProps } from "./Row";
import { ChoiceField } from "./simple";

export function CameraField(props: FieldProps) {
  const cameras = [...devices.value.values()].filter((it) => it.kind === "camera").sort(byName);
  return <ChoiceField {...props} options={cameras.map((it) => [it.entityId, it.name])} />;
}
