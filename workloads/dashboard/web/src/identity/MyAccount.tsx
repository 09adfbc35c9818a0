import { request } from "../api/http";
import { Right, Role } from "../gen/nova/access/v1/access_pb";
import { type Account, GetAccountResponseSchema } from "../gen/nova/identity/v1/account_pb";
import { useAction, useAnswer } from "./asking";
import { Field, Fold, Form, Outcome, Twice } from "./forms";
import { NewToken } from "./NewToken";
import { PairPanel } from "./PairPanel";
import { may } from "./rights";
import { isToken, SignIns } from "./SignIns";
import { signOut } from "./session";
import { count } from "./words";

export function MyAccount() {
  const { answer, problem, refresh } = useAnswer(GetAccountResponseSchema, "account");
  const leaving = useAction();
  const account = answer?.account;
  if (!account) return <Outcome text={problem} />;
  const tokens = account.signIns.filter(isToken);
  const browsers = account.signIns.filter((one) => !isToken(one));
  return (
    <div>
      <Outcome text={problem} />
      <Fold title="Password" note={account.hasPassword ? "Set" : "Not set"}>
        <Password account={account} asksCurrent={answer.asksCurrentPassword} onChange={refresh} />
      </Fold>
      {may(Right.SENSITIVE) && (
        <Fold title="PIN" note={account.pinLockedUntil ? "Locked" : account.hasPin ? "Set" : "Not set"}>
          <Pin account={account} onChange={refresh} />
        </Fold>
      )}
      <Fold title="Where I am signed in" note={count(browsers.length, "browser")}>
        <SignIns all={browsers} onChange={refresh} />
        <Twice ask="End every session and token now?" onPress={() => leaving.run(() => signOut(true))}>
          Sign out everywhere
        </Twice>
        <Outcome {...leaving.outcome} />
      </Fold>
      {account.role !== Role.GUEST && (
        <Fold title="Tokens for phones and agents" note={count(tokens.length, "token")}>
          <SignIns all={tokens} onChange={refresh} />
          <NewToken onChange={refresh} />
        </Fold>
      )}
      {may(Right.CONFIGURE) && (
        <Fold title="Pair a wall panel">
          <PairPanel />
        </Fold>
      )}
    </div>
  );
}

interface SecretProps {
  readonly account: Account;
  onChange(): Promise<void>;
}

function Password({ account, asksCurrent, onChange }: SecretProps & { asksCurrent: boolean }) {
  const action = useAction();
  return (
    <Form
      action={action}
      submit="Save password"
      achieved="Password saved."
      onSubmit={(value) =>
        request("account/password", { password: value("password"), currentPassword: value("current") }).then(onChange)
      }
    >
      <p class="small">
        You sign in as <strong>{account.person}</strong>. Saving a password signs your other browsers out.
      </p>
      {/* A password manager files the password under this name. */}
      <input hidden readOnly autocomplete="username" value={account.person} />
      {asksCurrent && <Field label="Present password" name="current" type="password" autocomplete="current-password" />}
      <Field label="New password" name="password" type="password" autocomplete="new-password" minLength={8} />
    </Form>
  );
}

function Pin({ account, onChange }: SecretProps) {
  const action = useAction();
  const save = (pin: string) => request("account/pin", { pin }).then(onChange);
  return (
    <>
      <Form action={action} submit="Save PIN" achieved="PIN saved." onSubmit={(value) => save(value("pin"))}>
        <p class="small">It gives a wall panel an adult's rights for five minutes. Saving one lifts a lock-out.</p>
        <Field label="New PIN, of 4 to 8 digits" name="pin" type="password" inputMode="numeric" autocomplete="off" />
      </Form>
      {account.hasPin && (
        <button type="button" class="button" onClick={() => action.run(() => save(""), "PIN removed.")}>
          Remove PIN
        </button>
      )}
    </>
  );
}
