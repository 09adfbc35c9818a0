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

export function TalkButton({ describedBy, children }: { describedBy: string; children: ComponentChildren }) {
  const woken = presence.value === "listening" && talk.phase.value === "idle";
  return (
    <button
      type="button"
      data-presence={presence.value}
      aria-label={woken ? "Stop listening" : ACTIONS[presence.value]}
      aria-describedby={describedBy}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        press();
      }}
      onLostPointerCapture={() => talk.lift()}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={(event) => event.key === "Escape" && cancel()}
      onClick={(event) => {
        // A keyboard or a screen reader clicks without a pointer.
        if (event.detail > 0) return;
        press();
        talk.lift();
      }}
    >
      {children}
    </button>
  );
}
