import { ArrowUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { assistantName, zones } from "../house/store";
import { selectedZone } from "../house/zones";
import { TalkButton } from "../voice/TalkButton";
import { say } from "./exchanges";

export function Dock() {
  const [text, setText] = useState("");
  const zone = zones.value.get(selectedZone.value);
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    setText("");
    if (!(await say(text.trim()))) setText((typedSince) => typedSince || text);
  }
  return (
    <footer class="dock">
      <form class="entry" onSubmit={submit}>
        <input
          type="text"
          aria-label="Message"
          placeholder={`Ask ${assistantName.value}${zone ? ` in ${zone.name}` : ""}`}
          autocomplete="off"
          enterkeyhint="send"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" class="round" aria-label="Send" disabled={!text.trim()}>
          <ArrowUp />
        </button>
      </form>
      <TalkButton />
    </footer>
  );
}
