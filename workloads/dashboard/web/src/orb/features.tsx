import type { Pose } from "./outline";

const { PI, sin, cos } = Math;
const range = (count: number) => Array.from({ length: count }, (_, index) => index);

const EYES_SHUT = "M-35 -2q11 10 22 0M13 -2q11 10 22 0";
const EYES_GLAD = "M-35 -8q11 -17 22 0M13 -8q11 -17 22 0";

/** A stroke with round ends, upright about a point. */
function Pill({ x, y, width, height }: Record<"x" | "y" | "width" | "height", number>) {
  return <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx={Math.min(width, height) / 2} />;
}

function Eyes({ x = 0, y = -6, apart = 22, width = 17, height = 34 }) {
  return (
    <>
      <Pill x={x - apart} y={y} width={width} height={height} />
      <Pill x={x + apart} y={y} width={width} height={height} />
    </>
  );
}

/** What is drawn on the body. */
export function Features({ pose: { look, seconds, level }, blinking }: { pose: Pose; blinking: boolean }) {
  switch (look) {
    case "idle":
      return <Eyes height={blinking ? 6 : 34} />;
    case "listening":
      return <Eyes y={-3} apart={19} width={19} height={32 + 8 * level} />;
    case "thinking":
      return <Eyes x={12 * cos(seconds * 1.3)} y={-15} apart={15} width={13} height={20} />;
    case "speaking":
      return (
        <>
          {[0.45, 0.8, 1, 0.8, 0.45].map((share, bar) => {
            const height = 13 + share * 78 * level * (0.8 + 0.2 * sin(seconds * 11 + bar * 2));
            return <Pill key={bar} x={(bar - 2) * 21} y={0} width={13} height={height} />;
          })}
        </>
      );
    case "needs-you":
      return (
        <>
          <Pill x={0} y={-14} width={19} height={56} />
          <circle cy={33} r={10.5} />
        </>
      );
    case "muted":
      return <path d="M-46 4q10 9 20 0M26 -4q10 9 20 0" />;
    case "error":
      return (
        <>
          <Eyes y={-6} apart={17} width={14} height={26} />
          <path d="M-18 33q18 -15 36 0" />
        </>
      );
    case "happy":
      return <path d={`${EYES_GLAD}M-24 19q24 27 48 0`} />;
    case "love":
      return <path d={`${EYES_GLAD}M-12 14q12 13 24 0`} />;
    case "party":
      return (
        <g transform={`rotate(${9 * sin(seconds * 5)})`}>
          <path d="M-33 -22l16 9l-16 9M33 -22l-16 9l16 9" />
          <path class="filled" d="M-17 15h34a17 17 0 0 1 -34 0z" />
        </g>
      );
    case "sleepy":
      return <path d={EYES_SHUT} transform="translate(0 10)" />;
    case "surprised":
      return (
        <>
          <Eyes y={-20} apart={24} width={26} height={28} />
          <Pill x={0} y={29} width={22} height={30} />
        </>
      );
    case "wink":
      return (
        <g transform="rotate(-8)">
          <Pill x={-22} y={-12} width={17} height={32} />
          <path d="M13 -9q11 -11 23 0M-16 24q22 17 40 -4" />
        </g>
      );
  }
}

/** What is drawn around the body, and gives a look its silhouette. */
export function Surround({ pose: { look, seconds, level } }: { pose: Pose }) {
  switch (look) {
    case "listening":
      // The rings close in, as sound does.
      return (
        <>
          {range(2).map((ring) => {
            const out = 1 - ((seconds * 0.7 + ring / 2 + 0.2) % 1);
            return (
              <circle key={ring} class="ring" r={62 + 33 * out} stroke-width={5 + 4 * level} opacity={sin(PI * out)} />
            );
          })}
        </>
      );
    case "thinking":
      return (
        <>
          {range(4).map((moon) => {
            const angle = seconds * 3 + 0.4 * sin(seconds * 3 - moon * 0.6) - moon * 0.5 - 0.2;
            return (
              <circle key={moon} class={`tint-${moon}`} cx={83 * cos(angle)} cy={83 * sin(angle)} r={15 - 3 * moon} />
            );
          })}
        </>
      );
    case "muted":
      return (
        <>
          <path class="gap" d="M-54 -54L54 54" />
          <path class="slash" d="M-66 -66L66 66" />
        </>
      );
    case "party":
      return (
        <>
          {range(14).map((piece) => {
            const reach = 83 + 7 * sin(piece * 2.4 + seconds * 3);
            const place = `rotate(${piece * 25.7 + seconds * 20}) translate(${reach}) rotate(${piece * 50 + seconds * 160})`;
            return (
              <rect
                key={piece}
                class={`tint-${piece % 4}`}
                x={-7}
                y={-4}
                width={14}
                height={8}
                rx={3}
                transform={place}
              />
            );
          })}
        </>
      );
    case "sleepy":
      return (
        <path
          class="snore"
          d="M44 -68h15l-15 16h15M70 -92h20l-20 22h20"
          transform={`translate(0 ${3 * sin(seconds * 1.5)})`}
        />
      );
    default:
      return null;
  }
}
