import { create } from "@bufbuild/protobuf";
import { useEffect, useState } from "preact/hooks";
import { type Check, CheckSchema, Level } from "../gen/nova/health/v1/health_pb";
import { outage } from "../house/store";

const SLOW_MS = 500;
const PATIENCE_MS = 5_000;

/** Times this screen's own way to Nova, by a route that does no work. */
export function useOwnLink(everyMs: number): Check | undefined {
  const [tookMs, setTookMs] = useState<number>();
  useEffect(() => {
    async function measure(): Promise<void> {
      if (document.hidden) return;
      const asked = performance.now();
      const response = await fetch("healthz", { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => undefined);
      setTookMs(response?.ok ? performance.now() - asked : Infinity);
    }
    void measure();
    const timer = setInterval(measure, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  if (tookMs === undefined) return undefined;
  const name = "This screen";
  if (tookMs === Infinity) {
    const summary = "It can't reach Nova. Check its Wi-Fi or cable, and that Nova is running.";
    return create(CheckSchema, { name, level: Level.DOWN, summary });
  }
  const trouble = outage.value
    ? "It reaches Nova, but gets no live updates."
    : tookMs >= SLOW_MS && "Connected, but slowly. Its Wi-Fi may be weak.";
  return create(CheckSchema, {
    name,
    level: trouble ? Level.STRAINED : Level.WELL,
    summary: trouble || "Connected to Nova.",
    figures: [{ label: "Answers in", text: `${Math.ceil(tookMs)} ms` }],
  });
}
