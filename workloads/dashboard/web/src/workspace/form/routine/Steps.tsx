import { ArrowDown, ArrowUp } from "lucide-preact";
import { label } from "../../../house/words";
import { entriesOf, zonesAround } from "../../model/entries";
import { schemaAt } from "../../model/schema";
import { listOf, objectOf, textOf } from "../../model/spec";
import { neededBy, needing, raised, without } from "../../model/steps";
import { schemas } from "../../model/store";
import type { Option } from "../../parts";
import type { FieldProps } from "../Row";
import { personOptions } from "../simple";
import { Items, itemsOf, type Slot, type Sorts, setItems, sortOf } from "./Items";
import { Length, Pick, Text, Where, Word } from "./parts";
import { Setting } from "./Setting";
import { State } from "./State";

const BUILT_IN_PRESETS = ["On", "Bright", "Soft"];

const STARTS: Option[] = [
  ["", "After the step before"],
  ["atStart", "As the routine starts"],
  ["needs", "Only if other steps worked"],
];

/** A zone has the presets of those around it, and passes one on to those inside it. */
function Preset({ slot }: { slot: Slot }) {
  const where = textOf(slot.at("zone").value ?? slot.entry.spec.zone);
  const all = entriesOf("Zone");
  const around = all.filter((it) => it.name === where).flatMap(zonesAround);
  const names = all
    .filter((it) => !where || around.includes(it.name) || [it.name, ...zonesAround(it)].includes(where))
    .flatMap((it) => listOf(it.spec.presets).map((preset) => textOf(objectOf(preset).name)));
  const options = [...new Set([...BUILT_IN_PRESETS, ...names])].map((it): Option => [it, it]);
  return (
    <>
      <Where slot={slot.at("zone")} />
      <Word label="Preset" slot={slot.at("name")} options={options} />
    </>
  );
}

function Mood({ slot }: { slot: Slot }) {
  const moods = schemaAt(schemas.value.Routine, [...slot.path, "name"]).enum ?? [];
  return (
    <>
      <Word label="Mood" slot={slot.at("name")} options={moods.map((it) => [it, label(it)])} />
      <Where slot={slot.at("zone")} />
      <Length label="For" slot={slot.at("lasts")} usual="1" />
    </>
  );
}

function Message({ slot }: { slot: Slot }) {
  const told = listOf(slot.at("tell").value).map(textOf);
  const toggle = (person: string) => {
    const next = told.includes(person) ? told.filter((it) => it !== person) : [...told, person];
    slot.at("tell").set(next.length > 0 ? next : undefined);
  };
  return (
    <>
      <Text
        label={told.length > 0 ? "Words" : "Words, to the owners"}
        slot={slot.at("text")}
        example="The washing is done"
      />
      <fieldset class="ws-ticks" data-wrap="true" aria-label="People to tell">
        {personOptions(slot.entry).map(([person, title]) => (
          <label key={person}>
            <input type="checkbox" checked={told.includes(person)} onChange={() => toggle(person)} />
            <span>{title}</span>
          </label>
        ))}
      </fieldset>
    </>
  );
}

const STEPS: Sorts = {
  set: { title: "Set a device", blank: {}, Form: Setting },
  preset: { title: "Apply a preset", blank: { name: "Soft" }, Form: Preset },
  announce: {
    title: "Say something",
    blank: { text: "" },
    Form: ({ slot }) => (
      <>
        <Text label="Words" slot={slot.at("text")} example="Time for school" />
        <Where slot={slot.at("zone")} />
      </>
    ),
  },
  message: { title: "Send a message", blank: { text: "" }, Form: Message },
  wait: { title: "Wait", blank: "5m", Form: ({ slot }) => <Length label="For" slot={slot} /> },
  waitFor: {
    title: "Wait for a device",
    blank: {},
    Form: ({ slot }) => (
      <>
        <State slot={slot} />
        <Length label="Give up after" slot={slot.at("timeout")} usual="60" />
      </>
    ),
  },
  mood: { title: "Show a mood", blank: { name: "happy" }, Form: Mood },
};

export function StepsField(props: FieldProps) {
  const steps = itemsOf(props);
  const tools = (at: number) =>
    [ArrowUp, ArrowDown].map((Arrow, down) => {
      const moved = raised(steps, at + down);
      return (
        <button
          key={String(down)}
          type="button"
          class="round quiet"
          aria-label={`Move step ${at + 1} ${down ? "down" : "up"}`}
          disabled={!moved}
          onClick={() => moved && setItems(props, moved)}
        >
          <Arrow />
        </button>
      );
    });
  return (
    <Items
      {...props}
      noun="Step"
      sorts={STEPS}
      numbered
      remove={without}
      tools={tools}
      footer={(at) => at > 0 && <Start field={props} at={at} />}
    />
  );
}

/** When a step begins. */
function Start({ field, at }: { field: FieldProps; at: number }) {
  const steps = itemsOf(field);
  const needed = neededBy(steps, at);
  const choose = (start: string) => {
    const next = needing(steps, at, start === "needs" ? [at - 1] : []);
    setItems(field, start === "atStart" ? next.with(at, { ...next[at], atStart: true }) : next);
  };
  const toggle = (other: number) =>
    setItems(
      field,
      needing(steps, at, needed.includes(other) ? needed.filter((it) => it !== other) : [...needed, other]),
    );
  return (
    <>
      <Pick
        label="Starts"
        value={needed.length > 0 ? "needs" : steps[at]?.atStart ? "atStart" : ""}
        options={STARTS}
        onChoose={choose}
      />
      {needed.length > 0 && (
        <fieldset class="ws-ticks" aria-label="Steps that must have worked">
          {steps.map(
            (step, other) =>
              // A file may have it need a later one, which can then be unticked.
              (other < at || needed.includes(other)) && (
                <label key={String(other)}>
                  <input type="checkbox" checked={needed.includes(other)} onChange={() => toggle(other)} />
                  <span>
                    Step {other + 1}: {sortOf(STEPS, step)?.[1].title}
                  </span>
                </label>
              ),
          )}
        </fieldset>
      )}
    </>
  );
}
