import "./identity.css";
import { useState } from "preact/hooks";
import { Right } from "../gen/nova/access/v1/access_pb";
import { lazy } from "../views/lazy";
import { Prose, Sheet } from "../views/parts";
import { useAction } from "./asking";
import { lockPanel } from "./loan";
import { ensure, me } from "./rights";
import { signOut } from "./session";
import { ROLES } from "./words";

const MyAccount = lazy(async () => (await import("./MyAccount")).MyAccount);

/** The menu's part about who is signed in. */
export function Account() {
  const action = useAction();
  const [opened, setOpened] = useState(false);
  const who = me.value;
  if (!who) return null;
  const button = (words: string, work: () => Promise<unknown>) => (
    <button type="button" class="button" onClick={() => action.run(work)}>
      {words}
    </button>
  );
  return (
    <section class="id-account" aria-label="Signed in">
      <p>
        <strong>{who.displayName}</strong>
        <span class="small">
          {who.displayName !== ROLES[who.role] && ` · ${ROLES[who.role]}`}
          {who.person && !who.hasPassword && " · No password yet"}
        </span>
      </p>
      {who.panel ? (
        <div class="answers">
          {who.lentBy ? button("Lock panel", lockPanel) : button("Unlock with a PIN", () => ensure(Right.SENSITIVE))}
          {button("Unpair", async () => (await ensure(Right.CONFIGURE)) && signOut(false))}
        </div>
      ) : (
        <div class="answers">
          {button("My account", async () => setOpened(true))}
          {button("Sign out", () => signOut(false))}
        </div>
      )}
      {action.outcome.text && (
        <p class="small" role="alert">
          <Prose text={action.outcome.text} />
        </p>
      )}
      {opened && (
        <Sheet title="My account" onClose={() => setOpened(false)}>
          <MyAccount />
        </Sheet>
      )}
    </section>
  );
}
