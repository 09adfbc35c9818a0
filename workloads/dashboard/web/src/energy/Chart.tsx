import { useId, useState } from "preact/hooks";

/** What a bar stands for, which decides its look and its entry in the key. */
export type Look = keyof typeof KEY;

const KEY = {
  cost: "Cost",
  credit: "Credit",
  imported: "Used",
  exported: "Exported",
  modelled: "Modelled",
  billed: "Billed",
  own: "Nova's figure",
};

export interface Column {
  /** Short, for the axis. */
  readonly label: string;
  /** All that the column says, shown when it is pointed at. */
  readonly readout: string;
  readonly bars: readonly { readonly value: number; readonly look: Look }[];
  /** Some of its time was not recorded. */
  readonly gap: boolean;
}

interface ChartProps {
  readonly title: string;
  readonly columns: readonly Column[];
  /** A column's bars stand side by side, rather than above and below zero. */
  readonly paired?: boolean;
  tick(value: number): string;
}

/** As many labels as fit on a phone. */
const MAX_LABELS = 8;

/** Round values from below the lowest to above the highest, zero among them. */
export function ticksFor(values: readonly number[]): number[] {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (high - low || 1) / 4;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((it) => it * magnitude >= rough) ?? 10);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return Array.from({ length: Math.max(1, last - first) + 1 }, (_, index) => (first + index) * step);
}

/** Bars, placed in percent so that they fit any width while the text keeps its size. */
export function Chart({ title, columns, paired = false, tick }: ChartProps) {
  const [pointed, setPointed] = useState<number>();
  const hatch = useId();
  const bars = columns.flatMap((column) => column.bars).filter((bar) => bar.value !== 0);
  const ticks = ticksFor(bars.map((bar) => bar.value));
  const [bottom, top] = [Math.min(...ticks), Math.max(...ticks)];
  const y = (value: number) => (100 * (top - value)) / (top - bottom);
  const width = 100 / columns.length;
  const labelEvery = Math.ceil(columns.length / MAX_LABELS);
  const barWidth = Math.min(width * (paired ? 0.36 : 0.72), 6);
  return (
    <figure class="energy-chart">
      <svg
        role="img"
        aria-label={title}
        onPointerLeave={(event) => event.pointerType === "mouse" && setPointed(undefined)}
      >
        <pattern id={hatch} width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <rect class="hatch" width="2" height="6" />
        </pattern>
        {ticks.map((value) => (
          <g key={value} class="tick" data-zero={value === 0}>
            <line x1="0" x2="100%" y1={`${y(value)}%`} y2={`${y(value)}%`} />
            <text dx="-0.5em" dy="0.35em" y={`${y(value)}%`}>
              {tick(value)}
            </text>
          </g>
        ))}
        {columns.map((column, index) => {
          const [left, middle] = [index * width, (index + 0.5) * width];
          return (
            <g key={index} class="column" data-pointed={index === pointed} onPointerEnter={() => setPointed(index)}>
              <rect class="reach" x={`${left}%`} width={`${width}%`} height="100%" />
              {column.gap && (
                <rect class="gap" x={`${left}%`} width={`${width}%`} height="100%" fill={`url(#${hatch})`} />
              )}
              {column.bars.map(({ value, look }, place) => (
                <rect
                  key={look}
                  data-look={look}
                  rx="2"
                  x={`${middle - barWidth * (paired ? 1 - place : 0.5)}%`}
                  y={`${y(Math.max(0, value))}%`}
                  width={`${barWidth}%`}
                  height={`${Math.abs(y(value) - y(0))}%`}
                />
              ))}
              {index % labelEvery === 0 && (
                <text x={`${middle}%`} y="100%" dy="1.4em">
                  {column.label}
                </text>
              )}
            </g>
          );
        })}
      </svg>
      <figcaption class="small">
        {[...new Set(bars.map((bar) => bar.look))].map((look) => (
          <span key={look} data-look={look}>
            {KEY[look]}
          </span>
        ))}
        {columns.some((column) => column.gap) && <span data-look="gap">Not all recorded</span>}
        <output>{columns[pointed ?? -1]?.readout}</output>
      </figcaption>
    </figure>
  );
}
