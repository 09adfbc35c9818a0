import { ArrowRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { label } from "../house/words";
import { type ControlProps, toValue } from "./props";

export function Command(props: ControlProps) {
  const { capability, name, disabled, onSet } = props;
  if (capability.takesText) return <TextCommand {...props} />;
  return (
    <button type="button" class="button" aria-label={name} disabled={disabled} onClick={() => onSet()}>
      {label(capability.name)}
    </button>
  );
}

function TextCommand({ capability, name, disabled, onSet }: ControlProps) {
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
        placeholder={label(capability.name)}
        disabled={disabled}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit" class="round" aria-label={label(capability.name)} disabled={disabled || !text.trim()}>
        <ArrowRight />
      </button>
    </form>
  );
}
