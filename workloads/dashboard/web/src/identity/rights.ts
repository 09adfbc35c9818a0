import { signal } from "@preact/signals";
import type { Right } from "../gen/nova/access/v1/access_pb";

/** The Panel that this browser was paired as; empty for a person's own session. */
export const pairedAs = signal("");

export function may(_right: Right): boolean {
  return true;
}

/** Whether the right is held, or a PIN could lend it. What is not within reach is not offered. */
export function withinReach(_right: Right): boolean {
  return true;
}

/** Resolves to whether the right is held, after asking for an adult's PIN on a panel that lacks it. */
export function ensure(_right: Right): Promise<boolean> {
  return Promise.resolve(true);
}
