import { streamListeners } from "../api/events";
import { decode, explain, request, session, UNAUTHENTICATED, UNREACHABLE } from "../api/http";
import { WatchResponseSchema } from "../gen/nova/house/v1/house_pb";
import { GetStatusResponseSchema } from "../gen/nova/household/v1/household_pb";
import { WatchResponseSchema as ScreensSchema } from "../gen/nova/panel/v1/panel_pb";
import { applyScreens } from "./screens";
import { apply, asleep, loaded, outage, status } from "./store";

/** Two missed heartbeats and a margin. A cut network closes nothing, so only silence reveals it. */
const SILENCE_MS = 12_000;
const RETRY_MS = 1_000;
const ABORTED = 10;

/** Keeps the store current until the returned function is called. */
export function followHouse(): () => void {
  const stopped = new AbortController();
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function close(): void {
    clearTimeout(timer);
    source?.close();
    source = undefined;
  }

  function lose(problem: string): void {
    close();
    outage.value = problem;
    timer = setTimeout(open, RETRY_MS);
  }

  function awaitNext(): void {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS, UNREACHABLE);
  }

  function open(): void {
    close();
    // A browser has six connections for all of Nova's tabs, so a hidden one gives its own back.
    if (document.hidden && loaded.value && !outage.value) {
      asleep.value = true;
      return;
    }
    source = new EventSource("api/v1/events?panel=true");
    awaitNext();
    source.addEventListener("house", (event) => {
      awaitNext();
      const update = decode(WatchResponseSchema, JSON.parse(event.data));
      apply(update);
      if (update.replace) void readStatus();
      if (document.hidden) open();
    });
    source.addEventListener("screens", (event) => applyScreens(decode(ScreensSchema, JSON.parse(event.data))));
    for (const [name, listen] of streamListeners) {
      source.addEventListener(name, (event) => listen(JSON.parse(event.data)));
    }
    source.addEventListener("heartbeat", () => {
      awaitNext();
      void readStatus();
    });
    source.addEventListener("end", (event) => {
      const { code, message }: { code: number; message: string } = JSON.parse(event.data);
      // A change of rights ends the stream, and loses nothing.
      if (code === ABORTED) return open();
      lose(message);
      if (code === UNAUTHENTICATED) session.value = "signed-out";
    });
    source.addEventListener("error", () => {
      lose(outage.value || UNREACHABLE);
      // An EventSource hides the reason for a refusal, which a plain request shows.
      request("session").catch((error: unknown) => {
        if (outage.value) outage.value = explain(error);
      });
    });
  }

  async function readStatus(): Promise<void> {
    const json = await request("status").catch(() => undefined);
    if (json === undefined || stopped.signal.aborted) return;
    const next = decode(GetStatusResponseSchema, json);
    // Nobody reloads a panel on the wall after an upgrade.
    if (status.value && status.value.version !== next.version) location.reload();
    status.value = next;
  }

  document.addEventListener("visibilitychange", open, { signal: stopped.signal });
  addEventListener("offline", () => lose(UNREACHABLE), { signal: stopped.signal });
  addEventListener("online", open, { signal: stopped.signal });
  open();
  return () => {
    stopped.abort();
    close();
  };
}
