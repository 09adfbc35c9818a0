import { ChevronDown, CircleAlert } from "lucide-preact";
import type { InputHTMLAttributes } from "preact";
import { useId } from "preact/hooks";

interface FieldProps<Value> {
  readonly label: string;
  readonly value: Value;
  onValue(value: Value): void;
}

type InputProps = FieldProps<string> & Pick<InputHTMLAttributes, "min" | "max" | "maxLength" | "autofocus">;

/** Every one must be filled in. */
export function Input({ label, onValue, ...input }: InputProps & { type: "text" | "date" | "time" }) {
  return (
    <label class="today-field">
      {label}
      <input {...(input as InputHTMLAttributes)} required onInput={(event) => onValue(event.currentTarget.value)} />
    </label>
  );
}

/** It keeps its own text, so that it can be emptied on the way to another number. */
export function Count({ label, value, max, onValue }: FieldProps<number> & { max: number }) {
  return (
    <label class="today-field">
      {label}
      <input
        type="number"
        required
        min={1}
        max={max}
        defaultValue={value}
        onInput={({ currentTarget: input }) => input.validity.valid && onValue(input.valueAsNumber)}
      />
    </label>
  );
}

export function Select<Value extends string>({
  label,
  value,
  choices,
  onValue,
}: FieldProps<Value> & { choices: readonly (readonly [Value, string])[] }) {
  const id = useId();
  return (
    <div class="today-field">
      <label for={id}>{label}</label>
      <div class="picker">
        <select id={id} value={value} onChange={(event) => onValue(event.currentTarget.value as Value)}>
          {choices.map(([choice, words]) => (
            <option key={choice} value={choice}>
              {words}
            </option>
          ))}
        </select>
        <ChevronDown />
      </div>
    </div>
  );
}

export function Problem({ text }: { text: string }) {
  if (!text) return null;
  return (
    <p class="notice" role="alert">
      <CircleAlert /> {text}
    </p>
  );
}
