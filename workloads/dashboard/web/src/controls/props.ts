import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { type Capability, type Value, ValueSchema } from "../gen/nova/house/v1/model_pb";
import type { Control } from "../gen/nova/panel/v1/panel_pb";

/** All that a control is given: one capability, and never the device or the house. */
export interface ControlProps {
  readonly control: Control;
  readonly capability: Capability;
  /** The reading, or what was asked for while a touch is pending. */
  readonly value: Value | undefined;
  /** What a screen reader calls it. */
  readonly name: string;
  readonly disabled: boolean;
  /** Resolves to false unless the change was made. */
  readonly onSet: (value?: Value) => Promise<boolean>;
}

export function toValue(kind: MessageInitShape<typeof ValueSchema>["kind"]): Value {
  return create(ValueSchema, { kind });
}
