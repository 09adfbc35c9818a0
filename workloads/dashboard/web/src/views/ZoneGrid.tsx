import { useComputed } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Screen } from "../gen/nova/panel/v1/panel_pb";
import { screens, summaries } from "../house/screens";
import { HOUSE, selectedZone, selectZone } from "../house/zones";
import { Icon } from "./Icon";
import { go, route } from "./route";

/** As many as fit in one row of the smallest wall panel. */
const ONE_ROW = 6;

/** Every zone, always in the same place, whatever is shown beneath. */
export function ZoneGrid() {
  const all = [...screens.value.values()];
  if (all.length === 0) return null;
  const columns = all.length > ONE_ROW ? Math.ceil(all.length / 2) : all.length;
  return (
    <nav class="zones" aria-label="Zones" style={{ "--columns": columns }}>
      {all.map((screen) => (
        <ZoneTile key={screen.zone} screen={screen} />
      ))}
    </nav>
  );
}

function ZoneTile({ screen }: { screen: Screen }) {
  const { zone } = screen;
  const summary = useComputed(() => summaries.value[zone]).value;
  const current = useComputed(() => selectedZone.value === zone && !route.value[0]).value;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (current) button.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [current]);
  return (
    <button
      type="button"
      ref={button}
      aria-current={current ? "page" : undefined}
      data-lit={summary?.lit}
      data-attention={summary?.attention}
      data-nests={screen.nests}
      onClick={() => {
        selectZone(zone);
        if (route.value[0]) go();
      }}
    >
      <Icon name={screen.icon} />
      <span class="titles">
        <strong>{zone === HOUSE ? "Whole house" : screen.title}</strong> <span>{summary?.text}</span>
      </span>
    </button>
  );
}
