import "./approvals.css";
import { ShieldCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { Right } from "../gen/nova/access/v1/access_pb";
import type { Approval } from "../gen/nova/approval/v1/approval_pb";
import { Channel } from "../gen/nova/house/v1/house_pb";
import type { Result } from "../house/execute";
import { zones } from "../house/store";
import { describeAction } from "../house/words";
import { may, withinReach } from "../identity/rights";
import { Report } from "../views/parts";
import { href, route } from "../views/route";
import { answered, approve, decline, proposals, useSettled, waiting } from "./approvals";

/** One at a time, on every page. It is not modal, since a television can make it appear. */
export function Approvals() {
  const approval = answered.value?.approval ?? waiting.value[0];
  return (
    <div aria-live="polite">
      {approval && may(Right.CONTROL) && <Card key={approval.id} approval={approval} result={answered.value?.result} />}
      {!approval && <Proposed />}
    </div>
  );
}

/** It only points the way, since a change is answered where all of it can be read. */
function Proposed() {
  const [putOff, setPutOff] = useState<readonly string[]>([]);
  const [page, section] = route.value;
  if (proposals.value.every((id) => putOff.includes(id)) || (page === "workspace" && section === "proposals"))
    return null;
  return (
    <aside class="approval" aria-label="Proposal">
      <ul>
        <li>An agent asks to change the settings</li>
      </ul>
      <div class="answers">
        <button type="button" class="button" onClick={() => setPutOff(proposals.value)}>
          Later
        </button>
        <a class="button primary" href={href("workspace", "proposals")}>
          See what
        </a>
      </div>
    </aside>
  );
}

function origin({ channel, askedBy, zone }: Approval): string {
  if (channel === Channel.AGENT) return askedBy ? `Asked by a program, with ${askedBy}'s token` : "Asked by a program";
  const room = zones.value.get(zone)?.name;
  // Who is signed in says nothing of whose voice it was.
  const [how, who] = channel === Channel.VOICE ? ["Asked aloud", `on ${askedBy}'s device`] : ["Typed", `by ${askedBy}`];
  return [how, askedBy && who, room && `in ${room}`].filter(Boolean).join(" ");
}

function Card({ approval, result }: { approval: Approval; result: Result | undefined }) {
  const settled = useSettled();
  const more = waiting.value.filter(({ id }) => id !== approval.id).length;
  const adult = withinReach(Right.SENSITIVE);
  return (
    <aside class="approval" aria-label="Approval">
      <p class="small">
        {origin(approval)}
        {more > 0 && ` · ${more} more waiting`}
      </p>
      <ul>
        {approval.steps.map(({ device, deviceName, capability, wanted }) => (
          <li key={`${device} ${capability}`}>{describeAction(deviceName, capability, wanted)}</li>
        ))}
      </ul>
      {!adult && <p class="small">Only an adult can approve this.</p>}
      {result ? (
        <Report result={result} />
      ) : (
        <div class="answers">
          <button type="button" class="button" onClick={() => decline(approval)}>
            Decline
          </button>
          {adult && (
            <button type="button" class="button primary" disabled={!settled} onClick={() => approve(approval)}>
              <ShieldCheck />
              Approve
            </button>
          )}
        </div>
      )}
    </aside>
  );
}
