import { type LucideIcon, Settings2, Smile } from "lucide-preact";
import { Right } from "../gen/nova/access/v1/access_pb";
import { status } from "../house/store";
import { Account } from "../identity/Account";
import { withinReach } from "../identity/rights";
import { AlwaysOnSwitch } from "../voice/AlwaysOnSwitch";
import { offeredPages } from "./pages";
import { Sheet } from "./parts";
import { chosen, lite, wall } from "./preferences";
import { href } from "./route";

const THEMES = { "": "With the sun", light: "Light", dark: "Dark" };

export function Menu({ onClose }: { onClose(): void }) {
  const link = (page: string, title: string, Mark: LucideIcon) => (
    <a key={page} class="button" href={href(page)} onClick={onClose}>
      <Mark /> {title}
    </a>
  );
  return (
    <Sheet title="Menu" onClose={onClose}>
      <nav class="places" aria-label="Places">
        {offeredPages().map(({ id, title, Icon }) => link(id, title, Icon))}
        {link("face", "Face", Smile)}
        {withinReach(Right.CONFIGURE) && link("workspace", "Workspace", Settings2)}
      </nav>
      <fieldset class="segments" aria-label="Theme">
        {Object.entries(THEMES).map(([name, title]) => (
          <button
            key={name}
            type="button"
            aria-pressed={chosen.theme.value === name}
            onClick={() => {
              chosen.theme.value = name;
            }}
          >
            {title}
          </button>
        ))}
      </fieldset>
      <Setting
        name="wall"
        on={wall.value}
        title="On a wall"
        text="Returns to its own room at rest, and dims at night."
      />
      <Setting name="lite" on={lite.value} title="Lite mode" text="No shadows or motion, for a slow device." />
      <AlwaysOnSwitch />
      <Account />
      <p class="small">Nova {status.value?.version}</p>
    </Sheet>
  );
}

function Setting({ name, on, title, text }: { name: "wall" | "lite"; on: boolean; title: string; text: string }) {
  return (
    <div class="setting">
      <p>
        <strong>{title}</strong>
        <span class="small">{text}</span>
      </p>
      <button
        type="button"
        class="switch"
        role="switch"
        aria-label={title}
        aria-checked={on}
        onClick={() => {
          chosen[name].value = String(!on);
        }}
      />
    </div>
  );
}
