import { useComputed } from "@preact/signals";
import { Lightbulb, LightbulbOff } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Screen, Section, Shortcut } from "../gen/nova/panel/v1/panel_pb";
import { screens, summaries } from "../house/screens";
import { frozen } from "../house/store";
import { actOnZone, pendingOn, touchOn, zoneSubject } from "../house/touches";
import { selectZone } from "../house/zones";
import { DeviceCard, ReadingTile } from "./DeviceCard";
import { Icon } from "./Icon";
import { Report } from "./parts";

/** More than fills any screen. A house without areas can have thousands in one section. */
const PAGE = 48;

export function ZoneView({ id }: { id: string }) {
  const screen = screens.value.get(id);
  if (!screen) return null;
  return (
    <>
      <ZoneHeader screen={screen} />
      {screen.sections.map((section) => (
        <SectionView key={section.zones.length > 0 ? "zones" : section.title} section={section} />
      ))}
      {screen.sections.length === 0 && (
        <p class="empty">Nothing is here yet. Give a device this area in Home Assistant, and it appears by itself.</p>
      )}
    </>
  );
}

function useZone(id: string) {
  return {
    summary: useComputed(() => summaries.value[id]).value,
    touch: useComputed(() => touchOn(zoneSubject(id))).value,
    pending: useComputed(() => pendingOn(zoneSubject(id))).value,
  };
}

function ZoneHeader({ screen }: { screen: Screen }) {
  const { summary, touch, pending } = useZone(screen.zone);
  const press = ({ action }: Shortcut) => ({
    "data-pending": action === pending,
    onClick: () => actOnZone(screen.zone, action),
  });
  return (
    <header class="zone-header">
      <div class="titles">
        <h1>{screen.title}</h1>
        <Report result={touch}>{summary?.text}</Report>
      </div>
      {screen.presets.length > 0 && (
        <fieldset class="presets" aria-label="Presets" disabled={frozen.value}>
          {screen.presets.map((preset) => (
            <button key={preset.label} type="button" class="button" {...press(preset)}>
              {preset.label}
            </button>
          ))}
        </fieldset>
      )}
      {screen.on && screen.off && (
        <fieldset class="segments" aria-label="All lights here" disabled={frozen.value}>
          <button type="button" aria-label="Lights on" {...press(screen.on)}>
            <Lightbulb /> {screen.on.label}
          </button>
          <button type="button" aria-label="Lights off" {...press(screen.off)}>
            <LightbulbOff /> {screen.off.label}
          </button>
        </fieldset>
      )}
    </header>
  );
}

function SectionView({ section: { title, zones, readings, cards } }: { section: Section }) {
  const [limit, setLimit] = useState(PAGE);
  const hidden = [zones, readings, cards].reduce((sum, all) => sum + Math.max(0, all.length - limit), 0);
  return (
    <section>
      {title && <h2 class="section">{title}</h2>}
      <div class="grid">
        {zones.slice(0, limit).map((id) => (
          <ZoneCard key={id} id={id} />
        ))}
        {cards.slice(0, limit).map((card) => (
          <DeviceCard key={card.device} card={card} />
        ))}
      </div>
      <div class="grid readings">
        {readings.slice(0, limit).map((card) => (
          <ReadingTile key={card.device} card={card} />
        ))}
      </div>
      {hidden > 0 && (
        <button type="button" class="button" onClick={() => setLimit(limit * 2)}>
          Show more ({hidden})
        </button>
      )}
    </section>
  );
}

function ZoneCard({ id }: { id: string }) {
  const { summary, touch, pending } = useZone(id);
  const screen = screens.value.get(id);
  if (!screen) return null;
  const lit = pending ? pending !== screen.off?.action : (summary?.lit ?? false);
  return (
    <article class="card zone" aria-label={screen.title} data-tint="lamp" data-on={summary?.lit}>
      <header>
        <button type="button" class="heading" onClick={() => selectZone(id)}>
          <span class="badge">
            <Icon name={screen.icon} />
          </span>
          <span class="titles">
            <span class="name">{screen.title}</span>
            <Report result={touch}>{summary?.text}</Report>
          </span>
        </button>
        {screen.on && (
          <div class="control" data-pending={pending !== undefined}>
            <button
              type="button"
              class="switch"
              role="switch"
              aria-checked={lit}
              aria-label={`${screen.title}: lights`}
              disabled={frozen.value}
              onClick={() => actOnZone(id, (lit ? screen.off : screen.on)?.action)}
            />
          </div>
        )}
      </header>
    </article>
  );
}
