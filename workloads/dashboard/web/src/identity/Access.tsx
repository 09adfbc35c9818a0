import "./identity.css";
import { useState } from "preact/hooks";
import { decode, request } from "../api/http";
import { type Account, ListAccountsResponseSchema } from "../gen/nova/identity/v1/account_pb";
import { CreateLoginLinkResponseSchema } from "../gen/nova/identity/v1/identity_pb";
import { useAction, useAnswer } from "./asking";
import { Fold, Once, Outcome, Twice } from "./forms";
import { PairPanel } from "./PairPanel";
import { pairedAs } from "./rights";
import { isToken, SignIns } from "./SignIns";
import { loginOptions } from "./session";
import { count, day, ROLES } from "./words";

const LOOPBACK = /^(localhost|127\..*|\[::1\])$/;

/** The workspace's section on who can get in. */
export function Access() {
  if (pairedAs.value) return <p class="empty">Sign-ins are managed from your own phone or computer.</p>;
  return <Everyone />;
}

function Everyone() {
  const { answer, problem, refresh } = useAnswer(ListAccountsResponseSchema, "accounts");
  return (
    <div class="id-access">
      <Outcome text={problem} />
      {answer && answer.accounts.length > 0 && (
        <section class="id-card" aria-label="People">
          <h2>People</h2>
          {answer.accounts.map((account) => (
            <Person key={account.person} account={account} onChange={refresh} />
          ))}
        </section>
      )}
      {answer && (
        <section class="id-card id-form" aria-label="Wall panels">
          <h2>Wall panels</h2>
          <SignIns all={answer.panels} onChange={refresh} />
          <PairPanel declared={answer.declaredPanels} />
        </section>
      )}
    </div>
  );
}

function Person({ account, onChange }: { account: Account; onChange(): Promise<void> }) {
  const action = useAction();
  const [link, setLink] = useState<{ url: URL; until: string }>();
  const { person, displayName, signIns, passwordLockedUntil, pinLockedUntil } = account;
  const post = (route: string, achieved: string) =>
    action.run(() => request(route, { person }).then(onChange), achieved);
  async function invite(): Promise<void> {
    const { publicUrl } = await loginOptions();
    const { token, expiresAt } = decode(CreateLoginLinkResponseSchema, await request("links", { person }));
    setLink({
      url: new URL(`#login=${token}`, publicUrl ? `${publicUrl}/` : location.href),
      until: day(expiresAt, "short"),
    });
  }
  const locked = passwordLockedUntil ?? pinLockedUntil;
  const summary = locked ? "Locked out" : count(signIns.filter((one) => !isToken(one)).length, "browser");
  const facts = [
    `Signs in as ${person}`,
    account.hasPassword ? "Has a password" : "No password",
    account.hasPin && "Has a PIN",
    account.until && `Until ${day(account.until, "short")}`,
  ];
  return (
    <Fold title={displayName} note={`${ROLES[account.role]} · ${summary}`}>
      <p class="small">{facts.filter(Boolean).join(" · ")}</p>
      {locked && (
        <p class="notice" data-urgent="true">
          Wrong guesses have locked the {passwordLockedUntil ? "password" : "PIN"} until {day(locked, "short")}.
        </p>
      )}
      <SignIns all={signIns} onChange={onChange} />
      <div class="id-actions">
        {locked && (
          <button type="button" class="button primary" onClick={() => post("accounts/unlock", "The lock is lifted.")}>
            Lift the lock
          </button>
        )}
        <button type="button" class="button" onClick={() => action.run(invite)}>
          Make a sign-in link
        </button>
        {(account.hasPassword || account.hasPin) && (
          <Twice ask="Remove them now?" onPress={() => post("accounts/reset", "Password and PIN removed.")}>
            Remove password and PIN
          </Twice>
        )}
        <Twice
          ask="End every session, token and link now?"
          onPress={() => {
            setLink(undefined);
            void post("sessions/revoke-all", "Signed out everywhere.");
          }}
        >
          Sign out everywhere
        </Twice>
      </div>
      {link && (
        <Once label="Sign-in link" secret={link.url.href}>
          Send it to {displayName} alone. It works once, until {link.until}, and lets them choose a new password.
          {LOOPBACK.test(link.url.hostname) && " Its address works only on the computer that runs Nova."}
        </Once>
      )}
      <Outcome {...action.outcome} />
    </Fold>
  );
}
