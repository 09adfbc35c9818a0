export const STATES = ["idle", "listening", "thinking", "speaking", "needs-you", "muted", "error"] as const;
export const MOODS = ["happy", "love", "party", "sleepy", "surprised", "wink"] as const;

export type OrbState = (typeof STATES)[number];
export type Look = OrbState | (typeof MOODS)[number];

/** A moment of the orb, in a box that runs from -100 to 100. */
export interface Pose {
  readonly look: Look;
  /** Since the look began. It stays at zero in a still frame. */
  readonly seconds: number;
  /** How loud the voice is, from 0 to 1. */
  readonly level: number;
}

const { PI, sin, cos, min, max, abs } = Math;
const POINTS = 72;

/** Clockwise from the top. */
const angleOf = (point: number) => (2 * PI * point) / POINTS;

function radius({ look, seconds, level }: Pose, angle: number): number {
  const wave = (lobes: number, speed: number) => sin(lobes * angle + speed * seconds);
  switch (look) {
    case "listening":
      return 56 + 8 * level + level * 2 * wave(3, 5);
    case "thinking":
      return 57 + 2.5 * wave(2, 2.2) + 2 * wave(3, -3);
    case "speaking":
      return 74 + 7 * level + (3 + 4 * level) * wave(6, 3) + 3 * level * wave(4, -5);
    case "needs-you":
      return 79 + 3 * sin(seconds * 5) + 12 * cos(12 * angle - seconds * 2.5);
    case "muted":
      return 70;
    case "error":
      return triangle(angle);
    case "love":
      return heart(angle) * (1 + 0.05 * max(0, sin(seconds * 7)));
    case "sleepy":
      return 72 - (6 + 2 * sin(seconds * 1.5)) * cos(2 * angle);
    case "surprised":
      return 76 + (7 + 3 * sin(seconds * 12) * Math.exp(-seconds)) * cos(2 * angle);
    case "party":
      return 64 + 3 * sin(seconds * 7) * cos(2 * angle);
    case "happy":
      return 78 + 3 * sin(seconds * 6) * cos(2 * angle);
    default:
      return 78;
  }
}

/** The smooth minimum of its three sides, which rounds the corners. */
function triangle(angle: number): number {
  const nearness = [1, 3, 5].map((side) => max(0, cos(angle - (side * PI) / 3)) ** 5);
  return 56 / nearness.reduce((sum, side) => sum + side) ** (1 / 5);
}

/** The furthest point along the ray that is inside the curve (x² + y² − 1)³ = x²y³. */
function heart(angle: number): number {
  let [inside, outside] = [0, 2];
  for (let step = 0; step < 10; step++) {
    const middle = (inside + outside) / 2;
    const [x, y] = [abs(middle * sin(angle)), middle * cos(angle) + 0.15];
    if ((x * x + y * y - 1) ** 3 < x * x * y ** 3) inside = middle;
    else outside = middle;
  }
  return 72 * inside;
}

export function outline(pose: Pose): number[] {
  return Array.from({ length: POINTS }, (_, point) => radius(pose, angleOf(point)));
}

/** Goes from one outline to another as progress runs from 0 to 1. */
export function blend(from: readonly number[], to: readonly number[], progress: number): number[] {
  const eased = 1 - (1 - min(1, progress)) ** 3;
  return to.map((target, point) => target + ((from[point] ?? target) - target) * (1 - eased));
}

/** A closed curve that passes midway between each two points, and so has no corners. */
export function trace(radii: readonly number[]): string {
  const at = (point: number) => {
    const reach = radii[point % POINTS] ?? 0;
    return [reach * sin(angleOf(point)), -reach * cos(angleOf(point))] as const;
  };
  const text = (x: number, y: number) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const after = (point: number) => {
    const [[x, y], [nextX, nextY]] = [at(point), at(point + 1)];
    return text((x + nextX) / 2, (y + nextY) / 2);
  };
  return `M${after(POINTS - 1)}${radii.map((_, point) => `Q${text(...at(point))} ${after(point)}`).join("")}Z`;
}
