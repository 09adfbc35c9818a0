import type { ComponentChildren } from "preact";
import { cancel, presence, press, talk } from "./voice";

const ACTIONS = {
  idle: "Talk",
  opening: "Cancel",
  listening: "Finish talking",
  thinking: "Cancel",
  speaking: "Stop",
  error: "Talk (unavailable)",
};

interface TalkButtonProps {
  readonly describedBy: string;
  readonly ringing: boolean;
  readonly children: ComponentChildren;
}

export function TalkButton({ describedBy, ringing, children }: TalkButtonProps) {
  const act = ringing ? cancel : press;
  const woken = presence.value === "listening" && talk.phase.value === "idle";
  return (
    <button
      type="button"
      aria-label={woken ? "Stop listening" : ACTIONS[ringing ? "speaking" : presence.value]}
      aria-describedby={describedBy}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        act();
      }}
      onLostPointerCapture={() => talk.lift()}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={(event) => event.key === "Escape" && cancel()}
      onClick={(event) => {
        // A keyboard or a screen reader clicks without a pointer.
        if (event.detail > 0) return;
        act();
        talk.lift();
      }}
    >
      {children}
    </button>
  );
}
