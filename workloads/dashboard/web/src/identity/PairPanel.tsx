import { useId } from "preact/hooks";
import { request } from "../api/http";
import { useAction } from "./asking";
import { Field, Form } from "./forms";

/** Turns "Front hall" into a resource's name. */
function nameOf(typed: string): string {
  const words = typed
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase()
    .match(/[a-z0-9.]+/g);
  return words?.join("-") ?? typed;
}

export function PairPanel({ declared = [] }: { declared?: readonly string[] }) {
  const action = useAction();
  const names = useId();
  return (
    <Form
      action={action}
      submit="Pair"
      achieved="Paired. The screen opens in a moment."
      onSubmit={(value) => request("pairing/approve", { code: value("code"), panel: nameOf(value("panel")) })}
    >
      <p class="small">
        Open Nova on the screen and choose “Pair this screen as a wall panel”. Enter only a code that you can see for
        yourself.
      </p>
      <Field label="Code on the screen" name="code" autocomplete="off" autocapitalize="characters" />
      <Field label="Name of the panel" name="panel" placeholder="Front hall" autocomplete="off" list={names} />
      <datalist id={names}>
        {declared.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </Form>
  );
}
