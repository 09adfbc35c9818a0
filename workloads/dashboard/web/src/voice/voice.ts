import { computed, effect, signal, untracked } from "@preact/signals";
import { UNREACHABLE } from "../api/http";
import { announce, begin, fail } from "../chat/exchanges";
import { loaded, outage } from "../house/store";
import { selectedZone } from "../house/zones";
import { Bridge } from "./bridge";
import { openMicrophone } from "./microphone";
import { Player } from "./player";
import { Talk } from "./talk";

/** Why the bridge is down; empty while it is up. */
export const voiceProblem = signal("");

const context = new AudioContext();

const bridge: Bridge = new Bridge({
  onMessage(message) {
    if (message.case === "play" && message.value.announcement) announce(message.value.announcement);
    if (message.case === "welcome") voiceProblem.value = "";
    else if (message.case === "play") player.play(message.value);
    else if (message.case === "stop") player.stop(message.value.id);
    else talk.receive(message);
  },
  onLost(problem) {
    voiceProblem.value = problem;
    talk.abandon(problem);
    player.reset();
  },
});

export const player = new Player(context, (id, state) => bridge.send({ case: "playback", value: { id, state } }));

export const talk = new Talk({
  send: (message) => bridge.send(message),
  openMicrophone: (capture) => openMicrophone(context, capture),
});

export const presence = computed(() => {
  if (talk.phase.value === "listening" || talk.phase.value === "opening") return talk.phase.value;
  if (player.playing.value || player.blocked.value) return "speaking";
  if (talk.phase.value === "answering") return "thinking";
  return voiceProblem.value || outage.value ? "error" : "idle";
});

/** The talk button went down. */
export function press(): void {
  switch (presence.value) {
    case "idle":
      void talk.press();
      break;
    case "listening":
      talk.finish();
      break;
    case "error":
      fail(begin(""), voiceProblem.value || UNREACHABLE);
      break;
    default:
      cancel();
  }
}

export function cancel(): void {
  talk.cancel();
  player.stop();
}

/** Keeps this page a satellite of the selected zone until the returned function is called. */
export function connectVoice(): () => void {
  const stopped = new AbortController();
  for (const gesture of ["pointerup", "pointerdown", "keydown"]) {
    addEventListener(gesture, () => void context.resume(), { capture: true, signal: stopped.signal });
  }
  let connectedIn: string | undefined;
  const stopFollowing = effect(() => {
    if (outage.value) {
      // A socket does not notice a cut network, so it is replaced once the event stream is back.
      connectedIn = undefined;
      untracked(() => talk.abandon(UNREACHABLE));
      return;
    }
    const busy = talk.phase.value !== "idle" || player.playing.value;
    if (!loaded.value || busy || connectedIn === selectedZone.value) return;
    connectedIn = selectedZone.value;
    untracked(() => player.reset());
    bridge.open(connectedIn);
  });
  return () => {
    stopped.abort();
    stopFollowing();
    cancel();
    bridge.close();
  };
}
