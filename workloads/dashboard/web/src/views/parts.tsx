import { Check, CircleAlert, LoaderCircle, MoveRight, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Result } from "../house/execute";

const MARKS = { pending: LoaderCircle, verified: Check, moving: MoveRight, failed: CircleAlert };

/** A line of state, which gives way to the result of a touch while there is one. */
export function Report({ result, children }: { result: Result | undefined; children?: ComponentChildren }) {
  const Mark = result && MARKS[result.phase];
  return (
    <span class="report" data-phase={result?.phase}>
      {Mark ? <Mark /> : <span>{children}</span>}
      <span role="status">{result?.text}</span>
    </span>
  );
}

/** Text in which Nova has put commands between backticks. */
export function Prose({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>;
}

interface SheetProps {
  readonly title: string;
  readonly subtitle?: ComponentChildren;
  readonly children: ComponentChildren;
  onClose(): void;
}

export function Sheet({ title, subtitle, onClose, children }: SheetProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog class="sheet" ref={dialog} aria-label={title} closedby="any" onClose={onClose}>
      <header>
        <div>
          <h2>{title}</h2>
          {subtitle}
        </div>
        <button type="button" class="round quiet" aria-label="Close" onClick={() => dialog.current?.close()}>
          <X />
        </button>
      </header>
      {children}
    </dialog>
  );
}
