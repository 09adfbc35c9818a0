import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { Mute } from "../gen/nova/mute/v1/mute_pb";
import { zones } from "../house/store";
import { HOUSE } from "../house/zones";
import { days, times } from "../views/time";

export const nameOf = (zone: string) => (zone === HOUSE ? "Whole house" : (zones.value.get(zone)?.name ?? zone));

/** The mute of the nearest zone around this one, if any is muted. */
export function outerMute(zone: string, mutes: ReadonlyMap<string, Mute>): Mute | undefined {
  if (zone === HOUSE) return undefined;
  const parent = zones.value.get(zone)?.parent ?? HOUSE;
  return mutes.get(parent) ?? outerMute(parent, mutes);
}

/** What has not confirmed that its microphone is closed. */
export function doubts({ ignored, unconfirmed, openPages }: Mute): string[] {
  return [
    ...ignored.map((name) => `${name}: Nova drops its sound, but its microphone may be open`),
    ...unconfirmed.map((name) => `${name}: has not confirmed, so its microphone may be open`),
    ...(openPages > 0 ? ["A screen still has its microphone open"] : []),
  ];
}

/** It says "muted" only of what has confirmed. */
export function headline(mute: Mute, stale: boolean): string {
  const lead = stale || doubts(mute).length > 0 ? "Not listening" : "Muted";
  if (!mute.until) return `${lead} until an adult unmutes`;
  const end = timestampDate(mute.until);
  const day = days.value.format(end);
  return `${lead} until ${times.value.format(end)}${day === days.value.format(Date.now()) ? "" : `, ${day}`}`;
}
