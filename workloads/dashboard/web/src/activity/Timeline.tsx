import type { Turn } from "../gen/nova/turn/v1/turn_pb";
import { label } from "../house/words";

const STAGES = new Map(
  Object.entries({
    capture: "Listened",
    endpoint: "Waited for the end",
    contextualize: "Looked at the house",
    interpret: "Understood",
    authorize: "Checked",
    execute: "Sent",
    verify: "Read back",
    render: "Worded the reply",
    speak: "Spoke",
    commit: "Recorded",
  }),
);

function duration(micros: number): string {
  if (micros >= 1e6) return `${(micros / 1e6).toFixed(1)} s`;
  return micros < 1e3 ? "<1 ms" : `${Math.round(micros / 1e3)} ms`;
}

/** Each stage of a turn as a bar on one axis of time. */
export function Timeline({ turn: { trace, reply } }: { turn: Turn }) {
  const stages = (trace?.stages ?? []).map((it) => ({
    ...it,
    start: Number(it.startMicros),
    length: Number(it.micros),
  }));
  const total = Math.max(1, ...stages.map(({ start, length }) => start + length));
  return (
    <details class="timeline">
      <summary>Timeline · {duration(total)}</summary>
      <ol>
        {stages.map(({ name, decision, start, length }) => (
          <li key={`${name} ${start}`} style={{ "--start": start / total, "--length": length / total }}>
            <span>{STAGES.get(name) ?? label(name)}</span>
            <span class="bar" />
            <span>{duration(length)}</span>
            {decision && <span class="small">{decision}</span>}
          </li>
        ))}
      </ol>
      {reply && <q>{reply}</q>}
    </details>
  );
}
