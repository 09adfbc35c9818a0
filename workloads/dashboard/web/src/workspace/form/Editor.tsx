import { ChevronDown, CircleAlert, GitBranch, Lock, Trash2, Undo2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { sentence } from "../../api/http";
import { Prose } from "../../views/parts";
import { go } from "../../views/route";
import { describeForForm, describeVerdict } from "../model/describe";
import { discard, editing } from "../model/drafts";
import { type Entry, entryOf } from "../model/entries";
import { fieldsOf, mannerOf } from "../model/kinds";
import { pathOf } from "../model/spec";
import { keyOf, refused, schemas } from "../model/store";
import { Note, ProblemNote } from "../parts";
import { placeOf } from "../places";
import { remove } from "../saving/save";
import { Fields, OneOf } from "./Field";
import { isLocked, problemsAt } from "./Row";

interface EditorProps {
  readonly entry: Entry;
  /** It stands before the usual fields, and draws those that the form is to go without. */
  readonly lead?: ComponentChildren;
  readonly without?: readonly string[];
  /** They stand between the usual fields and the rare ones. */
  readonly children?: ComponentChildren;
}

/** The form for one object. */
export function Editor({ entry, lead, without = [], children }: EditorProps) {
  const schema = schemas.value[entry.kind] ?? {};
  const { rare = [], last = [], oneOf } = mannerOf(entry.kind);
  const keys = fieldsOf(entry.kind, schema).filter((key) => !without.includes(key));
  const usual = keys.filter((key) => ![...rare, ...last].includes(key) && !oneOf?.fields.includes(key));
  const folded = rare.filter((key) => keys.includes(key));
  const faulty = folded.some((key) => problemsAt(entry, [key], true).length > 0);
  useLayoutEffect(() => {
    editing.value = keyOf(entry);
    return () => {
      if (editing.value === keyOf(entry)) editing.value = "";
    };
  }, [keyOf(entry)]);
  return (
    <>
      <Standing entry={entry} />
      {lead}
      <div class="ws-card">
        <Fields entry={entry} path={[]} schema={schema} keys={usual} />
        {oneOf && <OneOf entry={entry} schema={schema} />}
        {last.length > 0 && <Fields entry={entry} path={[]} schema={schema} keys={last} />}
      </div>
      {children}
      {folded.length > 0 && (
        <details class="ws-card" ref={(details) => void (faulty && details?.setAttribute("open", ""))}>
          <summary>
            More settings <ChevronDown />
          </summary>
          <Fields entry={entry} path={[]} schema={schema} keys={folded} />
        </details>
      )}
      <Footer entry={entry} />
    </>
  );
}

/** What is wrong with the object as a whole, and who else has a hand in it. */
function Standing({ entry }: { entry: Entry }) {
  const { verdict, holds = [] } = entry.resource ?? {};
  const fields = schemas.value[entry.kind]?.properties ?? {};
  const unplaced = problemsAt(entry, [], true).filter((it) => !fields[pathOf(it.field)[0] ?? ""]);
  // The advice of a single locked field stands at that field.
  const advice = new Map(
    holds.filter((it) => !it.locked || pathOf(it.field).length === 0).map((it) => [it.advice, it]),
  );
  return (
    <div class="ws-notes">
      {verdict && !verdict.ready && (
        <Note icon={CircleAlert} urgent>
          <strong>Not working yet</strong> <Prose text={describeVerdict(verdict)} />
        </Note>
      )}
      {refused.value
        .filter((it) => keyOf(it) === keyOf(entry))
        .map((it) => (
          <ProblemNote key={JSON.stringify(it)} problem={it} inFile />
        ))}
      {unplaced.map((it) => (
        <div key={it.message} role="alert">
          <Note icon={CircleAlert} urgent>
            <Prose text={describeForForm(it)} />
          </Note>
        </div>
      ))}
      {[...advice.values()].map((hold) => (
        <Note key={hold.advice} icon={hold.locked ? Lock : GitBranch}>
          <Prose text={sentence(hold.advice || `managed by ${hold.manager}`)} />
        </Note>
      ))}
    </div>
  );
}

function Footer({ entry }: { entry: Entry }) {
  const { kind, name, resource, draft } = entry;
  const { noun, source } = mannerOf(kind);
  const removable = kind !== "Household" && (resource?.version || draft?.added) && !isLocked(entry, []);
  const resets = source && resource?.inherited;
  const drop = async () => {
    if (resource?.version) await remove(entry);
    else discard([entry]);
    const place = placeOf(kind);
    if (place && !entryOf(kind, name)) go("workspace", place.under ?? place.id);
  };
  return (
    <footer class="ws-split ws-footer">
      <p class="small">
        {kind} <code>{name}</code>
        {resource?.file && (
          <>
            {" "}
            in <code>{resource.file}</code>
          </>
        )}
      </p>
      {removable && (
        <button type="button" class="ws-link" data-danger={!resets} onClick={drop}>
          {resets ? <Undo2 /> : <Trash2 />}
          {resets ? `Reset to ${source}'s settings` : `Remove this ${noun}`}
        </button>
      )}
    </footer>
  );
}
