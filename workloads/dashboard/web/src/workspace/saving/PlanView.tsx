import { toJson } from "@bufbuild/protobuf";
import { ValueSchema, type Value as Wire } from "@bufbuild/protobuf/wkt";
import { Info, MoveRight, TriangleAlert } from "lucide-preact";
import type { Plan, ResourceChange } from "../../gen/nova/workspace/v1/workspace_pb";
import { Prose } from "../../views/parts";
import { describeValue } from "../model/describe";
import type { Named } from "../model/drafts";
import { entryOf } from "../model/entries";
import { mannerOf } from "../model/kinds";
import { type Change, changes, type Path, pathOf, textOf, type Value, valueAt } from "../model/spec";
import { keyOf } from "../model/store";
import { count, fullLabelOf } from "../model/wording";
import { Capped, Note } from "../parts";

/** A dry run: first how the house will behave, then the settings behind that. A whole one folds nothing away. */
export function PlanView({ plan, whole }: { plan: Plan; whole?: boolean }) {
  const changed = plan.changes.filter((it) => it.effect !== "unchanged");
  const unchanged = plan.changes.length - changed.length;
  const consequences = plan.consequences.toSorted((a, b) => Number(b.warning) - Number(a.warning));
  return (
    <div class="ws-plan">
      {consequences.length > 0 && (
        <section aria-label="What will be different">
          <h3>What will be different</h3>
          {consequences.map(({ text, warning }) => (
            <Note key={text} icon={warning ? TriangleAlert : Info} urgent={warning}>
              <Prose text={text} />
            </Note>
          ))}
        </section>
      )}
      <section aria-label="Settings that change">
        <h3>Settings that change</h3>
        <Capped items={changed} {...(whole && { page: changed.length })}>
          {(change) => <Changed key={keyOf(change)} change={change} />}
        </Capped>
        {unchanged > 0 && <p class="small">No change to {count(unchanged, "item")}.</p>}
      </section>
    </div>
  );
}

function Changed({ change: { kind, name, effect, fields } }: { change: ResourceChange }) {
  const plain = (value: Wire | undefined) => value && toJson(ValueSchema, value);
  const rows = fields.flatMap((it) => changes(plain(it.before), plain(it.after), pathOf(it.field)));
  const entry = entryOf(kind, name);
  const title = entry?.title ?? (textOf(rows.find((it) => it.path[0] === "displayName")?.after) || name);
  // To a householder an import is there already, whether or not it has a manifest.
  const imported = entry?.resource?.inherited !== undefined;
  const words: Record<string, string> = imported ? { created: "changed", removed: "reset" } : { created: "new" };
  return (
    <li>
      <p>
        <strong>{title}</strong>{" "}
        <span class="small">
          {mannerOf(kind).noun}, {words[effect] ?? effect}
        </span>
      </p>
      {(effect !== "removed" || imported) && <Changes kind={kind} name={name} changes={rows} />}
    </li>
  );
}

export function Changes({ kind, name, changes }: Named & { changes: readonly Change[] }) {
  const inherited = entryOf(kind, name)?.inherited;
  // Aliases add to what is inherited. Any other field falls back to it.
  const holding = (path: Path, value: Value) => value ?? (path[0] === "aliases" ? undefined : valueAt(inherited, path));
  return (
    <dl class="ws-changes">
      {changes.map(({ path, before, after }) => {
        const was = holding(path, before);
        return (
          <div key={path.join(".")}>
            <dt>{fullLabelOf(kind, path) || "Settings"}</dt>
            <dd>
              {was !== undefined && (
                <>
                  <span class="small">{describeValue(kind, path, was)}</span>
                  <MoveRight role="img" aria-label="becomes" />
                </>
              )}
              {describeValue(kind, path, holding(path, after))}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
