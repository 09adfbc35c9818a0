import { session } from "../api/http";
import { Prose } from "../views/parts";
import { signInProblem } from "./session";

export function SignIn() {
  const signedOut = session.value === "signed-out";
  if (!signedOut && !signInProblem.value) return null;
  return (
    <main class="welcome">
      <div class="orb" />
      <h1>{signedOut ? "Sign in to Nova" : "Waiting for Nova"}</h1>
      {signInProblem.value ? (
        <p role="alert">
          <Prose text={signInProblem.value} />
        </p>
      ) : (
        <p>
          Run <code>nova login-link</code> where Nova is running, and open the link in this browser.
        </p>
      )}
    </main>
  );
}
