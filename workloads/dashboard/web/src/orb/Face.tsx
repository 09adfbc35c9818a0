import "./face.css";
import { LayoutGrid } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { mayTalk } from "../chat/assistant";
import { TurnCaption, usePassing } from "../chat/Caption";
import { assistantName } from "../house/store";
import { Outstanding } from "../views/Due";
import { Prose } from "../views/parts";
import { go } from "../views/route";
import { days, times, useNow } from "../views/time";
import { awaitsTouch, cancel, muted, player, presence, standby } from "../voice/voice";
import { orbState, reason } from "./presence";
import { StatusOrb } from "./StatusOrb";

const MINUTE_MS = 60_000;

/** Nova's face on a whole screen, with the time, and the words of a turn while there is one. */
export function Face() {
  const exchange = usePassing();
  const talking = exchange !== undefined || (presence.value !== "idle" && presence.value !== "error");
  useEffect(() => {
    const left = new AbortController();
    // A click, and not its start, so that the finger does not land on a control of the next screen.
    addEventListener("click", leaveByTouch, { capture: true, signal: left.signal });
    addEventListener("keydown", leaveByKey, { capture: true, signal: left.signal });
    return () => left.abort();
  }, []);
  return (
    <main class="face" data-talking={talking} aria-label={assistantName.value}>
      <StatusOrb />
      <div class="words">
        <Time />
        <div class="turn" role="log">
          {talking && <TurnCaption exchange={exchange} />}
        </div>
        {!talking && (
          <p class="hint" role="status">
            <Prose text={hint()} />
          </p>
        )}
        <Outstanding />
      </div>
      <button type="button" class="round quiet back" aria-label="Show the controls" onClick={() => go()}>
        <LayoutGrid />
      </button>
    </main>
  );
}

/** A dialog, such as the one for a PIN, keeps its touches and keys. */
const asking = () => document.querySelector("dialog[open]") !== null;

function leaveByTouch({ target }: MouseEvent): void {
  if (!asking() && target instanceof Element && !target.closest("button")) go();
}

/** Tab reaches a reminder's buttons, which then keep every key but Escape. */
function tendsToReminders({ key, target }: KeyboardEvent): boolean {
  const reminders = document.querySelector(".outstanding");
  if (!reminders || key === "Escape") return false;
  return key === "Tab" || key === "Shift" || (target instanceof Node && reminders.contains(target));
}

function leaveByKey(event: KeyboardEvent): void {
  if (asking() || tendsToReminders(event)) return;
  if (event.key === "Escape" && presence.value === "listening") cancel();
  // It must not also press whatever has the focus.
  if (event.key === "Enter" || event.key === " ") event.preventDefault();
  go();
}

function hint(): string {
  if (awaitsTouch.value || player.blocked.value) return "The browser holds sound back. Tap anywhere.";
  const problem = reason.value || standby.problem.value;
  if (!problem && muted.value) return "This screen's microphone is muted.";
  if (problem || orbState.value !== "idle" || !mayTalk.value) return problem;
  return standby.phase.value === "open" ? `Say “${assistantName.value}”` : "Tap the orb to talk";
}

function Time() {
  const now = useNow(MINUTE_MS);
  const parts = times.value.formatToParts(now);
  return (
    <time dateTime={new Date(now).toISOString()}>
      <span class="hour">
        {parts.map(({ type, value }) => (type === "dayPeriod" ? <small key={type}>{value}</small> : value))}
      </span>
      <span class="day">{days.value.format(now)}</span>
    </time>
  );
}
