import "./identity.css";
import { session } from "../api/http";
import { Orb } from "../orb/Orb";
import { lazy } from "../views/lazy";
import { Prose } from "../views/parts";
import { signInProblem } from "./session";

const WaysIn = lazy(async () => (await import("./WaysIn")).WaysIn);

export function SignIn() {
  const signedOut = session.value === "signed-out";
  if (!signedOut && !signInProblem.value) return null;
  return (
    <main class="id-welcome">
      <header>
        <div class="id-orb">
          <Orb look="idle" />
        </div>
        <h1>{signedOut ? "Sign in to Nova" : "Waiting for Nova"}</h1>
        {signInProblem.value && (
          <p role="alert">
            <Prose text={signInProblem.value} />
          </p>
        )}
      </header>
      {signedOut && <WaysIn />}
    </main>
  );
}
