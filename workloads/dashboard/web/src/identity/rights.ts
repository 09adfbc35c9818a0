import { computed, signal } from "@preact/signals";
import { Right } from "../gen/nova/access/v1/access_pb";
import type { Session } from "../gen/nova/identity/v1/identity_pb";

/** This browser's session, while it has one. */
export const me = signal<Session | undefined>(undefined);

/** The Panel that this browser was paired as; empty for a person's own session. */
export const pairedAs = computed(() => me.value?.panel ?? "");

/** Whether the launcher has anything for this person. */
export const hasApps = computed(() => me.value?.hasApps ?? false);

/** Set while the PIN pad is up. Calling it takes the pad down. */
export const pinWanted = signal<(() => void) | undefined>(undefined);

export function may(right: Right): boolean {
  return me.value?.rights.includes(right) ?? false;
}

/** Whether the right is held, or a PIN could lend it. What is not within reach is not offered. */
export function withinReach(right: Right): boolean {
  return may(right) || (pairedAs.value !== "" && right !== Right.ADMINISTER);
}

/** Resolves to whether the right is held, after asking for an adult's PIN on a panel that lacks it. */
export function ensure(right: Right): Promise<boolean> {
  if (may(right) || !withinReach(right)) return Promise.resolve(may(right));
  return new Promise((resolve) => {
    const earlier = pinWanted.peek();
    pinWanted.value = () => {
      pinWanted.value = undefined;
      earlier?.();
      resolve(may(right));
    };
  });
}
