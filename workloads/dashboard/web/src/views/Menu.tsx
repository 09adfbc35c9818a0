import { useState } from "preact/hooks";
import { explain } from "../api/http";
import { signOut } from "../api/session";
import { status } from "../house/store";
import { label } from "../house/words";
import { AlwaysOnSwitch } from "../voice/AlwaysOnSwitch";
import { Prose, Sheet } from "./parts";
import { THEMES, theme } from "./theme";

export function Menu({ onClose }: { onClose(): void }) {
  const [problem, setProblem] = useState("");
  const leave = (everywhere: boolean) => signOut(everywhere).catch((error: unknown) => setProblem(explain(error)));
  return (
    <Sheet title="This screen" onClose={onClose}>
      <fieldset class="segments" aria-label="Theme">
        {THEMES.map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={theme.value === name}
            onClick={() => {
              theme.value = name;
            }}
          >
            {label(name)}
          </button>
        ))}
      </fieldset>
      <AlwaysOnSwitch />
      <div class="answers">
        <button type="button" class="button" onClick={() => leave(false)}>
          Sign out
        </button>
        <button type="button" class="button" onClick={() => leave(true)}>
          Sign out everywhere
        </button>
      </div>
      <p class="small" role="status">
        <Prose text={problem || `Nova ${status.value?.version ?? ""}`} />
      </p>
    </Sheet>
  );
}
