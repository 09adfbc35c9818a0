import { ArrowUp } from "lucide-preact";
import { assistantName, zones } from "../house/store";
import { selectedZone } from "../house/zones";
import { TurnStatus } from "./Caption";
import { draft, say } from "./exchanges";

async function submit(event: Event): Promise<void> {
  event.preventDefault();
  const text = draft.value;
  draft.value = "";
  if (!(await say(text.trim()))) draft.value ||= text;
}

export function Composer() {
  const zone = zones.value.get(selectedZone.value);
  return (
    <div class="composer">
      <TurnStatus />
      <form class="entry" onSubmit={submit}>
        <input
          type="text"
          aria-label="Message"
          placeholder={`Ask ${assistantName.value}${zone ? ` in ${zone.name}` : ""}`}
          autocomplete="off"
          enterkeyhint="send"
          value={draft.value}
          onInput={(event) => {
            draft.value = event.currentTarget.value;
          }}
        />
        <button type="submit" class="round" aria-label="Send" disabled={!draft.value.trim()}>
          <ArrowUp />
        </button>
      </form>
    </div>
  );
}
