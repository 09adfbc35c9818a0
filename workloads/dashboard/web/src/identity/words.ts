import { Right, Role } from "../gen/nova/access/v1/access_pb";

export const ROLES: Record<Role, string> = {
  [Role.UNSPECIFIED]: "Wall panel",
  [Role.GUEST]: "Guest",
  [Role.CHILD]: "Child",
  [Role.ADULT]: "Adult",
  [Role.OWNER]: "Owner",
};

export const RIGHTS: Record<Right, string> = {
  [Right.UNSPECIFIED]: "",
  [Right.VIEW]: "See the house",
  [Right.CONTROL]: "Work ordinary controls",
  [Right.SENSITIVE]: "Unlock, open and disarm",
  [Right.ACTIVITY]: "See the activity",
  [Right.CONFIGURE]: "Change the configuration",
  [Right.ADMINISTER]: "Change people and apps",
};

export function count(number: number, thing: string): string {
  return `${number || "No"} ${thing}${number === 1 ? "" : "s"}`;
}

export function day(moment: { seconds: bigint } | undefined, timeStyle?: "short"): string {
  const date = new Date(Number(moment?.seconds ?? 0) * 1000);
  return date.toLocaleString(undefined, { dateStyle: "medium", timeStyle });
}
