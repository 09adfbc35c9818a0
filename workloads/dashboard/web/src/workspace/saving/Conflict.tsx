import { batch } from "@preact/signals";
import { useState } from "preact/hooks";
import { Sheet } from "../../views/parts";
import { describeValue } from "../model/describe";
import { type Draft, discard } from "../model/drafts";
import { titleOf } from "../model/entries";
import { changes, type Path } from "../model/spec";
import { keyOf } from "../model/store";
import { fullLabelOf } from "../model/wording";
import { Changes } from "./PlanView";
import { carryOver, overtaken, rebased } from "./save";

/** Shows what somebody else saved meanwhile. Nothing is written from here: Save is pressed again. */
export function Conflict() {
  const [yielded, setYielded] = useState<Readonly<Record<string, boolean>>>({});
  const idOf = (draft: Draft, path: Path) => `${keyOf(draft)}/${path.join(".")}`;
  const close = (act?: () => void) =>
    batch(() => {
      act?.();
      overtaken.value = [];
    });
  const carry = () => {
    for (const draft of overtaken.value) carryOver(draft, (path) => !yielded[idOf(draft, path)]);
  };
  return (
    <Sheet title="Changed while you were editing" onClose={() => close()}>
      <p class="small">Nothing has been saved or overwritten.</p>
      {overtaken.value.map((draft) => {
        const { draft: now, gone, clashes } = rebased(draft, () => true);
        const theirs = changes(draft.base, now.base);
        return (
          <section key={keyOf(draft)} class="ws-plan">
            <h3>
              {titleOf(draft.kind, draft.name)} was {gone ? "removed" : "changed"} elsewhere
            </h3>
            {!gone && <Changes kind={draft.kind} name={draft.name} changes={theirs} />}
            {gone && <p>Keeping your edits brings it back.</p>}
            {!gone && theirs.length === 0 && <p>None of its settings is different.</p>}
            {clashes.map(({ path, mine, theirs }) => {
              const id = idOf(draft, path);
              return (
                <fieldset key={id} class="ws-ticks">
                  <legend>You both changed “{fullLabelOf(draft.kind, path)}”</legend>
                  {[false, true].map((other) => (
                    <label key={String(other)}>
                      <input
                        type="radio"
                        name={id}
                        checked={!!yielded[id] === other}
                        onChange={() => setYielded({ ...yielded, [id]: other })}
                      />
                      <span>
                        {other ? "Theirs" : "Mine"}: {describeValue(draft.kind, path, other ? theirs : mine)}
                      </span>
                    </label>
                  ))}
                </fieldset>
              );
            })}
          </section>
        );
      })}
      <div class="answers">
        <button type="button" class="button" onClick={() => close(() => discard(overtaken.value))}>
          Drop my edits
        </button>
        <button type="button" class="button primary" onClick={() => close(carry)}>
          Carry my edits over
        </button>
      </div>
    </Sheet>
  );
}
