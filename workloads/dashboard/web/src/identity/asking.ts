import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { useCallback, useEffect, useState } from "preact/hooks";
import { decode, explain, request } from "../api/http";

export interface Action {
  readonly busy: boolean;
  /** What went wrong the last time, or what was achieved. */
  readonly outcome: { readonly text: string; readonly failed: boolean };
  /** Does nothing while an earlier run is under way. */
  run(work: () => Promise<unknown>, achieved?: string): Promise<void>;
}

export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState({ text: "", failed: false });
  async function run(work: () => Promise<unknown>, achieved = ""): Promise<void> {
    if (busy) return;
    setBusy(true);
    setOutcome({ text: "", failed: false });
    try {
      await work();
      setOutcome({ text: achieved, failed: false });
    } catch (error) {
      setOutcome({ text: explain(error), failed: true });
    }
    setBusy(false);
  }
  return { busy, outcome, run };
}

const REFRESH_MS = 5_000;

/** A route's answer, kept fresh while it is on show. The last one stays through a failure. */
export function useAnswer<Schema extends DescMessage>(schema: Schema, route: string) {
  const [answer, setAnswer] = useState<MessageShape<Schema>>();
  const [problem, setProblem] = useState("");
  const refresh = useCallback(async () => {
    try {
      setAnswer(decode(schema, await request(route)));
      setProblem("");
    } catch (error) {
      setProblem(explain(error));
    }
  }, [schema, route]);
  useEffect(() => {
    void refresh();
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  return { answer, problem, refresh };
}
