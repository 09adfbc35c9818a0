import { X } from "lucide-preact";
import { Shape } from "../../gen/nova/house/v1/model_pb";
import { edit } from "../model/drafts";
import { listOf, textOf, valueAt } from "../model/spec";
import { devices } from "../model/store";
import { capabilityLabel } from "../model/wording";
import { type Option, Select } from "../parts";
import { type FieldProps, Row } from "./Row";
import { ChoiceField, objectOptions } from "./simple";

function settable(id: string): string[] {
  return (devices.value.get(id)?.capabilities ?? []).filter((it) => it.shape !== Shape.READING).map((it) => it.name);
}

/** A house has too many devices for a tick each. */
export function DevicesField(props: FieldProps) {
  const { entry, path } = props;
  const chosen = listOf(valueAt(entry.spec, path)).map(textOf);
  const all = objectOptions("Device", entry);
  const titles = new Map(all.map(([id, title]) => [id, title]));
  const set = (next: string[]) => edit(entry, path, next.length > 0 ? next : undefined);
  return (
    <Row {...props}>
      {(ties) => (
        <div class="ws-chips">
          {chosen.map((id) => (
            <button
              key={id}
              type="button"
              class="ws-chip"
              aria-label={`Remove ${titles.get(id) ?? id}`}
              onClick={() => set(chosen.filter((it) => it !== id))}
            >
              <span>{titles.get(id) ?? id}</span>
              <X />
            </button>
          ))}
          <Select
            {...ties}
            value=""
            options={[["", "Add a device…"], ...all.filter(([id]) => !chosen.includes(id) && settable(id).length > 0)]}
            onChoose={(id) => id && set([...chosen, id])}
          />
        </div>
      )}
    </Row>
  );
}

/** It offers what the grant's devices can do, or with none named what any can. */
export function GrantCapabilityField(props: FieldProps) {
  const { entry, path } = props;
  const named = listOf(valueAt(entry.spec, [...path.slice(0, -1), "devices"])).map(textOf);
  const names = new Set((named.length > 0 ? named : [...devices.value.keys()]).flatMap(settable));
  return <ChoiceField {...props} options={[...names].sort().map((name): Option => [name, capabilityLabel(name)])} />;
}
