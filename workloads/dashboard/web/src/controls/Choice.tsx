import { ChevronDown } from "lucide-preact";
import { Widget } from "../gen/nova/panel/v1/panel_pb";
import { wordFor } from "../house/words";
import { type ControlProps, toValue } from "./props";

export function Choice({ control, capability, value, name, disabled, onSet }: ControlProps) {
  const { choices } = capability;
  const current = value?.kind.case === "text" ? value.kind.value : "";
  const choose = (choice: string) => onSet(toValue({ case: "text", value: choice }));
  if (control.widget === Widget.SEGMENTS) {
    return (
      <fieldset class="segments" aria-label={name} disabled={disabled}>
        {choices.map((choice) => (
          <button key={choice} type="button" aria-pressed={choice === current} onClick={() => choose(choice)}>
            {wordFor(control, choice)}
          </button>
        ))}
      </fieldset>
    );
  }
  return (
    <div class="picker">
      <select
        aria-label={name}
        disabled={disabled}
        value={current}
        onChange={({ currentTarget: select }) => {
          void choose(select.value);
          // A change that is not confirmed leaves the reading on show.
          select.value = current;
        }}
      >
        {!choices.includes(current) && (
          <option value={current} disabled>
            {wordFor(control, current) || "–"}
          </option>
        )}
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {wordFor(control, choice)}
          </option>
        ))}
      </select>
      <ChevronDown />
    </div>
  );
}
