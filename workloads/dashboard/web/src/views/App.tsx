import { session } from "../api/http";
import { signInProblem } from "../api/session";
import { Conversation } from "../chat/Conversation";
import { Dock } from "../chat/Dock";
import { loaded, staleness } from "../house/store";
import { selectedZone } from "../house/zones";
import { Notices } from "./Notices";
import { Prose } from "./parts";
import { Question } from "./Question";
import { Rail } from "./Rail";
import { ZoneView } from "./ZoneView";

export function App() {
  if (session.value !== "signed-in") return <Welcome />;
  return (
    <div class="panel" data-stale={staleness.value !== ""}>
      <Rail />
      <Notices />
      <main key={selectedZone.value}>{loaded.value && <ZoneView id={selectedZone.value} />}</main>
      <Conversation />
      <Dock />
      <Question />
    </div>
  );
}

function Welcome() {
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
