import { ArrowRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { type ControlProps, toValue } from "./props";

export function Command({ control, name, disabled, onSet }: ControlProps) {
  return (
    <button type="button" class="button" aria-label={name} disabled={disabled} onClick={() => onSet()}>
      {control.label}
    </button>
  );
}

export function TextCommand({ control, name, disabled, onSet }: ControlProps) {
  const [text, setText] = useState("");
  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    setText("");
    const made = await onSet(toValue({ case: "text", value: text.trim() }));
    if (!made) setText((typedSince) => typedSince || text);
  }
  return (
    <form class="entry" onSubmit={submit}>
      <input
        type="text"
        aria-label={name}
        placeholder={control.label}
        disabled={disabled}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit" class="round" aria-label={control.label} disabled={disabled || !text.trim()}>
        <ArrowRight />
      </button>
    </form>
  );
}
