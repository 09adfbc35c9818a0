import { useState } from "preact/hooks";
import { explain } from "../api/http";
import { Prose } from "../views/parts";
import { signOut } from "./session";

/** The menu's part about who is signed in. */
export function Account() {
  const [problem, setProblem] = useState("");
  const leave = (everywhere: boolean) => signOut(everywhere).catch((error: unknown) => setProblem(explain(error)));
  return (
    <>
      <div class="answers">
        <button type="button" class="button" onClick={() => leave(false)}>
          Sign out
        </button>
        <button type="button" class="button" onClick={() => leave(true)}>
          Sign out everywhere
        </button>
      </div>
      <p class="small" role="status">
        <Prose text={problem} />
      </p>
    </>
  );
}
