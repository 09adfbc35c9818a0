import { Widget } from "../gen/nova/panel/v1/panel_pb";
import { toggleVerb } from "../house/words";
import { type ControlProps, toValue } from "./props";

export function Toggle({ control, capability, value, name, disabled, onSet }: ControlProps) {
  const set = (on: boolean) => onSet(toValue({ case: "on", value: on }));
  if (control.widget === Widget.BUTTONS || (value === undefined && !disabled)) {
    // A switch would have to guess, and could then be moved only one way.
    return (
      <fieldset class="segments" aria-label={name} disabled={disabled}>
        {[true, false].map((on) => (
          <button key={String(on)} type="button" onClick={() => set(on)}>
            {toggleVerb(capability.name, on)}
          </button>
        ))}
      </fieldset>
    );
  }
  const on = value?.kind.value === true;
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-checked={on}
      aria-label={name}
      disabled={disabled}
      onClick={() => set(!on)}
    />
  );
}
