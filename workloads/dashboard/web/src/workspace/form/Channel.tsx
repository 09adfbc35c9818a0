import { valueAt } from "../model/spec";
import { type FieldProps, Row } from "./Row";
import { ChoiceField, personOptions, TextField, TicksField } from "./simple";

export const PersonField = (props: FieldProps) => <ChoiceField {...props} options={personOptions(props.entry)} />;

export const TellField = (props: FieldProps) => <TicksField {...props} options={personOptions(props.entry)} />;

const ACCOUNTS = {
  homeAssistant: "Their phone's action in Home Assistant, such as notify.mobile_app_sams_phone.",
  ntfy: "Their topic. On an open server, whoever knows it can read it, so make it long and random.",
  telegram: "The number that is their user id. When they write to the bot, it shows on this page.",
  discord: "The number that is their user id. When they write to the bot, it shows on this page.",
};

/** What an account is depends on the service. */
export function AccountField(props: FieldProps) {
  const help = Object.entries(ACCOUNTS).find(([service]) => valueAt(props.entry.spec, [service]))?.[1];
  return <TextField {...props} schema={{ ...props.schema, ...(help && { description: help }) }} />;
}

/** No page may say where a token is sent, so this one says how it is done on the host. */
export function BotRecipe(props: FieldProps) {
  const manifest = (service: string) =>
    [
      "apiVersion: nova.home.arpa/v1",
      "kind: Channel",
      `metadata: {name: ${service}}`,
      "spec:",
      `  ${service}:`,
      `    tokenSecretRef: {name: ${service}, key: token}`,
    ].join("\n");
  const service = props.path[0] ?? "";
  return (
    <Row {...props} layout="many">
      {() => (
        <ol class="ws-recipe">
          <li>
            Make a bot {service === "telegram" ? "by writing to BotFather" : "in Discord's Developer Portal"}. On the
            machine that runs Nova, save its token as <code>{`secrets/${service}/token`}</code> in the data directory.
            In a cluster, make that Secret.
          </li>
          <li>
            Among its manifests, save this as <code>{`channel-${service}.yaml`}</code>. In a cluster, apply it with
            kubectl.
            <pre>{manifest(service)}</pre>
          </li>
          <li>Discard the edit here. The channel then shows in this list, where you add its people.</li>
        </ol>
      )}
    </Row>
  );
}
