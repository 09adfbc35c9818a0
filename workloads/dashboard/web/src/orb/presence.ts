import { computed, signal } from "@preact/signals";
import { streamListeners } from "../api/events";
import { decode, sentence } from "../api/http";
import { waiting } from "../approval/approvals";
import { exchanges } from "../chat/exchanges";
import { Microphone, type Presence, State, WatchResponseSchema } from "../gen/nova/presence/v1/presence_pb";
import { outage } from "../house/store";
import { selectedZone } from "../house/zones";
import { announced, muted, presence as ownTurn, player, recorder, voiceProblem } from "../voice/voice";
import { type Look, MOODS, type OrbState } from "./outline";

const NAMES: Partial<Record<State, OrbState>> = {
  [State.MUTED]: "muted",
  [State.ERROR]: "error",
  [State.NEEDS_YOU]: "needs-you",
  [State.THINKING]: "thinking",
  [State.SPEAKING]: "speaking",
  [State.LISTENING]: "listening",
};

const rooms = signal<readonly Presence[]>([]);

streamListeners.set("presence", (json) => {
  rooms.value = decode(WatchResponseSchema, json).zones;
});

export function forgetPresence(): void {
  rooms.value = [];
}

const here = computed(() => rooms.value.find(({ zone }) => zone === selectedZone.value));

/** This page's own turn comes first, since it knows of that sooner than Nova can tell it. */
export const orbState = computed((): OrbState => {
  const [own, room] = [ownTurn.value, NAMES[here.value?.state ?? State.IDLE] ?? "idle"];
  if (own === "opening") return "thinking";
  // A ring is played here as speech is.
  if (own === "speaking" && room === "needs-you") return room;
  if (own !== "idle") return own;
  if (room === "listening" || room === "speaking") return room;
  if (exchanges.value.some(({ reply }) => reply === undefined)) return "thinking";
  if (waiting.value.length > 0 && room !== "thinking") return "needs-you";
  // This page's microphone may be the zone's only one, and a closed one is not reported.
  return room === "idle" && muted.value && !microphone.value ? "muted" : room;
});

/** It holds through the pauses of a ring, in which a tap must stop it too. */
export const ringing = computed(() => announced.value && orbState.value === "needs-you");

export const look = computed((): Look => {
  const mood = MOODS.find((known) => known === here.value?.mood);
  return orbState.value === "idle" && mood ? mood : orbState.value;
});

/** Why the orb is muted, in error or in need of someone. */
export const reason = computed(() => {
  const told = NAMES[here.value?.state ?? State.IDLE] === orbState.value ? here.value?.reason : "";
  const clause = (ownTurn.value === "error" && (outage.value || voiceProblem.value)) || told;
  return clause ? sentence(clause) : "";
});

/** It follows this browser's own capture and the zone's satellites, and never a state or a mood. */
export const microphone = computed(() => {
  const reported = here.value?.microphone ?? Microphone.UNSPECIFIED;
  if (recorder.open.value) return "live";
  if (outage.value) return reported === Microphone.UNSPECIFIED ? undefined : "unconfirmed";
  if (reported === Microphone.LIVE) return "live";
  return reported === Microphone.UNCONFIRMED ? "unconfirmed" : undefined;
});

/** The loudness of the voice that this page hears or plays, if it does either. */
export function ownLevel(): number | undefined {
  if (ownTurn.peek() === "listening") return recorder.level.peek();
  return ownTurn.peek() === "speaking" ? player.level() : undefined;
}
