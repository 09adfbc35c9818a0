import { useComputed } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Screen } from "../gen/nova/panel/v1/panel_pb";
import { look, screens, summaries } from "../house/screens";
import { HOUSE, selectedZone, selectZone } from "../house/zones";
import { Icon } from "./Icon";
import { Sheet } from "./parts";
import { go, route } from "./route";
import { space, tile } from "./tiling";

/** Each zone is always in the same place, whatever is shown beneath. */
export function ZoneGrid() {
  const [choosing, setChoosing] = useState(false);
  const all = [...screens.value.values()];
  if (all.length === 0) return null;
  const { columns, compact, shown, over } = tile(all, look.value?.zone ?? HOUSE, space());
  return (
    <>
      <nav class="zones" aria-label="Zones" data-compact={compact} style={{ "--columns": columns }}>
        {shown.map((screen) => (
          <ZoneTile key={screen.zone} screen={screen} />
        ))}
        {over.length > 0 && <MoreTile over={over} onPress={() => setChoosing(true)} />}
      </nav>
      {choosing && (
        <Sheet title="More zones" onClose={() => setChoosing(false)}>
          <div class="zones" data-compact="true">
            {over.map((screen) => (
              <ZoneTile key={screen.zone} screen={screen} />
            ))}
          </div>
        </Sheet>
      )}
    </>
  );
}

/** Stands for the zones that have no tile, so that a light or an open door there still shows. */
function MoreTile({ over, onPress }: { over: readonly Screen[]; onPress(): void }) {
  const current = over.find(({ zone }) => zone === selectedZone.value && !route.value[0]);
  const theirs = over.map(({ zone }) => summaries.value[zone]);
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      aria-current={current ? "page" : undefined}
      data-lit={theirs.some((it) => it?.lit)}
      data-attention={theirs.some((it) => it?.attention)}
      data-nests="false"
      onClick={onPress}
    >
      <span class="titles">
        <strong>More…</strong> <span>{current?.title ?? `${over.length} zones`}</span>
      </span>
    </button>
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
        button.current?.closest("dialog")?.close();
      }}
    >
      <Icon name={screen.icon} />
      <span class="titles">
        <strong>{zone === HOUSE ? "Whole house" : screen.title}</strong> <span>{summary?.text}</span>
      </span>
    </button>
  );
}
