import { useComputed } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { Control, isSettable } from "../controls/Control";
import { type Capability, type Device, Shape } from "../gen/nova/house/v1/model_pb";
import { zones } from "../house/store";
import { touchOn } from "../house/touches";
import { describeState, formatValue, hex, label, mainToggle, shortName } from "../house/words";
import { deviceIcon } from "./icons";
import { Report, Sheet } from "./parts";

/** A card holds a device's main toggle and one more control. The rest are a tap away. */
function arrange(device: Device): { toggle?: Capability; lead?: Capability; more: boolean } {
  const settable = device.capabilities.filter(isSettable);
  const first = (shape: Shape) => settable.find((capability) => capability.shape === shape);
  const toggle = mainToggle(device);
  const lead = first(Shape.RANGE) ?? first(Shape.CHOICE) ?? (toggle ? undefined : first(Shape.COMMAND));
  return { toggle, lead, more: device.capabilities.some((it) => it !== toggle && it !== lead) };
}

/** How many rows of the grid a card takes. */
export function rowsOf(device: Device): number {
  return arrange(device).lead ? 2 : 1;
}

function nameIn(device: Device): string {
  return shortName(device.name, zones.value.get(device.zone)?.name);
}

export function DeviceCard({ device }: { device: Device }) {
  const [expanded, setExpanded] = useState(false);
  const { toggle, lead, more } = arrange(device);
  const touch = useComputed(() => touchOn(device.id)).value;
  const Icon = deviceIcon(device);
  const colour = device.capabilities.find((it) => it.shape === Shape.COLOR)?.value?.kind;
  const report = <Report result={touch}>{describeState(device)}</Report>;
  const heading = (
    <>
      <span class="badge">
        <Icon />
      </span>
      <span class="titles">
        <span class="name">
          {nameIn(device)}
          {more && <ChevronRight />}
        </span>
        {report}
      </span>
    </>
  );
  return (
    <article
      class="card"
      aria-label={device.name}
      data-kind={device.kind}
      data-on={toggle?.value?.kind.value === true}
      data-offline={!device.available}
      style={{ "--lamp": colour?.case === "color" ? hex(colour.value) : undefined }}
    >
      <header>
        {more ? (
          <button type="button" class="heading" aria-haspopup="dialog" onClick={() => setExpanded(true)}>
            {heading}
          </button>
        ) : (
          <div class="heading">{heading}</div>
        )}
        {toggle && <Control device={device} capability={toggle} />}
      </header>
      {lead && <Control device={device} capability={lead} />}
      {expanded && (
        <Sheet title={device.name} subtitle={report} onClose={() => setExpanded(false)}>
          <div class="fields">
            {device.capabilities.map((capability) => (
              <Field key={capability.name} device={device} capability={capability} />
            ))}
          </div>
        </Sheet>
      )}
    </article>
  );
}

function Field({ device, capability }: { device: Device; capability: Capability }) {
  const { shape } = capability;
  if (shape !== Shape.READING && !isSettable(capability)) return null;
  return (
    <div class="field" data-shape={Shape[shape]} data-text={capability.takesText}>
      {shape !== Shape.RANGE && shape !== Shape.COMMAND && <span class="label">{label(capability.name)}</span>}
      {shape === Shape.READING ? (
        <strong>{formatValue(capability, capability.value, device.class)}</strong>
      ) : (
        <Control device={device} capability={capability} />
      )}
    </div>
  );
}

/** A device that can only be read. */
export function ReadingTile({ device }: { device: Device }) {
  const Icon = deviceIcon(device);
  return (
    <article class="reading" aria-label={device.name} data-offline={!device.available}>
      <Icon />
      <span class="titles">
        <strong>{describeState(device) || "Unknown"}</strong>
        <span>{nameIn(device)}</span>
      </span>
    </article>
  );
}
