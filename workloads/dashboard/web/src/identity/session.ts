import { signal } from "@preact/signals";
import { streamListeners } from "../api/events";
import { decode, explain, Refusal, request, session } from "../api/http";
import { SessionSchema } from "../gen/nova/identity/v1/identity_pb";
import { me } from "./rights";

const RETRY_MS = 2_000;

export const signInProblem = signal("");

let retry: ReturnType<typeof setTimeout> | undefined;

/** Spends the link in the address, if there is one, and learns whether this browser is signed in. */
export async function signIn(): Promise<void> {
  clearTimeout(retry);
  const token = new URLSearchParams(location.hash.slice(1)).get("login");
  try {
    me.value = decode(SessionSchema, await (token ? request("login", { token }) : request("session")));
    signInProblem.value = "";
    session.value = "signed-in";
  } catch (error) {
    if (!(error instanceof Refusal) || error.status >= 500) {
      // The link stays in the address, so nothing is lost while Nova is away.
      signInProblem.value = explain(error);
      retry = setTimeout(signIn, RETRY_MS);
      return;
    }
    signInProblem.value = token ? explain(error) : "";
    // Opening a spent link again must not hide a session that is still good.
    session.value = token && (await stillSignedIn()) ? "signed-in" : "signed-out";
  }
  if (token) history.replaceState(null, "", location.pathname);
}

function stillSignedIn(): Promise<boolean> {
  return request("session").then(
    (found) => {
      me.value = decode(SessionSchema, found);
      return true;
    },
    () => false,
  );
}

export async function signOut(everywhere: boolean): Promise<void> {
  await request("logout", { everywhere });
  signInProblem.value = "";
  session.value = "signed-out";
}

export function followSession(): void {
  streamListeners.set("session", (data) => {
    me.value = decode(SessionSchema, data);
  });
  // A link pasted into an open tab changes only the fragment.
  addEventListener("hashchange", () => {
    if (location.hash.startsWith("#login=")) void signIn();
  });
  void signIn();
}
