import { useComputed, useSignal } from "@preact/signals";
import { ChevronRight, History } from "lucide-preact";
import { useState } from "preact/hooks";
import { Control, isKnown } from "../controls/Control";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Card, type Control as Description, Place, Widget } from "../gen/nova/panel/v1/panel_pb";
import { devices, isLive } from "../house/store";
import { touchOn } from "../house/touches";
import { capabilityOf, describeState, hex } from "../house/words";
import { withinReach } from "../identity/rights";
import { Icon } from "./Icon";
import { Report, Sheet } from "./parts";
import { href } from "./route";

/** These say their own name. */
const LABELLED = [Widget.SLIDER, Widget.STEPPER, Widget.BUTTON, Widget.ENTRY];

/** Follows a card's own devices, so that a change elsewhere draws nothing here. */
function useLive(card: Card) {
  const current = useSignal(card);
  current.value = card;
  return {
    device: useComputed(() => devices.value.get(current.value.device)).value,
    state: useComputed(() => describeState(current.value, devices.value)).value,
    touch: useComputed(() => touchOn(current.value.device, ...current.value.controls.map((it) => it.device))).value,
  };
}

export function DeviceCard({ card }: { card: Card }) {
  const [expanded, setExpanded] = useState(false);
  const { device, state, touch } = useLive(card);
  if (!device) return null;
  const head = card.controls.find((it) => it.place === Place.HEAD);
  const body = card.controls.find((it) => it.place === Place.BODY);
  const colour = device.capabilities.find((it) => it.value?.kind.case === "color")?.value?.kind;
  const report = <Report result={touch}>{state}</Report>;
  return (
    <article
      class="card"
      aria-label={device.name}
      data-tint={card.tint}
      data-on={capabilityOf(device, head?.capability ?? "")?.value?.kind.value === true}
      data-offline={!device.available}
      data-live={isLive(device)}
      style={{
        "--tint": `var(--color-${card.tint})`,
        "--lamp": colour?.case === "color" ? hex(colour.value) : undefined,
      }}
    >
      <header>
        <button type="button" class="heading" aria-haspopup="dialog" onClick={() => setExpanded(true)}>
          <span class="badge">
            <Icon name={card.icon} />
          </span>
          <span class="titles">
            <span class="name">
              {card.title}
              {card.controls.some((it) => !it.place) && <ChevronRight />}
            </span>
            {report}
          </span>
        </button>
        {head && <Control key={head.capability} deviceId={card.device} control={head} />}
      </header>
      {body && <Control key={body.capability} deviceId={card.device} control={body} />}
      {expanded && (
        <Sheet title={device.name} subtitle={report} onClose={() => setExpanded(false)}>
          <div class="fields">
            {card.controls.filter(isKnown).map((control) => (
              <Field
                key={`${control.device} ${control.capability}`}
                deviceId={control.device || card.device}
                control={control}
              />
            ))}
          </div>
          {withinReach(Right.ACTIVITY) && (
            <a class="button quiet" href={href("activity", card.device)}>
              <History /> Who changed it
            </a>
          )}
        </Sheet>
      )}
    </article>
  );
}

function Field({ deviceId, control }: { deviceId: string; control: Description }) {
  return (
    <div class="field" data-widget={Widget[control.widget]}>
      {!LABELLED.includes(control.widget) && <span class="label">{control.label}</span>}
      <Control deviceId={deviceId} control={control} />
    </div>
  );
}

/** A device that can only be read. */
export function ReadingTile({ card }: { card: Card }) {
  const { device, state } = useLive(card);
  if (!device) return null;
  return (
    <article class="reading" aria-label={device.name} data-offline={!device.available} data-live={isLive(device)}>
      <Icon name={card.icon} />
      <span class="titles">
        <strong>{state || "Unknown"}</strong>
        <span>{card.title}</span>
      </span>
    </article>
  );
}
