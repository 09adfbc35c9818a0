import { timestampMs } from "@bufbuild/protobuf/wkt";
import { computed } from "@preact/signals";
import { sentence } from "../api/http";
import { type Camera, State } from "../gen/nova/camera/v1/camera_pb";
import { timeZone } from "../house/screens";
import { zones } from "../house/store";
import { times } from "../views/time";

const STATES: Partial<Record<State, string>> = {
  [State.RECORDING]: "Recording",
  [State.CONNECTING]: "Connecting",
  [State.RESTARTING]: "Reconnecting",
  [State.GAVE_UP]: "Stopped",
  [State.FAILED]: "Needs attention",
};

const clocks = computed(() => {
  const time = { hour: "numeric", minute: "2-digit", second: "2-digit", timeZone: timeZone.value } as const;
  return {
    time: new Intl.DateTimeFormat(undefined, time),
    dayAndTime: new Intl.DateTimeFormat(undefined, { ...time, weekday: "short" }),
    day: new Intl.DateTimeFormat(undefined, { timeZone: timeZone.value }),
  };
});

/** To the second, with the day unless it is today. */
export function moment(at: number): string {
  const { time, dayAndTime, day } = clocks.value;
  return (day.format(at) === day.format(Date.now()) ? time : dayAndTime).format(at);
}

/** "Garden · Recording". */
export function summary({ zone, health }: Camera): string {
  return [zones.value.get(zone)?.name, health && STATES[health.state]].filter(Boolean).join(" · ");
}

export function trouble({ health }: Camera): string {
  if (!health?.problem) return "";
  const rests = health.state === State.GAVE_UP && health.retryAt;
  return sentence(health.problem) + (rests ? ` Nova tries again at ${times.value.format(timestampMs(rests))}.` : "");
}
