import { mayTalk } from "../chat/assistant";
import { assistantName } from "../house/store";
import { alwaysOn, setAlwaysOn } from "./alwaysOn";
import { standby } from "./voice";

export function AlwaysOnSwitch() {
  if (!mayTalk.value) return null;
  const name = `Listen for “${assistantName.value}”`;
  const problem = standby.problem.value;
  return (
    <div class="setting">
      <p>
        <strong>{name}</strong>
        <span class="small" role="status" data-failed={problem !== ""}>
          {problem || "Keeps this browser's microphone open, so that you can speak without a tap."}
        </span>
      </p>
      <button
        type="button"
        class="switch"
        role="switch"
        aria-checked={alwaysOn.value}
        aria-label={name}
        onClick={() => setAlwaysOn(!alwaysOn.value)}
      />
    </div>
  );
}
