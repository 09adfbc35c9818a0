import { moment } from "./words";

export type Stretch = readonly [start: number, end: number];

export const STEP_MS = 10_000;

const KEYS: Readonly<Record<string, number>> = {
  ArrowLeft: -STEP_MS,
  ArrowRight: STEP_MS,
  ArrowDown: -60_000,
  ArrowUp: 60_000,
  PageDown: -600_000,
  PageUp: 600_000,
  Home: -Infinity,
  End: Infinity,
};

interface Props {
  /** What was recorded, oldest first. */
  stretches: readonly Stretch[];
  now: number;
  /** Absent while live. */
  at: number | undefined;
  onSeek(at: number): void;
  onStep(by: number): void;
}

/** The recording from its oldest footage until now, with its gaps left open. */
export function Timeline({ stretches, now, at, onSeek, onStep }: Props) {
  const first = stretches[0]?.[0] ?? now;
  const length = Math.max(1, now - first);
  const percent = (time: number) => `${Math.min(1, Math.max(0, time / length)) * 100}%`;
  function point(event: PointerEvent & { currentTarget: HTMLElement }): void {
    const { currentTarget: track, pointerId } = event;
    if (event.type === "pointerdown") track.setPointerCapture(pointerId);
    if (!track.hasPointerCapture(pointerId)) return;
    const { left, width } = track.getBoundingClientRect();
    onSeek(first + ((event.clientX - left) / width) * length);
  }
  return (
    <div
      class="camera-timeline"
      role="slider"
      tabIndex={0}
      aria-label="Recording"
      aria-valuemin={Math.floor(first / 1000)}
      aria-valuemax={Math.ceil(now / 1000)}
      aria-valuenow={Math.round((at ?? now) / 1000)}
      aria-valuetext={at === undefined ? "Live" : moment(at)}
      onPointerDown={point}
      onPointerMove={point}
      onKeyDown={(event) => {
        const by = KEYS[event.key];
        if (by === undefined) return;
        event.preventDefault();
        onStep(by);
      }}
    >
      <span class="track">
        {stretches.map(([start, end]) => (
          <span key={end} style={{ left: percent(start - first), width: percent(end - start) }} />
        ))}
      </span>
      <span class="head" style={{ left: percent((at ?? now) - first) }} />
      <span class="small">{moment(first)}</span>
      <span class="small">Now</span>
    </div>
  );
}
