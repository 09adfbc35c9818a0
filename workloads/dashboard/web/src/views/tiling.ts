import { signal } from "@preact/signals";
import type { Screen } from "../gen/nova/panel/v1/panel_pb";
import { HOUSE } from "../house/zones";

/** As many as fit in one row of the smallest wall panel. A phone swipes along that many. */
const ONE_ROW = 6;
/** In rem, as in glance.css: a full and a compact tile with their gaps, and both gutters. */
const [FULL, COMPACT, GUTTERS] = [11.575, 7.825, 3];

/** The window's size in rem. */
export interface Space {
  readonly width: number;
  readonly height: number;
}

const resizes = signal(0);
addEventListener("resize", () => resizes.value++);

/** A component that reads it is drawn again when it changes. */
export function space(): Space {
  void resizes.value;
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) || 16;
  return { width: innerWidth / rem, height: innerHeight / rem };
}

/**
 * Fits the zones into the grid: first by smaller tiles, then by a third row on a tall screen. If some
 * are still left `over`, a place is kept for one more tile, and the house, the panel's own zone and
 * the floors have the first claim on the others.
 */
export function tile<Zone extends Pick<Screen, "zone" | "nests">>(
  all: readonly Zone[],
  own: string,
  { width, height }: Space,
) {
  const across = (tile: number) => Math.floor((width - GUTTERS) / tile);
  const widest = Math.max(ONE_ROW, across(COMPACT));
  const tall = height >= 44 && across(COMPACT) >= ONE_ROW;
  const rows = all.length <= ONE_ROW ? 1 : tall && all.length > 2 * widest ? 3 : 2;
  const columns = Math.min(Math.ceil(all.length / rows), widest);
  const claim = ({ zone, nests }: Zone) => (zone === HOUSE || zone === own ? 0 : nests ? 1 : 2);
  const left = all.length > rows * columns ? all.toSorted((a, b) => claim(a) - claim(b)).slice(rows * columns - 1) : [];
  return {
    columns,
    compact: width < 69 || height < 39 || columns > across(FULL),
    shown: all.filter((it) => !left.includes(it)),
    over: all.filter((it) => left.includes(it)),
  };
}
