import { request } from "../api/http";
import type { SignIn } from "../gen/nova/identity/v1/account_pb";
import { Way } from "../gen/nova/identity/v1/identity_pb";
import { useAction } from "./asking";
import { Outcome, Twice } from "./forms";
import { me } from "./rights";
import { day, RIGHTS } from "./words";

export const isToken = (one: SignIn) => one.way === Way.TOKEN;

/** Browsers, wall panels and tokens, each with the way to end it. */
export function SignIns({ all, onChange }: { all: readonly SignIn[]; onChange(): Promise<void> }) {
  const action = useAction();
  if (all.length === 0) return null;
  return (
    <>
      <ul class="id-rows">
        {all.map((one) => {
          const verb = isToken(one) ? "Revoke" : one.panel ? "Unpair" : "Sign out";
          return (
            <li key={one.id}>
              <div>
                <strong>{one.panel || one.label || "A browser"}</strong>
                <span class="small">{details(one).filter(Boolean).join(" · ")}</span>
              </div>
              {one.id === me.value?.id ? (
                <span class="small">This browser</span>
              ) : (
                <Twice
                  ask={`${verb} now?`}
                  onPress={() => action.run(() => request("sessions/revoke", { id: one.id }).then(onChange))}
                >
                  {verb}
                </Twice>
              )}
            </li>
          );
        })}
      </ul>
      <Outcome {...action.outcome} />
    </>
  );
}

function details(one: SignIn): (string | false)[] {
  const [started, used] = [day(one.startedAt), day(one.usedAt)];
  return [
    isToken(one) && `Token: ${one.rights.map((right) => RIGHTS[right].toLowerCase()).join("; ")}`,
    one.panel && one.label,
    one.way === Way.TAILSCALE && "By Tailscale",
    `Since ${started}`,
    used !== started && `Used ${used}`,
    one.expiresAt !== undefined && `Ends ${day(one.expiresAt)}`,
  ];
}
