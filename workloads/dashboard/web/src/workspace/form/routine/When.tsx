import { textOf } from "../../model/spec";
import { count } from "../../model/wording";
import type { Option } from "../../parts";
import type { FieldProps } from "../Row";
import { personOptions } from "../simple";
import { Items, type Slot, type Sorts } from "./Items";
import { Clock, Days, Length, Pick, Text, WEEK, Word } from "./parts";
import { State } from "./State";

const OFFSETS = [-120, -90, -60, -45, -30, -20, -15, -10, 0, 10, 15, 20, 30, 45, 60, 90, 120];

const SUN_EVENTS: Option[] = [
  ["sunrise", "Sunrise"],
  ["sunset", "Sunset"],
];

const SUN_PLACES: Option[] = [
  ["up", "Up"],
  ["down", "Down"],
];

function Sun({ slot }: { slot: Slot }) {
  const offset = slot.at("offsetMinutes");
  const minutes = Number(offset.value ?? 0);
  const options = [...new Set([...OFFSETS, minutes])]
    .sort((a, b) => a - b)
    .map((it): Option => [String(it), it ? `${count(Math.abs(it), "minute")} ${it < 0 ? "before" : "after"}` : "At"]);
  return (
    <>
      <Pick label="When" value={String(minutes)} options={options} onChoose={(it) => offset.set(+it || undefined)} />
      <Word label="Sunrise or sunset" slot={slot.at("event")} options={SUN_EVENTS} />
      <Days slot={slot.at("days")} />
    </>
  );
}

const movement =
  (flag: string, ifAlone: string) =>
  ({ slot }: { slot: Slot }) => (
    <>
      <Word label="Who" slot={slot.at("person")} options={[["", "Anyone"], ...personOptions(slot.entry)]} />
      <Pick
        label="When"
        value={textOf(slot.at(flag).value || "")}
        options={[
          ["", "Every time"],
          ["true", ifAlone],
        ]}
        onChoose={(it) => slot.at(flag).set(it ? true : undefined)}
      />
      <p class="small">Their phone tells Nova, with a shortcut.</p>
    </>
  );

const TRIGGERS: Sorts = {
  time: {
    title: "At a time of day",
    blank: { at: "07:00" },
    Form: ({ slot }) => (
      <>
        <Clock label="Time" slot={slot.at("at")} />
        <Days slot={slot.at("days")} />
      </>
    ),
  },
  sun: { title: "At sunrise or sunset", blank: { event: "sunset" }, Form: Sun },
  state: {
    title: "When a device changes",
    blank: {},
    Form: ({ slot }) => (
      <>
        <State slot={slot} />
        <Length label="And stays so for" slot={slot.at("heldFor")} usual="0" />
      </>
    ),
  },
  phrase: {
    title: "When someone says",
    blank: "",
    Form: ({ slot }) => <Text label="Phrase" slot={slot} example="good night" />,
  },
  shortcut: {
    title: "From a phone's shortcut",
    blank: {},
    Form: () => <p class="small">A phone may run it by its name.</p>,
  },
  arrives: { title: "When someone comes home", blank: {}, Form: movement("first", "Only if first home") },
  leaves: { title: "When someone leaves", blank: {}, Form: movement("last", "Only if last to leave") },
};

const CONDITIONS: Sorts = {
  time: {
    title: "Between two times",
    blank: { from: "22:00", until: "06:00" },
    Form: ({ slot }) => (
      <>
        <Clock label="From" slot={slot.at("from")} />
        <Clock label="Until" slot={slot.at("until")} />
      </>
    ),
  },
  days: { title: "On certain days", blank: WEEK.slice(0, 5), Form: ({ slot }) => <Days slot={slot} speltOut /> },
  sun: {
    title: "By day or by night",
    blank: "down",
    Form: ({ slot }) => <Word label="The sun is" slot={slot} options={SUN_PLACES} />,
  },
  state: { title: "While a device is a certain way", blank: {}, Form: State },
};

export function TriggersField(props: FieldProps) {
  return <Items {...props} noun="Trigger" sorts={TRIGGERS} />;
}

export function ConditionsField(props: FieldProps) {
  return <Items {...props} noun="Condition" sorts={CONDITIONS} />;
}
