import { Camera, ChevronDown, CircleAlert, Plus, Trash2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { explain } from "../../api/http";
import { type Capability, type Device, Shape } from "../../gen/nova/house/v1/model_pb";
import { formatNumber, label } from "../../house/words";
import { edit } from "../model/drafts";
import { type Entry, entriesOf, entryOf, titleOf, zonesAround } from "../model/entries";
import { capabilitiesOf, capture, type Setting, settable, startingValue } from "../model/presets";
import { schemaAt } from "../model/schema";
import { listOf, valueAt } from "../model/spec";
import { devices, readDevices } from "../model/store";
import { capabilityLabel, count } from "../model/wording";
import { Note, type Option, Select, Slider, Switch, type Ties } from "../parts";
import { type FieldProps, problemsAt, Row } from "./Row";

type Preset = { readonly name: string; readonly settings: Setting[] };

/** The devices that a zone's presets can reach. With `broadly`, none from an inner zone that is left out. */
function reachOf(zone: Entry, house: ReadonlyMap<string, Device>, broadly: boolean): Device[] {
  return entriesOf("Device").flatMap((entry) => {
    const around = zonesAround(entry);
    const depth = around.indexOf(zone.name);
    const skipped = broadly && around.slice(0, depth).some((it) => entryOf("Zone", it)?.spec.excluded);
    const device = depth >= 0 && !skipped ? house.get(entry.name) : undefined;
    return device && settable(device).length > 0 ? [device] : [];
  });
}

export function PresetsField(props: FieldProps) {
  const { entry, path, schema } = props;
  const [opened, setOpened] = useState(-1);
  const presets = listOf(valueAt(entry.spec, path)) as Preset[];
  const set = (next: Preset[]) => edit(entry, path, next.length > 0 ? next : undefined);
  return (
    <Row {...props} layout="many">
      {() => (
        <>
          {presets.map((preset, at) => {
            const open = at === opened || problemsAt(entry, [...path, String(at)], true).length > 0;
            return (
              <div key={String(at)} class="ws-preset">
                <button type="button" aria-expanded={open} onClick={() => setOpened(open ? -1 : at)}>
                  <strong>{preset.name || "New preset"}</strong>
                  <span class="small">{count(preset.settings.length, "setting")}</span>
                  <ChevronDown />
                </button>
                {open && (
                  <PresetEditor
                    zone={entry}
                    preset={preset}
                    most={schemaAt(schema, ["0", "settings"]).maxItems ?? Infinity}
                    onChange={(part) => {
                      setOpened(at);
                      // Taking the room waits for Nova, and by then these props may be old.
                      const now = listOf(valueAt(entryOf(entry.kind, entry.name)?.spec, path)) as Preset[];
                      if (now[at]) set(now.with(at, { ...now[at], ...part }));
                    }}
                    onRemove={() => {
                      setOpened(-1);
                      set(presets.toSpliced(at, 1));
                    }}
                  />
                )}
              </div>
            );
          })}
          {presets.length < (schema.maxItems ?? Infinity) && (
            <button
              type="button"
              class="ws-link"
              onClick={() => {
                setOpened(presets.length);
                set([...presets, { name: "", settings: [] }]);
              }}
            >
              <Plus /> Add a preset
            </button>
          )}
        </>
      )}
    </Row>
  );
}

interface EditorProps {
  readonly zone: Entry;
  readonly preset: Preset;
  readonly most: number;
  onChange(part: Partial<Preset>): void;
  onRemove(): void;
}

const targetOf = ({ device, kind }: Setting) => (device ? `device:${device}` : `kind:${kind}`);

function PresetEditor({ zone, preset: { name, settings }, most, onChange, onRemove }: EditorProps) {
  const [trouble, setTrouble] = useState("");
  const reach = reachOf(zone, devices.value, false);
  const targets = [...new Set(settings.map(targetOf))];
  const describe = (target: string) => {
    const [by, id = ""] = target.split(":");
    const among = by === "device" ? [devices.value.get(id) ?? []].flat() : reach.filter((it) => it.kind === id);
    return {
      who: by === "device" ? { device: id } : { kind: id },
      title: by === "device" ? titleOf("Device", id) : `Every ${label(id).toLowerCase()}`,
      capabilities: capabilitiesOf(among),
    };
  };
  const addSetting = (target: string, capability?: string) => {
    const { who, capabilities } = describe(target);
    const found = capabilities.find((it) => !capability || it.name === capability);
    if (!found) return;
    const value = startingValue(found);
    onChange({
      settings: [...settings, { ...who, capability: found.name, ...(value === undefined ? {} : { value }) }],
    });
  };
  const take = async () => {
    try {
      devices.value = await readDevices();
      const taken = capture(reachOf(zone, devices.value, true));
      if (taken.length === 0) return setTrouble("Nothing in this zone has a state to take just now.");
      if (taken.length > most) {
        return setTrouble(
          `That would be ${taken.length} settings, and a preset holds ${most}. Take the zones inside one by one, under the same name.`,
        );
      }
      setTrouble("");
      onChange({ settings: taken });
    } catch (error) {
      setTrouble(explain(error));
    }
  };
  const offers = [
    ...[...new Set(reach.map((it) => it.kind))].map(
      (kind): Option => [`kind:${kind}`, `Every ${label(kind).toLowerCase()}`],
    ),
    ...reach.map(({ id }): Option => [`device:${id}`, titleOf("Device", id)]),
  ].filter(([target]) => !targets.includes(target));

  return (
    <div>
      <input
        class="ws-input"
        aria-label="Preset's name"
        placeholder="Its name, such as Evening"
        value={name}
        onInput={(event) => onChange({ name: event.currentTarget.value })}
      />
      <button type="button" class="button" onClick={take}>
        <Camera /> Take the room as it is now
      </button>
      <div role="alert">
        {trouble && (
          <Note icon={CircleAlert} urgent>
            {trouble}
          </Note>
        )}
      </div>
      {targets.map((target) => {
        const { title, capabilities } = describe(target);
        const own = settings.filter((it) => targetOf(it) === target);
        const unused = capabilities.filter((it) => !own.some((setting) => setting.capability === it.name));
        return (
          <fieldset key={target} class="ws-target">
            <legend>{title}</legend>
            {own.map((setting) => (
              <div key={setting.capability} class="ws-setting">
                <span>{capabilityLabel(setting.capability)}</span>
                <SettingValue
                  aria-label={`${title}: ${capabilityLabel(setting.capability)}`}
                  value={setting.value}
                  capability={capabilities.find((it) => it.name === setting.capability)}
                  onSet={(value) =>
                    onChange({ settings: settings.map((it) => (it === setting ? { ...it, value } : it)) })
                  }
                />
                <button
                  type="button"
                  class="round quiet"
                  aria-label={`Remove ${capabilityLabel(setting.capability)} of ${title}`}
                  onClick={() => onChange({ settings: settings.filter((it) => it !== setting) })}
                >
                  <X />
                </button>
              </div>
            ))}
            <div class="ws-more">
              {unused.map((it) => (
                <button
                  key={it.name}
                  type="button"
                  class="ws-link"
                  aria-label={`Also set ${capabilityLabel(it.name)} of ${title}`}
                  onClick={() => addSetting(target, it.name)}
                >
                  <Plus /> {capabilityLabel(it.name)}
                </button>
              ))}
            </div>
          </fieldset>
        );
      })}
      {offers.length > 0 && (
        <Select
          menu
          aria-label="Add a device to the preset"
          value=""
          options={[["", "Add a device…"], ...offers]}
          onChoose={(target) => addSetting(target)}
        />
      )}
      <button type="button" class="ws-link" data-danger="true" onClick={onRemove}>
        <Trash2 /> Remove this preset
      </button>
    </div>
  );
}

interface ValueProps extends Ties {
  readonly value: Setting["value"];
  /** Absent once the device has gone. */
  readonly capability: Capability | undefined;
  onSet(value: boolean | number | string): void;
}

export function SettingValue({ value, capability, onSet, ...ties }: ValueProps) {
  switch (capability?.shape) {
    case Shape.TOGGLE:
      return <Switch {...ties} on={value === true} onSet={onSet} />;
    case Shape.RANGE: {
      const { min, max, step, unit } = capability;
      const number = Number(value);
      return (
        <Slider {...ties} {...{ min, max, onSet }} step={step || 1} value={number} text={formatNumber(number, unit)} />
      );
    }
    case Shape.CHOICE:
      return (
        <Select
          {...ties}
          value={String(value)}
          options={capability.choices.map((it) => [it, label(it)])}
          onChoose={onSet}
        />
      );
    case Shape.COLOR:
      return (
        <input type="color" {...ties} value={String(value)} onInput={(event) => onSet(event.currentTarget.value)} />
      );
    default:
      return <span class="small">{String(value ?? "")}</span>;
  }
}
