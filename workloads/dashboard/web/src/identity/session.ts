import type { JsonValue } from "@bufbuild/protobuf";
import { effect, signal } from "@preact/signals";
import { streamListeners } from "../api/events";
import { decode, explain, Refusal, request, session } from "../api/http";
import { SessionSchema } from "../gen/nova/identity/v1/identity_pb";
import { me, pinWanted } from "./rights";

const RETRY_MS = 2_000;

export const signInProblem = signal("");

let retry: ReturnType<typeof setTimeout> | undefined;

function enter(found: JsonValue): void {
  me.value = decode(SessionSchema, found);
  signInProblem.value = "";
  session.value = "signed-in";
}

/** Signs in with a link's token, a name and a password, or by Tailscale. */
export async function signInWith(proof: JsonValue): Promise<void> {
  enter(await request("login", proof));
}

/** Who Tailscale says is here, and where other devices reach Nova. Each is empty when it is not known. */
export async function loginOptions(): Promise<{ tailscaleLogin: string; publicUrl: string }> {
  return (await request("login")) as { tailscaleLogin: string; publicUrl: string };
}

/** Spends the link in the address, if there is one, and learns whether this browser is signed in. */
export async function signIn(): Promise<void> {
  clearTimeout(retry);
  const token = new URLSearchParams(location.hash.slice(1)).get("login");
  // The link ends the present session, whose streams would take the new one for ended too.
  if (token) session.value = "unknown";
  try {
    await (token ? signInWith({ token }) : request("session").then(enter));
  } catch (error) {
    if (!(error instanceof Refusal) || error.status >= 500) {
      // The link stays in the address, so nothing is lost while Nova is away.
      signInProblem.value = explain(error);
      retry = setTimeout(signIn, RETRY_MS);
      return;
    }
    signInProblem.value = token ? explain(error) : "";
    // Opening a spent link again must not hide a session that is still good.
    if (!(token && (await stillSignedIn()))) session.value = "signed-out";
  }
  if (token) history.replaceState(null, "", location.pathname);
}

function stillSignedIn(): Promise<boolean> {
  return request("session")
    .then(enter)
    .then(
      () => true,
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
  effect(() => {
    if (session.value !== "signed-out") return;
    me.value = undefined;
    pinWanted.peek()?.();
  });
  // Another tab may have signed in meanwhile.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && session.value === "signed-out") void stillSignedIn();
  });
  // A link pasted into an open tab changes only the fragment.
  addEventListener("hashchange", () => {
    if (location.hash.startsWith("#login=")) void signIn();
  });
  void signIn();
}
