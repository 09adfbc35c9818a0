import { computed, effect, signal, untracked } from "@preact/signals";
import { UNREACHABLE } from "../api/http";
import { announce, begin, fail } from "../chat/exchanges";
import { Capture, type ConnectResponse } from "../gen/nova/satellite/v1/satellite_pb";
import { loaded, outage } from "../house/store";
import { selectedZone } from "../house/zones";
import { alwaysOn } from "./alwaysOn";
import { Bridge } from "./bridge";
import { openMicrophone, watchMicrophones } from "./microphone";
import { Player } from "./player";
import { Recorder } from "./recorder";
import { Standby } from "./standby";
import { Summons } from "./summons";
import { Talk } from "./talk";

/** Why the bridge is down; empty while it is up. */
export const voiceProblem = signal("");

/** An announcement has sounded here, and nobody has stopped it since. It may be one that repeats. */
export const announced = signal(false);

/** Nova's last word on this page's microphone, which stays closed until there is one. */
export const muted = signal<boolean | undefined>(undefined);

/** The workspace has the microphone open, to record a clip of a voice. */
export const recordingClip = signal(false);

const MUTED = "The microphones here are muted. Type instead, or see Microphones in the menu.";

const context = new AudioContext();
const contextRuns = signal(context.state === "running");
context.addEventListener("statechange", () => {
  contextRuns.value = context.state === "running";
});

const bridge: Bridge = new Bridge({
  onMessage(message) {
    if (message.case === "play" && message.value.announcement) {
      announce(message.value.announcement);
      announced.value = true;
    }
    if (message.case === "turn") announced.value = false;
    if (message.case === "welcome" || message.case === "mute") obey(message.value.muted);
    if (message.case === "welcome") welcomed();
    else if (message.case === "play") player.play(message.value);
    else if (message.case === "stop") player.stop(message.value.id);
    else follow(message);
  },
  onLost(problem) {
    voiceProblem.value = problem;
    abandon(problem);
    player.reset();
  },
});

export const player = new Player(context, (id, state) => bridge.send({ case: "playback", value: { id, state } }));

export const recorder = new Recorder({
  openMicrophone: (capture) => openMicrophone(context, capture),
  playing: () => player.playing.value,
});

export const talk = new Talk({
  send: (message) => bridge.send(message),
  listen: (listener) => recorder.listen(listener),
});

export const standby = new Standby({
  listen: (listener) => recorder.listen(listener),
  send(frame) {
    // A press sends its own frames, and Nova ends a released sentence only once frames have stopped.
    const pressed = talk.phase.value === "answering" ? !player.playing.value : talk.phase.value !== "idle";
    if (!pressed && !outage.value && bridge.flowing) bridge.send({ case: "frame", value: frame });
  },
});

const summons = new Summons();

/** The microphone is open, but the browser passes none of its sound on until the page is touched. */
export const awaitsTouch = computed(() => standby.phase.value === "open" && !contextRuns.value);

export const presence = computed((): "idle" | "opening" | "listening" | "thinking" | "speaking" | "error" => {
  if (talk.phase.value === "listening" || talk.phase.value === "opening") return talk.phase.value;
  if (talk.phase.value === "idle" && summons.phase.value === "listening") return "listening";
  if (player.playing.value || player.blocked.value) return "speaking";
  if (talk.phase.value === "answering" || summons.phase.value === "thinking") return "thinking";
  return voiceProblem.value || outage.value ? "error" : "idle";
});

function obey(mute: boolean): void {
  muted.value = mute;
  // A sentence that is whole may be the one that asked for the mute, and is still answered.
  if (mute && (talk.phase.value === "opening" || talk.phase.value === "listening")) talk.abandon(MUTED);
}

function welcomed(): void {
  voiceProblem.value = "";
  if (recorder.open.value || recordingClip.value) reportCapture(true);
}

/** Other screens then know that this one may be listening, although it sends nothing while the room is quiet. */
function reportCapture(open: boolean): void {
  bridge.send({ case: "devices", value: { capture: open ? Capture.OPEN : Capture.CLOSED } });
}

function follow(message: ConnectResponse["kind"]): void {
  const pressed = talk.expectsTurn || !alwaysOn.value;
  if (pressed) talk.receive(message);
  if (!pressed || (alwaysOn.value && message.case === "presence")) summons.receive(message);
}

function abandon(problem: string): void {
  talk.abandon(problem);
  summons.abandon(problem);
}

/** The talk button went down. */
export function press(): void {
  switch (presence.value) {
    case "idle":
      if (muted.value) fail(begin(""), MUTED);
      else void talk.press();
      standby.retry();
      break;
    case "listening":
      if (talk.phase.value === "listening") talk.finish();
      else cancel();
      break;
    case "error":
      fail(begin(""), voiceProblem.value || UNREACHABLE);
      break;
    default:
      cancel();
  }
}

export function cancel(): void {
  announced.value = false;
  talk.cancel();
  summons.cancel();
  player.stop();
}

/** Keeps this page a satellite of the selected zone until the returned function is called. */
export function connectVoice(): () => void {
  const stopped = new AbortController();
  for (const gesture of ["pointerup", "pointerdown", "keydown"]) {
    addEventListener(gesture, () => void context.resume(), { capture: true, signal: stopped.signal });
  }
  watchMicrophones(() => standby.retry(), stopped.signal);
  const stopStandingBy = effect(() => {
    if (!alwaysOn.value) return;
    const stopObeying = effect(() => {
      const closed = muted.value !== false;
      untracked(() => (closed ? standby.stop() : void standby.start()));
    });
    return () => {
      stopObeying();
      standby.stop();
      if (talk.phase.value === "idle" && summons.phase.value === "listening") cancel();
      summons.abandon();
    };
  });
  const stopReporting = effect(() => reportCapture(recorder.open.value || recordingClip.value));
  let connectedIn: string | undefined;
  const stopFollowing = effect(() => {
    if (outage.value) {
      // A socket does not notice a cut network, so it is replaced once the event stream is back.
      connectedIn = undefined;
      untracked(() => abandon(UNREACHABLE));
      return;
    }
    const busy = talk.phase.value !== "idle" || summons.phase.value !== "idle" || player.playing.value;
    if (!loaded.value || busy || connectedIn === selectedZone.value) return;
    connectedIn = selectedZone.value;
    untracked(() => {
      player.reset();
      // Nothing is under way, but a cancelled turn's end will not come over a new stream.
      talk.abandon("");
      summons.abandon();
    });
    bridge.open(connectedIn);
  });
  return () => {
    stopped.abort();
    stopFollowing();
    stopStandingBy();
    stopReporting();
    cancel();
    bridge.close();
    muted.value = undefined;
    voiceProblem.value = "";
  };
}
