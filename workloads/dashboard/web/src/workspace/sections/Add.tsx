import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { Sheet } from "../../views/parts";
import { add } from "../model/drafts";
import { entryOf } from "../model/entries";
import { mannerOf, nameFor } from "../model/kinds";
import { blankOf, schemaAt } from "../model/schema";
import { schemas } from "../model/store";
import { addressOf } from "../places";

/** Asks only for a name. The object then opens as an unsaved edit. */
export function Add({ kind, label }: { kind: string; label?: string }) {
  const [title, setTitle] = useState<string | undefined>(undefined);
  const { noun, oneOf } = mannerOf(kind);
  const words = `Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
  const make = (event: Event) => {
    event.preventDefault();
    const typed = title?.trim() ?? "";
    const name = nameFor(typed, noun, (it) => entryOf(kind, it) !== undefined);
    const titled = ["displayName", "assistantName"].find((key) => schemas.value[kind]?.properties?.[key]);
    const [usual] = oneOf?.fields ?? [];
    const chosen = usual ? { [usual]: blankOf(schemaAt(schemas.value[kind], [usual])) } : {};
    add({ kind, name }, { ...(titled && typed ? { [titled]: typed } : {}), ...chosen });
    setTitle(undefined);
    location.hash = addressOf({ kind, name });
  };
  return (
    <>
      <button
        type="button"
        class={label ? "ws-link" : "round ws-add"}
        aria-label={label ?? words}
        onClick={() => setTitle("")}
      >
        <Plus /> {label}
      </button>
      {title !== undefined && (
        <Sheet title={words} onClose={() => setTitle(undefined)}>
          <form class="ws-plan" onSubmit={make}>
            <input
              class="ws-input"
              aria-label="What is it called?"
              placeholder="What is it called?"
              required
              autofocus
              value={title}
              onInput={(event) => setTitle(event.currentTarget.value)}
            />
            <button type="submit" class="button primary">
              Continue
            </button>
          </form>
        </Sheet>
      )}
    </>
  );
}
