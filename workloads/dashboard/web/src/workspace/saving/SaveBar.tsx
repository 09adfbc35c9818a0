import { Check, CircleAlert } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Sheet } from "../../views/parts";
import { discard, drafts, editing, problems } from "../model/drafts";
import { titleOf } from "../model/entries";
import { changes } from "../model/spec";
import { keyOf } from "../model/store";
import { count } from "../model/wording";
import { Capped, Note, ProblemNote } from "../parts";
import { addressOf } from "../places";
import { Conflict } from "./Conflict";
import { Changes, PlanView } from "./PlanView";
import { outcome, overtaken, proposal, saveDrafts, saving } from "./save";

const NOTICE_MS = 5_000;

/** One bar saves every edit in the workspace together, so a zone and its devices change as one. */
export function SaveBar() {
  const [listing, setListing] = useState(false);
  const unsaved = [...drafts.value.values()];
  const [first] = unsaved;
  const ended = outcome.value;
  const asked = proposal.value;

  useEffect(() => {
    if (ended?.failed && first) return;
    const timer = setTimeout(() => (outcome.value = undefined), ended?.failed ? 3 * NOTICE_MS : NOTICE_MS);
    return () => clearTimeout(timer);
  }, [ended, !first]);

  const save = async () => {
    // The bar goes once it has saved, and would take the focus with it.
    if (await saveDrafts()) document.querySelector("main")?.focus();
    else requestAnimationFrame(showFirstProblem);
  };

  return (
    <section class="ws-save" aria-label="Saving">
      <div role="alert">
        {ended?.failed && (
          <Note icon={CircleAlert} urgent>
            {ended.text}
          </Note>
        )}
        {problems.value
          .filter((it) => keyOf(it) !== editing.value)
          .map((it) => (
            <ProblemNote key={JSON.stringify(it)} problem={it} />
          ))}
      </div>
      <p role="status" class="ws-saved">
        {ended && !ended.failed && !first && (
          <span>
            <Check /> {ended.text}
          </span>
        )}
      </p>
      {first && (
        <div class="ws-bar">
          <button type="button" class="ws-unsaved" onClick={() => setListing(true)}>
            {problems.value.length > 0 ? (
              <small class="ws-bad">{count(problems.value.length, "thing")} to put right</small>
            ) : (
              <small>Not saved yet</small>
            )}
            <strong>
              {titleOf(first.kind, first.name)}
              {unsaved.length > 1 && ` and ${unsaved.length - 1} more`}
            </strong>
          </button>
          <button type="button" class="button" onClick={() => setListing(true)}>
            Discard…
          </button>
          <button type="button" class="button primary" aria-disabled={saving.value} onClick={save}>
            {saving.value ? "Saving…" : "Save"}
          </button>
        </div>
      )}
      {listing && <Unsaved onClose={() => setListing(false)} />}
      {asked && (
        <Sheet title={asked.removal ? "Before you remove it" : "Before you save"} onClose={() => asked.answer(false)}>
          <PlanView plan={asked.plan} />
          <div class="answers">
            <button type="button" class="button" onClick={() => asked.answer(false)}>
              Not now
            </button>
            <button type="button" class="button primary" onClick={() => asked.answer(true)}>
              Go ahead
            </button>
          </div>
        </Sheet>
      )}
      {overtaken.value.length > 0 && <Conflict />}
    </section>
  );
}

function showFirstProblem(): void {
  const problem = document.querySelector(".ws-problem, .ws-notes [role=alert]");
  problem?.scrollIntoView({ block: "center" });
  problem?.closest(".ws-row")?.querySelector<HTMLElement>("input, select, textarea")?.focus({ preventScroll: true });
}

function Unsaved({ onClose }: { onClose(): void }) {
  const unsaved = [...drafts.value.values()];
  const drop = (some: typeof unsaved) => {
    discard(some);
    outcome.value = undefined;
    if (some.length === unsaved.length) onClose();
  };
  return (
    <Sheet title="Not saved yet" onClose={onClose}>
      <div class="ws-plan">
        <Capped items={unsaved}>
          {(draft) => (
            <li key={keyOf(draft)}>
              <p class="ws-split">
                <a href={addressOf(draft)} onClick={onClose}>
                  {titleOf(draft.kind, draft.name)}
                </a>
                {unsaved.length > 1 && (
                  <button type="button" class="ws-link" onClick={() => drop([draft])}>
                    Discard
                  </button>
                )}
              </p>
              <Changes kind={draft.kind} name={draft.name} changes={changes(draft.base, draft.spec)} />
            </li>
          )}
        </Capped>
      </div>
      <div class="answers">
        <button type="button" class="button" onClick={() => drop(unsaved)}>
          {unsaved.length > 1 ? "Discard all" : "Discard"}
        </button>
        <button type="button" class="button primary" onClick={onClose}>
          Keep editing
        </button>
      </div>
    </Sheet>
  );
}
