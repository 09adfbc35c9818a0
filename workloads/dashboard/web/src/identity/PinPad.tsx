import { Check, Delete } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "./asking";
import { Outcome } from "./forms";
import { unlockPanel } from "./loan";
import { me, pinWanted } from "./rights";

const SHORTEST = 4;
const LONGEST = 8;

export function PinPad() {
  const lenders = me.value?.lenders ?? [];
  const [chosen, choose] = useState("");
  const [pin, setPin] = useState("");
  const action = useAction();
  const middle = useRef<HTMLButtonElement>(null);
  const confirm = useRef<HTMLButtonElement>(null);
  const usable = lenders.length > 0;
  // The sheet opens before this script has first loaded, and after it ever since; autofocus covers the latter.
  useLayoutEffect(() => middle.current?.focus(), [usable]);

  // With several adults nobody is assumed, or one's PIN would count as a wrong guess at another's.
  const lender = lenders.length === 1 ? lenders[0] : lenders.find(({ person }) => person === chosen);
  const ready = lender !== undefined && pin.length >= SHORTEST;
  const add = (digit: string) => setPin((typed) => (typed + digit).slice(0, LONGEST));
  const erase = () => setPin((typed) => typed.slice(0, -1));
  function submit(): void {
    if (!ready || action.busy) return;
    setPin("");
    void action.run(() => unlockPanel({ person: lender.person, pin }).then(pinWanted.peek()));
  }
  function type(event: KeyboardEvent): void {
    if (/^\d$/.test(event.key)) add(event.key);
    else if (event.key === "Backspace") erase();
    else return;
    // Enter then sends the PIN, and does not press the key that had the focus.
    confirm.current?.focus();
  }

  if (!usable) {
    return <p>No adult has a PIN yet. On their own phone, they open Nova's menu, then My account, then PIN.</p>;
  }
  const key = (digit: string) => (
    <button
      key={digit}
      type="button"
      class="button"
      ref={digit === "5" ? middle : null}
      autofocus={digit === "5"}
      onClick={() => add(digit)}
    >
      {digit}
    </button>
  );
  return (
    <fieldset class="id-pin" aria-label="PIN pad" onKeyDown={type}>
      <div class="id-form">
        {lenders.length > 1 && (
          <fieldset class="id-actions" aria-label="Whose PIN">
            {lenders.map(({ person, displayName }) => (
              <button
                key={person}
                type="button"
                class={person === chosen ? "button primary" : "button"}
                aria-pressed={person === chosen}
                onClick={() => choose(person)}
              >
                {displayName}
              </button>
            ))}
          </fieldset>
        )}
        <output class="id-dots" aria-label={`${pin.length} digits entered`}>
          {Array.from({ length: Math.max(SHORTEST, pin.length) }, (_, place) => (
            <i key={place} data-filled={place < pin.length} />
          ))}
        </output>
        <p class="small">
          {lender ? `${lender.displayName}'s PIN unlocks this panel for five minutes.` : "First choose who you are."}
        </p>
        <Outcome {...action.outcome} />
      </div>
      <div class="id-keys">
        {[..."123456789"].map(key)}
        <button type="button" class="button" aria-label="Erase" onClick={erase}>
          <Delete />
        </button>
        {key("0")}
        <button
          type="button"
          class={ready ? "button primary" : "button"}
          ref={confirm}
          aria-label="Enter"
          aria-disabled={!ready}
          onClick={submit}
        >
          <Check />
        </button>
      </div>
    </fieldset>
  );
}
