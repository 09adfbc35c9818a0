import { useLayoutEffect, useRef } from "preact/hooks";
import { assistantName } from "../house/store";
import { mayTalk } from "./assistant";
import { ExchangeView } from "./ExchangeView";
import { exchanges } from "./exchanges";

/** Further than this from the end, someone is reading back, and a growing reply must not pull them away. */
const NEAR_END_PX = 48;

export function Conversation() {
  const all = exchanges.value;
  const log = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const latest = all.at(-1)?.id;
  useLayoutEffect(() => {
    following.current = true;
  }, [latest]);
  useLayoutEffect(() => {
    if (following.current) log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [all]);

  return (
    <div
      class="log"
      role="log"
      aria-label="Messages"
      ref={log}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {all.length === 0 && (
        <p class="invitation">
          <strong>Ask {assistantName.value}</strong>
          {mayTalk.value
            ? "Tap the orb and speak, or type below. Try “turn on the lights” or “set a timer for five minutes”."
            : "This sign-in may only look. Ask the owner for one that may control the house."}
        </p>
      )}
      {all.map((exchange) => (
        <ExchangeView key={exchange.id} exchange={exchange} />
      ))}
    </div>
  );
}
