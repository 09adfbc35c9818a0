import "./orb.css";
import { useId, useRef } from "preact/hooks";
import { Features, Surround } from "./features";
import { MORPH_SECONDS, still, useBlink, useSeconds } from "./motion";
import { blend, type Look, outline, trace } from "./outline";

/** Where each colour's light falls on the body, in radians from the right, and how far it reaches. */
const LIGHTS = [
  { name: "cool", angle: 2.1, reach: 92 },
  { name: "rose", angle: -0.5, reach: 108 },
  { name: "warm", angle: -2.2, reach: 84 },
];

interface OrbProps {
  readonly look: Look;
  /** The loudness of a voice that this page hears or plays, from 0 to 1. It is asked at each frame. */
  readonly level?: () => number | undefined;
}

/** Stands in for a voice in another device, whose loudness is not known here. */
const murmur = (seconds: number) => 0.6 + 0.2 * Math.sin(seconds * 9) + 0.15 * Math.sin(seconds * 3.7);

/** Nova's face, as wide as its parent. It is a picture only: its parent says what it means. */
export function Orb({ look, level }: OrbProps) {
  const id = useId();
  const seconds = useSeconds(look);
  const blinking = useBlink(look);
  const last = useRef({ look, from: [] as number[], radii: [] as number[], level: 0, turn: 0, turned: 0 }).current;
  if (last.look !== look) Object.assign(last, { look, from: last.radii, turned: last.turn });

  // It leaps with the voice, and sinks slowly.
  last.level = still.value ? 0.7 : Math.max(level?.() ?? murmur(seconds), last.level * 0.8);
  const pose = { look, seconds, level: last.level };
  last.radii = blend(last.from, outline(pose), still.value ? 1 : seconds / MORPH_SECONDS);
  last.turn = last.turned + seconds * (look === "thinking" ? 2 : 0.6);
  const body = trace(last.radii);

  return (
    <svg class="orb-figure" data-look={look} viewBox="-100 -100 200 200" aria-hidden="true">
      <radialGradient id={`${id}glow`}>
        <stop class="base" offset="0.55" stop-opacity="0.4" />
        <stop class="base" offset="1" stop-opacity="0" />
      </radialGradient>
      {LIGHTS.map(({ name, angle, reach }) => (
        <radialGradient
          key={name}
          id={id + name}
          gradientUnits="userSpaceOnUse"
          cx={(72 * Math.cos(angle + last.turn)).toFixed(1)}
          cy={(72 * Math.sin(angle + last.turn)).toFixed(1)}
          r={reach}
        >
          <stop class={name} offset="0.12" />
          <stop class={name} offset="0.35" stop-opacity="0.75" />
          <stop class={name} offset="0.7" stop-opacity="0.2" />
          <stop class={name} offset="1" stop-opacity="0" />
        </radialGradient>
      ))}
      <circle class="glow" r="100" fill={`url(#${id}glow)`} />
      <g transform={look === "error" ? "translate(0 18)" : undefined}>
        <path class="body" d={body} />
        {LIGHTS.map(({ name }) => (
          <path key={name} d={body} fill={`url(#${id}${name})`} />
        ))}
        <g class="features">
          <Features pose={pose} blinking={blinking} />
        </g>
      </g>
      <Surround pose={pose} />
    </svg>
  );
}
