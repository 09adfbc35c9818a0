import { Undo2 } from "lucide-preact";
import { colourOf } from "../../calendar/days";
import { edit } from "../model/drafts";
import { textOf } from "../model/spec";
import { devices } from "../model/store";
import { type FieldProps, Row } from "./Row";
import { ChoiceField, personOptions, SwitchField } from "./simple";

export function CalendarEntityField(props: FieldProps) {
  const calendars = [...devices.value.values()].filter((it) => it.entityId.startsWith("calendar."));
  return <ChoiceField {...props} options={calendars.map((it) => [it.entityId, it.name])} />;
}

export function CalendarPersonField(props: FieldProps) {
  return <ChoiceField {...props} options={personOptions(props.entry)} unchosen="The whole household's" />;
}

/** The household's own is everyone's already. */
export function CalendarSharedField(props: FieldProps) {
  return props.entry.spec.person ? <SwitchField {...props} /> : null;
}

export function CalendarColourField(props: FieldProps) {
  const { entry, path } = props;
  const color = textOf(entry.spec.color);
  return (
    <Row {...props} layout="inline">
      {(ties) => (
        <div class="ws-split ws-colour">
          {color && (
            <button type="button" class="ws-link" onClick={() => edit(entry, path, undefined)}>
              <Undo2 /> Let Nova pick
            </button>
          )}
          <input
            {...ties}
            type="color"
            value={colourOf({ id: entry.name, color })}
            onInput={(event) => edit(entry, path, event.currentTarget.value)}
          />
        </div>
      )}
    </Row>
  );
}

export function AccountRecipe(props: FieldProps) {
  const source = [
    "caldav:",
    "  url: https://caldav.icloud.com",
    "  username: you@example.com",
    `  passwordSecretRef: {name: ${props.entry.name}, key: password}`,
  ];
  return (
    <Row {...props} layout="many">
      {() => <Recipe {...props} secret="password" source={source} />}
    </Row>
  );
}

export function SecretAddressRecipe(props: FieldProps) {
  const source = ["ics:", `  urlSecretRef: {name: ${props.entry.name}, key: address}`];
  return (
    <details class="ws-row">
      <summary class="ws-link">Keep the address secret</summary>
      <Recipe {...props} secret="address" source={source} />
    </details>
  );
}

/** No page may say where a secret is sent, so this one says how it is done on the host. */
function Recipe({ entry, secret, source }: FieldProps & { secret: string; source: readonly string[] }) {
  const { name, resource } = entry;
  const fields = ["displayName", "person", "shared", "color"]
    .filter((key) => entry.spec[key])
    .map((key) => `${key}: ${JSON.stringify(entry.spec[key])}`);
  const spec = [...fields, ...source].map((line) => `  ${line}\n`).join("");
  return (
    <ol class="ws-recipe">
      <li>
        On the machine that runs Nova, save the {secret} as <code>{`secrets/${name}/${secret}`}</code> in its data
        directory. In a cluster, make the Secret <code>{name}</code> with the key <code>{secret}</code>.
      </li>
      <li>
        {resource?.file ? "Put this in place of the calendar in " : "Among its manifests, save this as "}
        <code>{resource?.file || `calendar-${name}.yaml`}</code>
        {secret === "password" && ", with your own server and username"}. In a cluster, apply it with kubectl.
        <pre>{`apiVersion: nova.home.arpa/v1\nkind: Calendar\nmetadata: {name: ${name}}\nspec:\n${spec}`}</pre>
      </li>
      <li>Discard the edit here. The calendar then shows in this list, and says whether it could be read.</li>
    </ol>
  );
}
