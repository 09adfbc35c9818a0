import { Mic, MicOff, Square, X } from "lucide-preact";
import { assistantName } from "../house/store";
import { awaitsTouch, cancel, presence, press, recorder, standby, talk } from "./voice";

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
  const listening = presence.value === "listening";
  return (
    <div class="talk" data-presence={presence.value}>
      {standby.phase.value === "open" && <OpenMicrophone />}
      <p class="caption" role="status">
        {caption}
      </p>
      {listening && (
        <button type="button" class="round quiet" aria-label="Cancel" onClick={cancel}>
          <X />
        </button>
      )}
      <button
        type="button"
        class="orb"
        aria-label={listening && talk.phase.value === "idle" ? "Stop listening" : action}
        style={{ "--level": listening ? recorder.level.value.toFixed(2) : 0 }}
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

/** It shows for as long as the microphone is kept open, and promises no more than is true. */
function OpenMicrophone() {
  const ready = presence.value === "idle" && !awaitsTouch.value;
  return (
    <p class="open-microphone">
      Mic on
      {ready && <span>Say “{assistantName.value}”</span>}
    </p>
  );
}
