import "./identity.css";
import { LockOpen } from "lucide-preact";
import { lazy } from "../views/lazy";
import { Sheet } from "../views/parts";
import { useAction } from "./asking";
import { lockPanel } from "./loan";
import { me, pinWanted } from "./rights";

const PinPad = lazy(async () => (await import("./PinPad")).PinPad);

/** The PIN pad while it is wanted, and afterwards the way to give the adult's rights back. */
export function PinPrompt() {
  const lender = me.value?.lentBy;
  const close = pinWanted.value;
  if (close) {
    return (
      <Sheet title="An adult's PIN" onClose={close}>
        <PinPad />
      </Sheet>
    );
  }
  return lender ? <Unlocked by={lender.displayName} /> : null;
}

function Unlocked({ by }: { by: string }) {
  const action = useAction();
  return (
    <aside class="id-unlocked" aria-label="An adult's PIN is in force">
      <LockOpen />
      <span role="status">{action.outcome.text || `Unlocked by ${by}`}</span>
      <button type="button" class="button primary" onClick={() => action.run(lockPanel)}>
        Lock panel
      </button>
    </aside>
  );
}
