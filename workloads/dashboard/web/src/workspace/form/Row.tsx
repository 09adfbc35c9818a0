import { CircleAlert, GitBranch, Lock, Undo2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Problem } from "../../gen/nova/resources/v1/resources_pb";
import type { Hold } from "../../gen/nova/workspace/v1/workspace_pb";
import { Prose } from "../../views/parts";
import { describeForForm, describeValue } from "../model/describe";
import { edit, problems } from "../model/drafts";
import type { Entry } from "../model/entries";
import { mannerOf } from "../model/kinds";
import type { Schema } from "../model/schema";
import { type Path, pathOf, same, startsWith, valueAt } from "../model/spec";
import { keyOf } from "../model/store";
import { helpOf, labelOf } from "../model/wording";
import type { Ties } from "../parts";

export interface FieldProps {
  readonly entry: Entry;
  readonly path: Path;
  readonly schema: Schema;
  readonly required?: boolean;
  /** The control shows what is inherited itself. */
  readonly ownOrigin?: boolean;
}

interface RowProps extends FieldProps {
  /**
   * "inline" sets the control beside its label, and "many" is for several controls. A "group" holds
   * further rows, which answer for their own problems and holds.
   */
  readonly layout?: "inline" | "many" | "group";
  children(ties: Ties): ComponentChildren;
}

export function problemsAt(entry: Entry, path: Path, beneath: boolean) {
  return problems.value.filter((it) => {
    const at = pathOf(it.field);
    return keyOf(it) === keyOf(entry) && startsWith(at, path) && (beneath || at.length === path.length);
  });
}

export function isLocked(entry: Entry, path: Path): boolean {
  return !!entry.resource?.holds.some((it) => it.locked && startsWith(path, pathOf(it.field)));
}

/** What every field has around its control: a label, help, who else manages it, its origin and its problems. */
export function Row({ entry, path, schema, layout, ownOrigin, children }: RowProps) {
  const id = useId();
  const label = labelOf(entry.kind, path);
  const help = helpOf(entry.kind, path, schema);
  const faults = problemsAt(entry, path, layout !== "group");
  const edited = !!entry.draft && !same(valueAt(entry.draft.base, path), valueAt(entry.spec, path));
  const hold = entry.resource?.holds.find((it) => {
    const at = pathOf(it.field);
    // A hold on a whole object or group is marked on each of its outermost rows.
    const outermost = path.length === Math.max(at.length, 1) && startsWith(path, at);
    return outermost || (layout !== "group" && startsWith(at, path));
  });
  const tell = (fault: Problem) => {
    const at = pathOf(fault.field);
    const part = at.length > path.length && !/^\d+$/.test(at.at(-1) ?? "") ? `${labelOf(entry.kind, at)}: ` : "";
    return part + describeForForm(fault);
  };
  const several = layout === "many" || layout === "group";
  const Frame = several ? "fieldset" : "div";
  return (
    <Frame
      class="ws-row"
      data-layout={layout}
      data-edited={edited && layout !== "group"}
      aria-labelledby={several ? `${id}-label` : undefined}
    >
      <div class="ws-label">
        {several ? <strong id={`${id}-label`}>{label}</strong> : <label for={id}>{label}</label>}
        {hold && <HoldMark hold={hold} />}
        {help && (
          <p class="small" id={`${id}-help`}>
            <Prose text={help} />
          </p>
        )}
      </div>
      <fieldset class="ws-control" role="none" disabled={isLocked(entry, path)}>
        {children({ id, "aria-describedby": `${id}-help ${id}-hold ${id}-problem`, "aria-invalid": faults.length > 0 })}
      </fieldset>
      {!ownOrigin && layout !== "group" && <Origin entry={entry} path={path} schema={schema} />}
      {hold && (hold.locked ? pathOf(hold.field).length > 0 : edited) && (
        <p class="ws-aside" id={`${id}-hold`}>
          <span>
            <Prose text={hold.advice} />
          </span>
        </p>
      )}
      {faults.length > 0 && (
        <p class="ws-problem" id={`${id}-problem`}>
          <CircleAlert />
          <span>
            <Prose text={faults.map(tell).join(" ")} />
          </span>
        </p>
      )}
    </Frame>
  );
}

function HoldMark({ hold }: { hold: Hold }) {
  return (
    <span class="ws-tag">
      {hold.locked ? <Lock /> : <GitBranch />}
      Managed by {hold.manager}
    </span>
  );
}

/** Says that a value is Home Assistant's, or offers the way back to it. */
function Origin({ entry, path, schema }: FieldProps) {
  const { source } = mannerOf(entry.kind);
  const inherited = valueAt(entry.inherited, path);
  const own = valueAt(entry.spec, path);
  // Nova's own defaults, and what its installation fixes, are inherited too.
  if (!source || inherited === undefined || inherited === "" || schema.default !== undefined) return null;
  if (isLocked(entry, path)) return null;
  if (own === undefined) return <p class="ws-aside">From {source}</p>;
  return (
    <button type="button" class="ws-link" onClick={() => edit(entry, path, undefined)}>
      <Undo2 />
      Follow {source} again ({describeValue(entry.kind, path, inherited)})
    </button>
  );
}
