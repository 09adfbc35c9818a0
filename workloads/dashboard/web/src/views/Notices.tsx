import { CloudOff, Info, type LucideIcon, MicOff, Pointer, Volume2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { sentence } from "../api/http";
import { assistantName, loaded, outage, partlyLive, staleness, status } from "../house/store";
import { alwaysOn } from "../voice/alwaysOn";
import { awaitsTouch, muted, player, standby, voiceProblem } from "../voice/voice";
import { Prose } from "./parts";

/** Says plainly what is lost, for as long as it is. */
export function Notices({ first, children }: { first?: ComponentChildren; children?: ComponentChildren }) {
  const stale = staleness.value;
  // Home knows the cause better than the bridge does. Out of reach, what it last said is stale too.
  const reported = status.value?.losses ?? [];
  const losses = outage.value ? [] : reported.length > 0 ? reported : [voiceProblem.value].filter(Boolean);
  const deaf = `Not listening for “${assistantName.value}”.`;
  const lead = partlyLive.value ? "Home Assistant's readings are stale." : "These readings are stale.";
  return (
    <div class="notices" role="status">
      {first}
      {stale && <Notice Icon={CloudOff} lead={loaded.value ? lead : ""} text={stale} />}
      {losses.map((loss) => (
        <Notice key={loss} Icon={Info} text={loss} />
      ))}
      {standby.problem.value && <Notice Icon={MicOff} lead={deaf} text={standby.problem.value} />}
      {alwaysOn.value && muted.value && <Notice Icon={MicOff} text="This screen's microphone is muted." />}
      {awaitsTouch.value && (
        <Notice
          Icon={Pointer}
          lead={deaf}
          text="The browser holds sound back until the page is touched. Tap anywhere."
        />
      )}
      {player.blocked.value && <Notice Icon={Volume2} text="Nova has something to say. Tap anywhere to hear it." />}
      {children}
    </div>
  );
}

function Notice({ Icon, lead, text }: { Icon: LucideIcon; lead?: string; text: string }) {
  return (
    <p class="notice" data-urgent={lead !== undefined}>
      <Icon />
      <span>
        {lead && <strong>{lead} </strong>}
        <Prose text={sentence(text)} />
      </span>
    </p>
  );
}
