import { Check, CircleAlert, CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { explain, Refusal } from "../../api/http";
import type { Answer, Doubt } from "../../gen/nova/workspace/v1/workspace_pb";
import { describeProblem } from "../model/describe";
import { doubts, refresh } from "../model/store";
import { count } from "../model/wording";
import { Capped, Heading, Note } from "../parts";
import { addressOf, type Place } from "../places";
import { CONFLICT, send } from "../saving/save";

type Progress = { readonly answered?: string; readonly trouble?: string; readonly sending?: boolean };

/** Questions about switches, scripts and buttons. Each answer is saved as it is touched. */
export function Review({ place }: { place: Place }) {
  // An answered question keeps its place, so that the next one does not slide under the finger.
  const [seen] = useState(new Map<string, Doubt>());
  const [progress, setProgress] = useState<Readonly<Record<string, Progress>>>({});
  for (const doubt of doubts.value) seen.set(doubt.device, doubt);
  const open = new Set(doubts.value.map((it) => it.device));
  const listed = [...seen.values()].filter((it) => open.has(it.device) || progress[it.device]);
  const left = listed.filter((it) => open.has(it.device) && !progress[it.device]?.answered).length;

  const answer = async ({ device }: Doubt, { label, edit }: Answer) => {
    if (!edit || progress[device]?.sending) return;
    const note = (next: Progress) => setProgress((all) => ({ ...all, [device]: next }));
    note({ sending: true });
    try {
      const saved = await send([edit], false);
      const trouble = saved?.problems.map(describeProblem).join(" ");
      note(trouble === "" ? { answered: label } : { trouble });
    } catch (error) {
      const conflict = error instanceof Refusal && error.status === CONFLICT;
      note({ trouble: conflict ? "Somebody changed this device meanwhile, so nothing was saved." : explain(error) });
    }
    await refresh();
  };

  return (
    <div class="ws-page">
      <Heading
        title={place.title}
        blurb={left > 0 && `${count(left, "question")}. Until you answer, Nova is careful with these.`}
      />
      <div role="status">
        {left === 0 && (
          <p class="ws-blank">
            <CircleCheck /> Nothing is waiting for an answer.
          </p>
        )}
      </div>
      <Capped class="ws-doubts" items={listed}>
        {(doubt) => {
          const { answered, trouble, sending } = progress[doubt.device] ?? {};
          return (
            <li key={doubt.device} class="ws-card" aria-label={doubt.deviceName} aria-busy={!!sending}>
              <p>
                <strong>{doubt.deviceName}</strong> <span class="small">{doubt.zoneName}</span>
              </p>
              <p>{doubt.question}</p>
              <div role="alert">
                {trouble && (
                  <Note icon={CircleAlert} urgent>
                    {trouble}
                  </Note>
                )}
              </div>
              {answered || !open.has(doubt.device) ? (
                <p class="ws-split">
                  <span class="ws-good">
                    <Check /> {answered ?? "Settled"}
                  </span>
                  <a class="ws-link" href={addressOf({ kind: "Device", name: doubt.device })}>
                    Change
                  </a>
                </p>
              ) : (
                <div class="answers">
                  {doubt.answers.map((it) => (
                    <button key={it.label} type="button" class="button" onClick={() => answer(doubt, it)}>
                      {it.label}
                    </button>
                  ))}
                </div>
              )}
            </li>
          );
        }}
      </Capped>
    </div>
  );
}
