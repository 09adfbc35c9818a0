import { useComputed } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Right } from "../gen/nova/access/v1/access_pb";
import type { Capability } from "../gen/nova/house/v1/model_pb";
import { type Control as Description, Widget } from "../gen/nova/panel/v1/panel_pb";
import { devices, isLive } from "../house/store";
import { pendingOn, setCapability } from "../house/touches";
import { capabilityOf, formatValue } from "../house/words";
import { may } from "../identity/rights";
import { Choice } from "./Choice";
import { Colour } from "./Colour";
import { Command, TextCommand } from "./Command";
import type { ControlProps } from "./props";
import { Range } from "./Range";
import { Toggle } from "./Toggle";

const WIDGETS: Partial<Record<Widget, FunctionComponent<ControlProps>>> = {
  [Widget.SWITCH]: Toggle,
  [Widget.BUTTONS]: Toggle,
  [Widget.SLIDER]: Range,
  [Widget.STEPPER]: Range,
  [Widget.SEGMENTS]: Choice,
  [Widget.MENU]: Choice,
  [Widget.COLORS]: Colour,
  [Widget.BUTTON]: Command,
  [Widget.ENTRY]: TextCommand,
  [Widget.TEXT]: Reading,
  [Widget.MOMENT]: Reading,
};

/** A touch's click comes a moment after the finger has lifted. */
const CLICK_MS = 100;

export function isKnown(control: Description): boolean {
  return control.widget in WIDGETS;
}

interface Props {
  /** It must not change, so give the control a key. */
  readonly deviceId: string;
  readonly control: Description;
}

/** Draws a capability with the widget that Nova names. One that it does not know is left out. */
export function Control({ deviceId, control }: Props) {
  const device = useComputed(() => devices.value.get(deviceId)).value;
  const pending = useComputed(() => pendingOn(deviceId, control.capability)).value;
  const [held, setHeld] = useState<Capability>();
  useLayoutEffect(() => {
    if (!held) return;
    const done = new AbortController();
    const lift = () => setTimeout(() => done.signal.aborted || setHeld(undefined), CLICK_MS);
    addEventListener("pointerup", lift, { signal: done.signal });
    addEventListener("pointercancel", lift, { signal: done.signal });
    return () => done.abort();
  }, [held]);

  const live = capabilityOf(device, control.capability);
  const Drawn = WIDGETS[control.widget];
  if (!Drawn || !device || !live) return null;
  const capability = held ?? live;
  return (
    <div class="control" data-pending={pending !== undefined} onPointerDownCapture={() => setHeld({ ...live })}>
      <Drawn
        control={control}
        capability={capability}
        value={(pending ?? capability).value}
        name={control.device ? control.label : `${device.name}: ${control.label}`}
        disabled={!device.available || !isLive(device) || !may(Right.CONTROL)}
        onSet={(value) => {
          setHeld(undefined);
          return setCapability(deviceId, capability.name, value);
        }}
      />
    </div>
  );
}

function Reading({ control, capability }: ControlProps) {
  return <strong>{formatValue(control, capability)}</strong>;
}
