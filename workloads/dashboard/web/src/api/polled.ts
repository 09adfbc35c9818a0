import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { useEffect, useState } from "preact/hooks";
import { decode, explain, request } from "./http";

export interface Polled<Message> {
  /** The last answer to this route, which stays through a failure. */
  readonly value: Message | undefined;
  /** Why the last attempt failed, so that the value may be stale. */
  readonly problem: string;
  /** Reads again now, as after a change. */
  refresh(): void;
}

/** Keeps a route's answer current while a view is on show and its tab is not hidden. */
export function usePolled<Schema extends DescMessage>(
  schema: Schema,
  route: string,
  everyMs: number,
): Polled<MessageShape<Schema>> {
  const [read, setRead] = useState<{ route: string; value?: MessageShape<Schema>; problem: string }>();
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function poll(): Promise<void> {
      try {
        const value = document.hidden ? undefined : decode(schema, await request(route));
        if (wanted && value) setRead({ route, value, problem: "" });
      } catch (error) {
        if (wanted) setRead((last) => ({ ...(last?.route === route && last), route, problem: explain(error) }));
      }
      if (wanted) timer = setTimeout(poll, document.hidden ? 1_000 : everyMs);
    }
    void poll();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [schema, route, everyMs, round]);
  const current = read?.route === route ? read : undefined;
  return { value: current?.value, problem: current?.problem ?? "", refresh: () => setRound((last) => last + 1) };
}
