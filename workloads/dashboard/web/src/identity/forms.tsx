import "./forms.css";
import { Check, Copy } from "lucide-preact";
import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useState } from "preact/hooks";
import { Prose } from "../views/parts";
import type { Action } from "./asking";

type FieldProps = { label: string; list?: string } & Omit<InputHTMLAttributes<HTMLInputElement>, "role">;

export function Field({ label, ...input }: FieldProps) {
  return (
    <label class="id-field">
      {label}
      <input autocapitalize="off" spellcheck={false} required {...(input as object)} />
    </label>
  );
}

export function Outcome({ text, failed = true }: { text: string; failed?: boolean }) {
  return (
    <p class="id-outcome" data-failed={failed} role="status">
      <Prose text={text} />
    </p>
  );
}

interface FormProps {
  readonly action: Action;
  /** The words on its button. */
  readonly submit: string;
  readonly achieved?: string;
  readonly children: ComponentChildren;
  onSubmit(value: (name: string) => string, fields: FormData): Promise<unknown>;
}

/** Empties itself after a success, and keeps what was typed after a failure. */
export function Form({ action, submit, achieved, children, onSubmit }: FormProps) {
  return (
    <form
      class="id-form"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const fields = new FormData(form);
        void action.run(
          () => onSubmit((name) => String(fields.get(name) ?? ""), fields).then(() => form.reset()),
          achieved,
        );
      }}
    >
      {children}
      <button type="submit" class="button primary" aria-busy={action.busy}>
        {submit}
      </button>
      <Outcome {...action.outcome} />
    </form>
  );
}

/** A secret that is shown once. A page over plain HTTP has no clipboard, so it can be selected too. */
export function Once({ label, secret, children }: { label: string; secret: string; children: ComponentChildren }) {
  const [copied, setCopied] = useState("");
  return (
    <div class="id-once">
      <div class="entry">
        <input readOnly aria-label={label} value={secret} onFocus={(event) => event.currentTarget.select()} />
        {navigator.clipboard && (
          <button
            type="button"
            class="round"
            aria-label={copied === secret ? "Copied" : "Copy"}
            onClick={() => navigator.clipboard.writeText(secret).then(() => setCopied(secret))}
          >
            {copied === secret ? <Check /> : <Copy />}
          </button>
        )}
      </div>
      <p class="small">{children}</p>
    </div>
  );
}

/** A button for what cannot be undone: the first press turns it into its question. */
export function Twice({ ask, children, onPress }: { ask: string; children: ComponentChildren; onPress(): void }) {
  const [asked, setAsked] = useState(false);
  return (
    <button
      type="button"
      class="button"
      data-asking={asked}
      onBlur={() => setAsked(false)}
      onClick={() => {
        setAsked(!asked);
        if (asked) onPress();
      }}
    >
      {asked ? ask : children}
    </button>
  );
}

export function Fold({ title, note, children }: { title: string; note?: string; children: ComponentChildren }) {
  return (
    <details class="id-fold">
      <summary>
        <strong>{title}</strong> <span class="small">{note}</span>
      </summary>
      <div class="id-form">{children}</div>
    </details>
  );
}
