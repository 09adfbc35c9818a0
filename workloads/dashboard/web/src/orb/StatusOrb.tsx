import { Mic } from "lucide-preact";
import { useId } from "preact/hooks";
import { mayTalk } from "../chat/assistant";
import { assistantName } from "../house/store";
import { TalkButton } from "../voice/TalkButton";
import { Orb } from "./Orb";
import type { OrbState } from "./outline";
import { look, microphone, orbState, ownLevel, reason, ringing } from "./presence";

const DOING: Record<OrbState, string> = {
  idle: "is ready",
  listening: "is listening",
  thinking: "is thinking",
  speaking: "is speaking",
  "needs-you": "needs you",
  muted: "is muted",
  error: "has a problem",
};

const MARKS = { live: "A microphone is live", unconfirmed: "A microphone may be open" };

/** Nova in the zone on show, and the talk button for whoever may talk. */
export function StatusOrb() {
  const id = useId();
  const description = `${assistantName.value} ${DOING[orbState.value]}. ${reason.value}`.trim();
  const figure = <Orb look={look.value} level={ownLevel} />;
  const mark = microphone.value;
  return (
    <div class="status-orb" data-state={orbState.value} title={[description, mark && MARKS[mark]].join("\n").trim()}>
      {mayTalk.value ? (
        <TalkButton describedBy={id} ringing={ringing.value}>
          {figure}
        </TalkButton>
      ) : (
        <div role="img" aria-labelledby={id}>
          {figure}
        </div>
      )}
      <span id={id} hidden>
        {description}
      </span>
      {mark && (
        <span class="microphone-mark" data-microphone={mark} role="img" aria-label={MARKS[mark]}>
          <Mic />
        </span>
      )}
    </div>
  );
}
