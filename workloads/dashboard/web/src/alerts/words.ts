import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { type Alert, type Grounds, Hold, Rung, type Source } from "../gen/nova/judgement/v1/model_pb";
import { timeZone } from "../house/screens";
import { times } from "../views/time";

export function date(at: Timestamp): string {
  return new Date(timestampMs(at)).toLocaleDateString(undefined, {
    day: "numeric",
    month: "long",
    timeZone: timeZone.value,
  });
}

/** The time, with the date unless it is today's. */
export function moment(at: Timestamp | undefined): string {
  if (!at) return "";
  const time = times.value.format(timestampMs(at));
  const today = date({ ...at, seconds: BigInt(Math.floor(Date.now() / 1000)) });
  return date(at) === today ? time : `${date(at)}, ${time}`;
}

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const HOLDS: Record<Hold, string> = {
  [Hold.UNSPECIFIED]: "",
  [Hold.QUIET_HOURS]: "Kept back for the quiet hours",
  [Hold.QUIET_MODE]: "Kept back for the quiet mode",
  [Hold.ASLEEP]: "Kept back while someone sleeps",
  [Hold.DEGRADED]: "Kept back until Nova is itself again",
};

export function standing({ beganAt, endedAt, toldAt, hold, rung }: Alert): string {
  const when = endedAt ? `${moment(beganAt)} to ${moment(endedAt)}` : `Since ${moment(beganAt)}`;
  const told = HOLDS[hold] || (rung === Rung.JOURNAL && !toldAt && "Only noted");
  return [when, told].filter(Boolean).join(" · ");
}

export function likelihood(grounds: Grounds | undefined): string {
  const chance = grounds?.likelihood ?? 0;
  if (chance >= 0.8) return "Very likely to matter";
  if (chance >= 0.55) return "Likely to matter";
  return chance >= 0.35 ? "May matter" : "Unlikely to matter";
}

export const CREDIBILITIES = [
  "",
  "confirmed",
  "probably true",
  "possibly true",
  "doubtful",
  "improbable",
  "not yet known",
];

const GRADES: Record<string, string> = {
  A: "Reliable",
  B: "Usually reliable",
  C: "Fairly reliable",
  D: "Often wrong",
  E: "Unreliable",
  F: "Too little to go on",
};

export function record({ grade, suspicion, forecaster, outcomes, right }: Source): string {
  if (suspicion) return `Not trusted. ${suspicion.text}`;
  const tally = forecaster ? `${outcomes} scored` : `right ${right} of ${outcomes} times`;
  return outcomes > 0 ? `${GRADES[grade]}: ${tally}` : "No record yet";
}

/** The watches of which someone might say that Nova missed something. */
export const WATCHES: Record<string, string> = {
  leftOpen: "A door left open",
  windowWhileHeating: "A window open while heating",
  waterLeak: "A water leak",
  smoke: "Smoke",
  carbonMonoxide: "Carbon monoxide",
  gas: "Gas",
  silentDevice: "A device that had stopped answering",
  lowBattery: "A low battery",
  unusualPower: "An appliance that failed or was left on",
};
