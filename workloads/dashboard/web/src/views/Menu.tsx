import { label } from "../house/words";
import { Account } from "../identity/Account";
import { AlwaysOnSwitch } from "../voice/AlwaysOnSwitch";
import { Sheet } from "./parts";
import { THEMES, theme } from "./theme";

export function Menu({ onClose }: { onClose(): void }) {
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
      <Account />
    </Sheet>
  );
}
