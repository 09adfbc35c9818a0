import { batch, signal } from "@preact/signals";
import { decode, explain, Refusal, request } from "../../api/http";
import { Right } from "../../gen/nova/access/v1/access_pb";
import { type Plan, type SaveResponse, SaveResponseSchema } from "../../gen/nova/workspace/v1/workspace_pb";
import { ensure, may } from "../../identity/rights";
import { signIn } from "../../identity/session";
import { type Draft, discard, drafts, freshDraft, keep, type Named, problems } from "../model/drafts";
import { merge } from "../model/merge";
import { type Path, type Spec, same } from "../model/spec";
import { keyOf, refresh } from "../model/store";

export const CONFLICT = 409;
const FORBIDDEN = 403;
/** A verdict follows a save by a moment. */
const VERDICT_MS = 1_500;
const UNANSWERED = "Nova did not answer, so this may not have been saved. Your edits are still here.";

export interface Edit extends Named {
  readonly version: string;
  readonly spec?: Spec;
  readonly remove?: boolean;
}

export const saving = signal(false);
/** How the last save ended. */
export const outcome = signal<{ readonly text: string; readonly failed: boolean } | undefined>(undefined);
/** A plan that waits for the person's answer. */
export const proposal = signal<
  { readonly plan: Plan; readonly removal: boolean; answer(agreed: boolean): void } | undefined
>(undefined);
/** The drafts whose objects somebody else has changed. */
export const overtaken = signal<readonly Draft[]>([]);

export function rightFor(kind: string): Right {
  return ["Person", "App", "Channel", "Monitor"].includes(kind) ? Right.ADMINISTER : Right.CONFIGURE;
}

/** A right that a PIN lent may have lapsed, so each request asks again. Undefined means that it was not given. */
export async function send(edits: readonly Edit[], dryRun: boolean): Promise<SaveResponse | undefined> {
  const rights = [...new Set(edits.map((it) => rightFor(it.kind)))];
  for (const right of rights) {
    if (!(await ensure(right))) return undefined;
  }
  const sent = edits.map(({ kind, name, version, spec, remove }) => ({
    kind,
    name,
    version,
    ...(remove ? { remove } : { spec: spec ?? {} }),
  }));
  try {
    return decode(SaveResponseSchema, await request("resources", { edits: sent, dryRun }));
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== FORBIDDEN) throw error;
    // The page may not have heard yet that the right has gone.
    await signIn();
    if (rights.every(may)) throw error;
    return send(edits, dryRun);
  }
}

export async function refreshAfterWrite(): Promise<void> {
  setTimeout(refresh, VERDICT_MS);
  await refresh();
}

export function saveDrafts(): Promise<boolean> {
  return commit([...drafts.value.values()]);
}

/** Removes an object's manifest, and no other unsaved edit goes with it. */
export function remove(object: Named): Promise<boolean> {
  const { kind, name, version } = drafts.value.get(keyOf(object)) ?? freshDraft(object);
  return commit([{ kind, name, version, remove: true }]);
}

async function commit(edits: readonly Edit[]): Promise<boolean> {
  if (saving.value || edits.length === 0) return false;
  const removal = edits.some((it) => it.remove);
  saving.value = true;
  outcome.value = undefined;
  try {
    const { plan } = (await attempt(edits, true)) ?? {};
    if (!plan || ((removal || plan.consequences.length > 0) && !(await propose(plan, removal)))) return false;
    if (!(await attempt(edits, false))) return false;
    await refreshAfterWrite();
    batch(() => {
      for (const edit of edits) settle(edit);
      outcome.value = { text: removal ? "Removed" : "Saved", failed: false };
    });
    return true;
  } catch (error) {
    const conflict = error instanceof Refusal && error.status === CONFLICT;
    if (!conflict || !(await refresh()) || !noteConflicts(edits)) fail(explain(error, UNANSWERED));
    return false;
  } finally {
    saving.value = false;
  }
}

async function attempt(edits: readonly Edit[], dryRun: boolean): Promise<SaveResponse | undefined> {
  const answer = await send(edits, dryRun);
  if (answer) problems.value = answer.problems;
  else fail("Nothing was saved, because that needs more rights than this screen has now.");
  return answer?.problems.length === 0 ? answer : undefined;
}

function propose(plan: Plan, removal: boolean): Promise<boolean> {
  return new Promise<boolean>((answer) => {
    proposal.value = { plan, removal, answer };
  }).finally(() => {
    proposal.value = undefined;
  });
}

function fail(text: string): void {
  outcome.value = { text, failed: true };
}

/** Drops a draft that has been written. What was typed while it was on its way stays, as a new draft. */
function settle(written: Edit): void {
  const draft = drafts.value.get(keyOf(written));
  if (!draft || !written.spec || same(draft.spec, written.spec)) discard([written]);
  else carryOver({ ...draft, base: written.spec }, () => true);
}

/** Reports whether any draft explains the conflict. */
function noteConflicts(edits: readonly Edit[]): boolean {
  const stale = edits
    .flatMap((it) => drafts.value.get(keyOf(it)) ?? [])
    .filter((it) => it.version !== freshDraft(it).version);
  // An object that already is as wanted, as after a save whose answer was lost, leaves nothing to ask.
  const done = stale.filter((it) => freshDraft(it).version && same(it.spec, freshDraft(it).base));
  discard(done);
  overtaken.value = stale.filter((it) => !done.includes(it));
  return stale.length > 0;
}

/** What a draft comes to on top of its object as it is now. An object that was removed comes back whole. */
export function rebased(draft: Draft, keepMine: (path: Path) => boolean) {
  const now = freshDraft(draft);
  const gone = draft.version !== "" && now.version === "";
  const { spec, clashes } = gone
    ? { spec: draft.spec, clashes: [] }
    : merge(draft.base, draft.spec, now.base, keepMine);
  return { draft: { ...now, spec, added: gone }, gone, clashes };
}

export function carryOver(draft: Draft, keepMine: (path: Path) => boolean): void {
  keep(rebased(draft, keepMine).draft);
}
