import { useEffect, useState } from "preact/hooks";
import { decode, explain, Refusal, request } from "../api/http";
import { CheckPairingResponseSchema, StartPairingResponseSchema } from "../gen/nova/identity/v1/identity_pb";
import { useAction } from "./asking";
import { Field, Form, Outcome } from "./forms";
import { loginOptions, signInWith } from "./session";

const POLL_MS = 1_500;

export function WaysIn() {
  const [pairing, setPairing] = useState(false);
  return (
    <div class="id-form id-card">
      {pairing ? <PairingCode /> : <Password />}
      <button type="button" class="button" onClick={() => setPairing(!pairing)}>
        {pairing ? "Sign in as a person" : "Pair this screen as a wall panel"}
      </button>
    </div>
  );
}

function Password() {
  const action = useAction();
  const [login, setLogin] = useState("");
  useEffect(() => {
    // Without an answer the password is still on offer.
    loginOptions().then(
      (options) => setLogin(options.tailscaleLogin),
      () => undefined,
    );
  }, []);
  return (
    <>
      {login && (
        <button type="button" class="button primary" onClick={() => action.run(() => signInWith({ tailscale: true }))}>
          Continue as {login}
        </button>
      )}
      <Form
        action={action}
        submit="Sign in"
        onSubmit={(value) => signInWith({ name: value("name"), password: value("password") })}
      >
        <Field label="Name" name="name" autocomplete="username" />
        <Field label="Password" name="password" type="password" autocomplete="current-password" />
      </Form>
      <p class="small">
        No password yet, or forgotten it? Ask an owner for a link, or run <code>nova login-link</code>.
      </p>
    </>
  );
}

/** Shows a code until an adult approves it, and takes a new one whenever it lapses. */
function PairingCode() {
  const [code, setCode] = useState("");
  const [problem, setProblem] = useState("");
  useEffect(() => {
    let token = "";
    let stopped = false;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function step(): Promise<void> {
      if (!token) {
        const started = decode(StartPairingResponseSchema, await request("pairing/start", {}));
        token = started.token;
        setCode(started.code);
      } else if (decode(CheckPairingResponseSchema, await request("pairing/check", { token })).approved && !stopped) {
        await signInWith({ token });
      }
    }
    async function poll(): Promise<void> {
      try {
        await step();
        setProblem("");
      } catch (error) {
        if (error instanceof Refusal && error.status < 500) token = "";
        else setProblem(explain(error));
      }
      if (!stopped) timer = setTimeout(poll, POLL_MS);
    }
    void poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, []);
  return (
    <>
      <output class="id-code" aria-label="Pairing code">
        {code.slice(0, 3)} {code.slice(3)}
      </output>
      <p>
        On an adult's phone, open Nova's menu, then <strong>My account</strong>, then <strong>Pair a wall panel</strong>
        , and enter this code.
      </p>
      <p class="small">Anyone can then work the ordinary controls here. Locks and settings need an adult's PIN.</p>
      <Outcome text={problem} />
    </>
  );
}
