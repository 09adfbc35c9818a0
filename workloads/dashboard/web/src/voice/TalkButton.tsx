import { Mic, MicOff, Square, X } from "lucide-preact";
import { cancel, presence, press, talk } from "./voice";

const FACES = {
  idle: { Icon: Mic, action: "Talk", caption: "" },
  opening: { Icon: Mic, action: "Cancel", caption: "Opening the microphone…" },
  listening: { Icon: Mic, action: "Finish talking", caption: "Listening…" },
  thinking: { Icon: Square, action: "Cancel", caption: "Thinking…" },
  speaking: { Icon: Square, action: "Stop", caption: "Tap the orb to stop" },
  error: { Icon: MicOff, action: "Talk (unavailable)", caption: "" },
};

export function TalkButton() {
  const { Icon, action, caption } = FACES[presence.value];
  return (
    <div class="talk" data-presence={presence.value}>
      <p class="caption" role="status">
        {caption}
      </p>
      {presence.value === "listening" && (
        <button type="button" class="round quiet" aria-label="Cancel" onClick={cancel}>
          <X />
        </button>
      )}
      <button
        type="button"
        class="orb"
        aria-label={action}
        style={{ "--level": talk.level.value.toFixed(2) }}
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
        <Icon />
      </button>
    </div>
  );
}
