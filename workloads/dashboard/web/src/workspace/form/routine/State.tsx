import type { JsonObject } from "@bufbuild/protobuf";
import { type Capability, type Device, Shape } from "../../../gen/nova/house/v1/model_pb";
import { screens } from "../../../house/screens";
import { label } from "../../../house/words";
import { objectOf, textOf } from "../../model/spec";
import { devices } from "../../model/store";
import { capabilityLabel } from "../../model/wording";
import { NumberInput, type Option } from "../../parts";
import type { Slot } from "./Items";
import { deviceOptions, Part, Pick, Text } from "./parts";

const COMPARISONS: Option[] = [
  ["above", "Above"],
  ["below", "Below"],
  ["above below", "Between"],
  ["is", "Exactly"],
];

function readable(device: Device | undefined): Capability[] {
  return device?.capabilities.filter((it) => it.shape !== Shape.COMMAND && it.shape !== Shape.COLOR) ?? [];
}

function sortOfValue(device: Device, { shape, value, unit }: Capability): "toggle" | "number" | "word" {
  if (shape === Shape.TOGGLE || value?.kind.case === "on" || device.kind === "binary_sensor") return "toggle";
  return shape === Shape.RANGE || value?.kind.case === "number" || unit ? "number" : "word";
}

/** True and false as the device's own card has them, such as Open and Closed. */
function toggleWords(device: Device, capability: Capability): Option[] {
  const { words } = [...screens.value.values()]
    .flatMap((screen) => screen.sections.flatMap((section) => [...section.cards, ...section.readings]))
    .flatMap((card) => card.controls.filter((it) => (it.device || card.device) === device.id))
    .find((it) => it.capability === capability.name) ?? { words: undefined };
  return [
    ["true", words?.on ?? "On"],
    ["false", words?.off ?? "Off"],
  ];
}

function startingTest(device: Device, capability: Capability): JsonObject {
  const now = capability.value?.kind.value;
  const sort = sortOfValue(device, capability);
  if (sort === "number") return { above: typeof now === "number" ? Math.round(now) : 0 };
  return { is: sort === "toggle" || (typeof now === "string" ? now : (capability.choices[0] ?? "")) };
}

/** A device, what to look at, and what must be so of that. */
export function State({ slot }: { slot: Slot }) {
  const { device: id, capability: named, is, above, below, ...others } = objectOf(slot.value);
  const device = devices.value.get(textOf(id));
  const offered = readable(device);
  const capability = named ? offered.find((it) => it.name === named) : device?.capabilities[0];
  const lookAt = (next: Device | undefined, name?: string) => {
    const found = readable(next).find((it) => !name || it.name === name);
    if (next && found) slot.set({ device: next.id, capability: found.name, ...startingTest(next, found), ...others });
  };
  return (
    <>
      <Pick
        label="Device"
        value={textOf(id)}
        options={[...(id ? [] : [["", "Choose…"] as const]), ...deviceOptions((it) => readable(it).length > 0)]}
        onChoose={(next) => lookAt(devices.value.get(next))}
      />
      {device && (offered.length > 1 || !capability) && (
        <Pick
          label="Its"
          value={capability?.name ?? textOf(named)}
          options={offered.map((it) => [it.name, capabilityLabel(it.name)])}
          onChoose={(name) => lookAt(device, name)}
        />
      )}
      {device && capability && <Test slot={slot} device={device} capability={capability} />}
    </>
  );
}

function Test({ slot, device, capability }: { slot: Slot; device: Device; capability: Capability }) {
  const is = slot.at("is");
  const sort = sortOfValue(device, capability);
  if (sort === "number") return <Comparison slot={slot} unit={capability.unit} />;
  if (sort === "word" && capability.choices.length === 0) return <Text label="Is" slot={is} example="" />;
  const options = sort === "toggle" ? toggleWords(device, capability) : capability.choices.map(named);
  // A manifest may say "closed" for false.
  const written = textOf(is.value);
  const value = options.find(([, word]) => word.toLowerCase() === written.toLowerCase())?.[0] ?? written;
  const choose = (it: string) => is.set(sort === "toggle" ? it === "true" : it);
  return <Pick label="Is" value={value} options={options} onChoose={choose} />;
}

const named = (choice: string): Option => [choice, label(choice)];

function Comparison({ slot, unit }: { slot: Slot; unit: string }) {
  const { is, above, below, ...others } = objectOf(slot.value);
  const bounds = ["above", "below", "is"].filter((key) => slot.at(key).value !== undefined);
  const compare = (next: string) => {
    const number = Number(above ?? below ?? is) || 0;
    slot.set({ ...others, ...Object.fromEntries(next.split(" ").map((key, at) => [key, number + at])) });
  };
  return (
    <>
      <Pick label="Is" value={bounds.join(" ")} options={COMPARISONS} onChoose={compare} />
      {bounds.map((key, at) => (
        <Part key={key} label={(at > 0 ? "And" : "Value") + (unit && `, in ${unit}`)}>
          {(id) => (
            <NumberInput
              id={id}
              placeholder=""
              value={textOf(slot.at(key).value)}
              onSet={(value) => slot.at(key).set(value ?? "")}
            />
          )}
        </Part>
      ))}
    </>
  );
}
