import { CloudOff, Info, type LucideIcon, Volume2 } from "lucide-preact";
import { sentence } from "../api/http";
import { loaded, outage, staleness, status } from "../house/store";
import { player, voiceProblem } from "../voice/voice";
import { Prose } from "./parts";

/** Says plainly what is lost, for as long as it is. */
export function Notices() {
  const stale = staleness.value;
  // Home knows the cause better than the bridge does. Out of reach, what it last said is stale too.
  const reported = status.value?.losses ?? [];
  const losses = outage.value ? [] : reported.length > 0 ? reported : [voiceProblem.value].filter(Boolean);
  return (
    <div class="notices" role="status">
      {stale && <Notice Icon={CloudOff} lead={loaded.value ? "These readings are stale." : ""} text={stale} />}
      {losses.map((loss) => (
        <Notice key={loss} Icon={Info} text={loss} />
      ))}
      {player.blocked.value && <Notice Icon={Volume2} text="Nova has something to say. Tap anywhere to hear it." />}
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
