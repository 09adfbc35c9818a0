import { timestampDate } from "@bufbuild/protobuf/wkt";
import { Check, ShieldCheck } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { decode, explain, request } from "../../api/http";
import { proposals, useSettled } from "../../approval/approvals";
import { Right } from "../../gen/nova/access/v1/access_pb";
import { ListProposalsResponseSchema, type Proposal } from "../../gen/nova/workspace/v1/workspace_pb";
import { may } from "../../identity/rights";
import { useJob } from "../job";
import { Capped, Heading, Note } from "../parts";
import type { Place } from "../places";
import { PlanView } from "../saving/PlanView";
import { refreshAfterWrite } from "../saving/save";

/** One at a time, oldest first, so that nothing moves under a finger but by the owner's own answer. */
export function Proposals({ place }: { place: Place }) {
  const [listed, setListed] = useState<readonly Proposal[] | undefined>(undefined);
  const [unread, setUnread] = useState("");
  const { run, report, busy } = useJob();
  const ids = proposals.value;
  useEffect(() => {
    let wanted = true;
    request("proposals").then(
      (json) => wanted && [setListed(decode(ListProposalsResponseSchema, json).proposals), setUnread("")],
      (error: unknown) => wanted && setUnread(explain(error)),
    );
    return () => {
      wanted = false;
    };
  }, [ids.join()]);
  const answer = (id: string, approve: boolean) =>
    run(async () => {
      await request(approve ? "proposals/approve" : "proposals/decline", { id });
      if (approve) await refreshAfterWrite();
      return { text: approve ? "Approved and saved." : "Declined. Nothing has changed." };
    });
  const [first, ...rest] = listed ?? [];
  return (
    <div class="ws-page">
      <Heading title={place.title} blurb={place.blurb} />
      {report}
      {unread && <p role="alert">{unread}</p>}
      {first && <Asked key={first.id} proposal={first} busy={busy} onAnswer={(yes) => answer(first.id, yes)} />}
      {rest.length > 0 && <p class="small">{rest.length} more after this one.</p>}
      {listed && !first && (
        <Note icon={Check}>
          {may(Right.ADMINISTER) ? "Nothing is waiting for you." : "Only an owner sees these, on their own device."}
        </Note>
      )}
    </div>
  );
}

interface AskedProps {
  readonly proposal: Proposal;
  readonly busy: boolean;
  onAnswer(approve: boolean): void;
}

function Asked({ proposal: { token, person, plan, expiresAt }, busy, onAnswer }: AskedProps) {
  const settled = useSettled();
  const until = expiresAt && timestampDate(expiresAt).toLocaleTimeString(undefined, { timeStyle: "short" });
  return (
    <section class="ws-card ws-padded" aria-label="Proposal">
      <h2>An agent asks to change the settings</h2>
      <p class="small">
        It uses {person}'s token “{token}”. Nothing changes unless you approve by {until}.
      </p>
      {plan && <PlanView plan={plan} whole />}
      <section aria-label="Why it needs you">
        <h3>Why it needs you</h3>
        <Capped items={plan?.needsOwner ?? []} class="small">
          {(reason) => <li key={reason}>{reason}</li>}
        </Capped>
      </section>
      <div class="answers">
        <button type="button" class="button" aria-disabled={busy} onClick={() => onAnswer(false)}>
          Decline
        </button>
        <button
          type="button"
          class="button primary"
          disabled={!settled}
          aria-disabled={busy}
          onClick={() => onAnswer(true)}
        >
          <ShieldCheck /> Approve
        </button>
      </div>
    </section>
  );
}
