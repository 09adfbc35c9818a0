import { Plus, Trash2 } from "lucide-preact";
import type { ComponentType } from "preact";
import { useId, useState } from "preact/hooks";
import { referredKind } from "../model/describe";
import { edit } from "../model/drafts";
import type { Entry } from "../model/entries";
import { fieldsOf, isSwitchable, mannerOf } from "../model/kinds";
import { blankOf, type Schema, schemaAt } from "../model/schema";
import { listOf, objectOf, type Path, valueAt } from "../model/spec";
import { devices, schemas } from "../model/store";
import { addingTo, choiceOf, labelOf } from "../model/wording";
import { Switch } from "../parts";
import {
  AccountRecipe,
  CalendarColourField,
  CalendarEntityField,
  CalendarPersonField,
  CalendarSharedField,
  SecretAddressRecipe,
} from "./Calendar";
import { CameraField } from "./Camera";
import { AccountField, BotRecipe, PersonField, TellField } from "./Channel";
import { AirConditionersField, HeatersField, ThermometerField } from "./Climate";
import { ColoursField, RadiusField } from "./Colours";
import { energyField } from "./Energy";
import { DevicesField, GrantCapabilityField } from "./Grants";
import { LampsField } from "./Lighting";
import { LimitsField } from "./Limits";
import { PresetsField } from "./Presets";
import { type FieldProps, isLocked, Row } from "./Row";
import { StepsField } from "./routine/Steps";
import { ConditionsField, TriggersField } from "./routine/When";
import {
  ChipsField,
  ChoiceField,
  ClockField,
  enumOptions,
  MomentField,
  NumberField,
  objectOptions,
  SwitchField,
  TextField,
  TicksField,
} from "./simple";
import { WeatherDeviceField } from "./Weather";

const clockField = (usual: string) => (props: FieldProps) => <ClockField {...props} usual={usual} />;

/** What is inherited here is Nova's own judgement, not Home Assistant's. */
const RiskField = (props: FieldProps) => (
  <ChoiceField {...props} ownOrigin options={enumOptions(props.path, props.schema.enum ?? [])} />
);

/** It makes a difference only to a switch. */
function EverythingField(props: FieldProps) {
  const { entry, path } = props;
  const kind = devices.value.get(entry.name)?.kind ?? "switch";
  return kind === "switch" || valueAt(entry.resource?.spec, path) ? <SwitchField {...props} /> : null;
}

const TimeZoneField = (props: FieldProps) => (
  <ChoiceField {...props} options={Intl.supportedValuesOf("timeZone").map((it) => [it, it.replaceAll("_", " ")])} />
);

/** A group that only a manifest can set, with the way to do that until one has. */
const withRecipe = (Recipe: ComponentType<FieldProps>) => (props: FieldProps) =>
  valueAt(props.entry.resource?.spec, props.path) ? <GroupField {...props} /> : <Recipe {...props} />;

/** Fields that deserve better than their type gives them. A path here has no positions in lists. */
const MADE_FOR = new Map<string, ComponentType<FieldProps>>(
  Object.entries({
    "Zone.presets": PresetsField,
    "Zone.climate.sensor": ThermometerField,
    "Zone.climate.airConditioners": AirConditionersField,
    "Zone.climate.heaters": HeatersField,
    "Calendar.color": CalendarColourField,
    "Calendar.person": CalendarPersonField,
    "Calendar.shared": CalendarSharedField,
    "Calendar.entity": CalendarEntityField,
    "Calendar.caldav": withRecipe(AccountRecipe),
    "Calendar.ics.urlSecretRef": withRecipe(SecretAddressRecipe),
    "Channel.people.person": PersonField,
    "Channel.people.account": AccountField,
    "Channel.telegram": withRecipe(BotRecipe),
    "Channel.discord": withRecipe(BotRecipe),
    "Monitor.person": CalendarPersonField,
    "Monitor.tell": TellField,
    "Household.reminders.tell": TellField,
    "Camera.entity": CameraField,
    "Zone.lighting.dimming.from": clockField("20:00"),
    "Zone.lighting.dimming.dimmestAt": clockField("22:00"),
    "Zone.lighting.dimming.until": clockField("06:00"),
    "Zone.lighting.only": LampsField,
    "Zone.lighting.except": LampsField,
    "Routine.triggers": TriggersField,
    "Routine.conditions": ConditionsField,
    "Routine.steps": StepsField,
    "Device.risk": RiskField,
    "Device.inEverything": EverythingField,
    "Device.limits": LimitsField,
    "Person.limits.hours.from": clockField(""),
    "Person.limits.hours.until": clockField(""),
    "Person.grants.hours.from": clockField(""),
    "Person.grants.hours.until": clockField(""),
    "Person.grants.devices": DevicesField,
    "Person.grants.capability": GrantCapabilityField,
    "Theme.light": ColoursField,
    "Theme.dark": ColoursField,
    "Theme.radius": RadiusField,
    "Household.timeZone": TimeZoneField,
    "Household.alerts.quietFrom": clockField("22:00"),
    "Household.alerts.quietUntil": clockField("07:00"),
    "Household.alerts.summaryAt": clockField("07:00"),
    "Household.alerts.sleepSigns": DevicesField,
    "Household.alerts.watches.ignore": DevicesField,
    "Household.weather.device": WeatherDeviceField,
    "Household.panels.dimFrom": clockField("22:00"),
    "Household.panels.dimUntil": clockField("06:30"),
  }),
);

/** Draws any field from its schema. */
export function Field(props: FieldProps) {
  const { entry, path, schema } = props;
  const field = `${entry.kind}.${path.join(".")}`;
  const Made = MADE_FOR.get(field.replaceAll(/\.\d+(?=\.)/g, "")) ?? energyField(field);
  if (Made) return <Made {...props} />;
  const { type, enum: choices } = schema.items ?? schema;
  const referred = type === "string" && referredKind(entry.kind, path);
  const options = referred ? objectOptions(referred, entry, path) : choices && enumOptions(path, choices);
  switch (schema.type) {
    case "boolean":
      return <SwitchField {...props} />;
    case "integer":
    case "number":
      return <NumberField {...props} />;
    case "array":
      if (options) return <TicksField {...props} options={options} />;
      return type === "string" ? <ChipsField {...props} /> : <ListField {...props} />;
    case "object":
      return schema.additionalProperties ? <MapField {...props} /> : <GroupField {...props} />;
    default:
      if (options) return <ChoiceField {...props} options={options} />;
      return schema.format === "date-time" ? <MomentField {...props} /> : <TextField {...props} />;
  }
}

/** The named fields of a group, or else all of them. */
export function Fields({ entry, path, schema, keys }: FieldProps & { keys?: readonly string[] }) {
  const required = schema.required ?? [];
  const all = keys ?? fieldsOf(entry.kind, schema);
  return (
    <>
      {all.map((key) => (
        <Field
          key={key}
          entry={entry}
          path={[...path, key]}
          schema={schema.properties?.[key] ?? {}}
          required={required.includes(key)}
        />
      ))}
    </>
  );
}

function GroupField(props: FieldProps) {
  const { entry, path, required } = props;
  const present = valueAt(entry.spec, path) !== undefined;
  const optional =
    !required && !/^\d+$/.test(path.at(-1) ?? "") && isSwitchable(entry.kind, schemas.value[entry.kind], path);
  return (
    <Row {...props} layout="group">
      {() => (
        <>
          {optional && (
            <Switch
              aria-label={labelOf(entry.kind, path)}
              on={present}
              onSet={(on) => edit(entry, path, on ? restored(entry, path) : undefined)}
            />
          )}
          {(present || !optional) && <Fields {...props} />}
        </>
      )}
    </Row>
  );
}

/** A group that is switched off and on again comes back as it was saved. */
function restored(entry: Entry, path: Path) {
  return valueAt(entry.draft?.base, path) ?? {};
}

/** The fields of which a kind takes exactly one. */
export function OneOf({ entry, schema }: { entry: Entry; schema: Schema }) {
  const id = useId();
  const { label = "", fields = [] } = mannerOf(entry.kind).oneOf ?? {};
  const current = fields.find((key) => entry.spec[key] !== undefined);
  const choose = (next: string) => {
    const value = valueAt(entry.draft?.base, [next]) ?? blankOf(schemaAt(schema, [next]));
    for (const key of fields) edit(entry, [key], key === next ? value : undefined);
  };
  return (
    <>
      <fieldset class="ws-row ws-ticks" aria-labelledby={id}>
        <strong id={id}>{label}</strong>
        {fields.map((key) => {
          const locked = isLocked(entry, [key]) || (current !== undefined && isLocked(entry, [current]));
          return (
            <label key={key}>
              <input type="radio" name={id} checked={key === current} disabled={locked} onChange={() => choose(key)} />
              <span>
                {choiceOf("oneOf", key)}
                {isLocked(entry, [key]) && <small>Set up in its manifest, not here</small>}
              </span>
            </label>
          );
        })}
      </fieldset>
      {current && <Field entry={entry} path={[current]} schema={schema.properties?.[current] ?? {}} required />}
    </>
  );
}

function ListField(props: FieldProps) {
  const { entry, path, schema } = props;
  const items = listOf(valueAt(entry.spec, path));
  const inner = schema.items ?? {};
  return (
    <Row {...props} layout="group">
      {() => (
        <>
          {items.map((_, at) => (
            <Member key={String(at)} entry={entry} path={[...path, String(at)]} schema={inner} />
          ))}
          <button type="button" class="ws-link" onClick={() => edit(entry, path, [...items, blankOf(inner)])}>
            <Plus /> {addingTo(entry.kind, path)}
          </button>
        </>
      )}
    </Row>
  );
}

function MapField(props: FieldProps) {
  const { entry, path, schema } = props;
  const [typed, setTyped] = useState("");
  const keys = Object.keys(objectOf(valueAt(entry.spec, path)));
  const inner = schema.additionalProperties ?? {};
  const take = () => {
    const key = typed.trim();
    if (key && !keys.includes(key)) edit(entry, [...path, key], blankOf(inner));
    setTyped("");
  };
  return (
    <Row {...props} layout="group">
      {() => (
        <>
          {keys.map((key) => (
            <Member key={key} entry={entry} path={[...path, key]} schema={inner} />
          ))}
          <div class="entry">
            <input
              aria-label={`Name to add to ${labelOf(entry.kind, path)}`}
              placeholder="Add…"
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
              onKeyDown={(event) => event.key === "Enter" && take()}
            />
            <button type="button" class="round" aria-label={`Add to ${labelOf(entry.kind, path)}`} onClick={take}>
              <Plus />
            </button>
          </div>
        </>
      )}
    </Row>
  );
}

function Member(props: FieldProps) {
  const { entry, path } = props;
  return (
    <div class="ws-split">
      <Field {...props} />
      <button
        type="button"
        class="round quiet"
        aria-label={`Remove ${labelOf(entry.kind, path)}`}
        onClick={() => edit(entry, path, undefined)}
      >
        <Trash2 />
      </button>
    </div>
  );
}
