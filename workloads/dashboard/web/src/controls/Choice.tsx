import { ChevronDown } from "lucide-preact";
import { label } from "../house/words";
import { type ControlProps, toValue } from "./props";

/** As many letters as fit side by side on the narrowest card. */
const MAX_LETTERS = 22;
const MAX_SEGMENTS = 4;

export function Choice({ capability, value, name, disabled, onSet }: ControlProps) {
  const { choices } = capability;
  const current = value?.kind.case === "text" ? value.kind.value : "";
  const choose = (choice: string) => onSet(toValue({ case: "text", value: choice }));
  if (choices.length <= MAX_SEGMENTS && choices.join("").length <= MAX_LETTERS) {
    return (
      <fieldset class="segments" aria-label={name} disabled={disabled}>
        {choices.map((choice) => (
          <button key={choice} type="button" aria-pressed={choice === current} onClick={() => choose(choice)}>
            {label(choice)}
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
            {label(current) || "–"}
          </option>
        )}
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {label(choice)}
          </option>
        ))}
      </select>
      <ChevronDown />
    </div>
  );
}
