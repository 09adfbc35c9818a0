import type { FunctionComponent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { type Capability, type Device, Shape } from "../gen/nova/house/v1/model_pb";
import { staleness } from "../house/store";
import { pendingOn, setCapability } from "../house/touches";
import { label } from "../house/words";
import { Choice } from "./Choice";
import { Colour } from "./Colour";
import { Command } from "./Command";
import type { ControlProps } from "./props";
import { Range } from "./Range";
import { Toggle } from "./Toggle";

const CONTROLS: Partial<Record<Shape, FunctionComponent<ControlProps>>> = {
  [Shape.TOGGLE]: Toggle,
  [Shape.RANGE]: Range,
  [Shape.CHOICE]: Choice,
  [Shape.COLOR]: Colour,
  [Shape.COMMAND]: Command,
};

/** A touch's click comes a moment after the finger has lifted. */
const CLICK_MS = 100;

export function isSettable(capability: Capability): boolean {
  return capability.shape in CONTROLS;
}

/** Draws a capability by its shape alone. A shape that it does not know is left out. */
export function Control({ device, capability: live }: { device: Device; capability: Capability }) {
  const [held, setHeld] = useState<Capability>();
  useLayoutEffect(() => {
    if (!held) return;
    const done = new AbortController();
    const lift = () => setTimeout(() => done.signal.aborted || setHeld(undefined), CLICK_MS);
    addEventListener("pointerup", lift, { signal: done.signal });
    addEventListener("pointercancel", lift, { signal: done.signal });
    return () => done.abort();
  }, [held]);

  const capability = held ?? live;
  const pending = pendingOn(device.id, capability.name);
  // What a one-way device was last told may be wrong, so both directions stay on offer.
  const assumed = device.assumed && capability.shape === Shape.TOGGLE;
  const Shaped = CONTROLS[capability.shape];
  if (!Shaped) return null;
  return (
    <div class="control" data-pending={pending !== undefined} onPointerDownCapture={() => setHeld({ ...live })}>
      <Shaped
        capability={capability}
        value={assumed ? undefined : (pending ?? capability).value}
        name={`${device.name}: ${label(capability.name)}`}
        disabled={!device.available || staleness.value !== ""}
        onSet={(value) => {
          setHeld(undefined);
          return setCapability(device, capability.name, value);
        }}
      />
    </div>
  );
}
