import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { streamListeners } from "../api/events";
import { connectAssistant } from "../chat/assistant";
import { exchanges } from "../chat/exchanges";
import { Right } from "../gen/nova/access/v1/access_pb";
import {
  Capture as Captured,
  type ConnectRequest,
  ConnectRequestSchema,
  ConnectResponseSchema,
  PresenceState,
} from "../gen/nova/satellite/v1/satellite_pb";
import { Ending } from "../gen/nova/turn/v1/turn_pb";
import { outage } from "../house/store";
import { selectZone } from "../house/zones";
import { StatusOrb } from "../orb/StatusOrb";
import { find, pass, show, standInForNova, update } from "../testing/nova";
import { holds } from "../testing/rights";
import { tone } from "../testing/sound";
import { AlwaysOnSwitch } from "./AlwaysOnSwitch";
import { setAlwaysOn } from "./alwaysOn";
import { type Capture, MicrophoneRefused } from "./microphone";
import { awaitsTouch, player, presence, press, standby, talk } from "./voice";

const { context, microphone } = vi.hoisted(() => {
  const context = Object.assign(new EventTarget(), { state: "running", resume() {} });
  Object.assign(globalThis, { AudioContext: new Proxy(Object, { construct: () => context }) });
  const microphone: { capture: Capture | undefined; fault: Error | undefined; asked: number } = {
    capture: undefined,
    fault: undefined,
    asked: 0,
  };
  return { context, microphone };
});

vi.mock(import("./microphone"), async (original) => ({
  ...(await original()),
  async openMicrophone(_, capture) {
    microphone.asked += 1;
    if (microphone.fault) throw microphone.fault;
    microphone.capture = capture;
    return () => {
      microphone.capture = undefined;
    };
  },
}));

let socket: Socket;

class Socket {
  static readonly CONNECTING = 0;
  static readonly OPEN = 1;
  readyState = Socket.CONNECTING;
  bufferedAmount = 0;
  readonly sent: ConnectRequest["kind"][] = [];
  onopen = () => {};
  onmessage = (_: { data: Uint8Array }) => {};
  onclose = (_: { code: number; reason: string }) => {};
  constructor() {
    socket = this;
  }
  accept(): void {
    this.readyState = Socket.OPEN;
    this.onopen();
    nova({ case: "welcome", value: {} });
  }
  send(data: Uint8Array): void {
    this.sent.push(fromBinary(ConnectRequestSchema, data).kind);
  }
  close(): void {}
}

function nova(kind: NonNullable<MessageInitShape<typeof ConnectResponseSchema>["kind"]>): void {
  socket.onmessage({ data: toBinary(ConnectResponseSchema, create(ConnectResponseSchema, { kind })) });
}

const becomes = (state: PresenceState) => nova({ case: "presence", value: { state } });
const hears = (text: string, final = false) => nova({ case: "heard", value: { text, final } });
const frames = () => socket.sent.flatMap((kind) => (kind.case === "frame" ? [kind.value] : []));
const conversation = () => exchanges.value.map(({ heard, reply }) => [heard, reply]);

const mark = () => document.querySelector<HTMLElement>(".microphone-mark")?.dataset.microphone;
const look = () => find(".orb-figure").dataset.look;

function rooms(...zones: Record<string, string>[]): Promise<void> {
  streamListeners.get("presence")?.({ zones });
  return pass();
}

let nowMs = 0;

function sound(count: number, amplitude = 0.01): void {
  for (let frame = 0; frame < count; frame++) {
    nowMs += 20;
    microphone.capture?.onFrame({ pcm: tone(amplitude), peak: amplitude }, nowMs + (frame % 2) * 15);
  }
}

async function switchOver(): Promise<void> {
  find("[role=switch]").click();
  await pass();
}

async function contextIs(state: string): Promise<void> {
  context.state = state;
  context.dispatchEvent(new Event("statechange"));
  await pass();
}

standInForNova();
let disconnect: () => void;

beforeEach(() => {
  vi.stubGlobal("WebSocket", Socket);
  Object.assign(microphone, { fault: undefined, asked: 0 });
  update({ replace: true, zones: [{ id: "hall" }, { id: "study" }] });
  selectZone("hall");
  holds(Right.VIEW, Right.CONTROL);
  disconnect = connectAssistant();
  socket.accept();
  show([<AlwaysOnSwitch key="switch" />, <StatusOrb key="orb" />]);
});

afterEach(() => {
  disconnect();
  setAlwaysOn(false);
});

test("a mute closes the microphone, which neither the switch nor the orb then opens", async () => {
  await switchOver();
  nova({ case: "mute", value: { muted: true } });
  await pass();
  expect([microphone.capture, mark(), look()]).toEqual([undefined, undefined, "muted"]);
  await switchOver();
  await switchOver();
  press();
  await rooms({ zone: "hall", state: "STATE_IDLE", microphone: "MICROPHONE_UNCONFIRMED" });
  expect([microphone.asked, mark(), look()]).toEqual([1, "unconfirmed", "idle"]);
  nova({ case: "mute", value: { muted: false } });
  await pass();
  expect(mark()).toBe("live");
});

test("a mute closes a microphone that a press has opened", async () => {
  press();
  await pass();
  expect(mark()).toBe("live");
  nova({ case: "mute", value: { muted: true } });
  await pass();
  expect([microphone.capture, talk.phase.value]).toEqual([undefined, "idle"]);
});

test("the microphone is open, and shown to be, only while the switch is on", async () => {
  await pass();
  expect([microphone.asked, mark()]).toEqual([0, undefined]);
  await switchOver();
  expect(microphone.capture).toBeDefined();
  expect([mark(), localStorage.getItem("always-on")]).toEqual(["live", "true"]);
  await switchOver();
  expect([microphone.capture, mark()]).toEqual([undefined, undefined]);
  const said = socket.sent.flatMap((kind) => (kind.case === "devices" ? [kind.value.capture] : []));
  expect(said).toEqual([Captured.OPEN, Captured.CLOSED]);
});

test("signing out closes the microphone, and so does switching off in another tab", async () => {
  await switchOver();
  disconnect();
  await pass();
  expect(microphone.capture).toBeUndefined();
  disconnect = connectAssistant();
  await pass();
  expect(microphone.capture, "Nova has yet to say whether it is muted").toBeUndefined();
  socket.accept();
  await pass();
  expect(microphone.capture).toBeDefined();
  localStorage.setItem("always-on", "false");
  dispatchEvent(new Event("storage"));
  await pass();
  expect(microphone.capture).toBeUndefined();
});

test("sequence numbers and capture times run on over the quiet that is not sent", async () => {
  await switchOver();
  sound(10);
  sound(200, 0);
  sound(10);
  const [first] = frames();
  const last = frames().at(-1);
  if (!first || !last) throw new Error("no frames were sent");
  expect(frames()).toHaveLength(10 + 40 + 20 + 10);
  expect([last.sequence - first.sequence, last.capturedMicros - first.capturedMicros]).toEqual([219n, 219n * 20_000n]);
  expect(socket.sent.some((kind) => kind.case === "talk")).toBe(false);
});

test("a frame says whether the page was playing when it was captured", async () => {
  await switchOver();
  sound(2, 0);
  player.playing.value = true;
  sound(3);
  player.playing.value = false;
  expect(frames().map((frame) => frame.playing)).toEqual([false, false, true, true, true]);
});

test("the orb and the conversation follow a turn that nobody pressed for", async () => {
  await switchOver();
  hears("lights");
  becomes(PresenceState.LISTENING);
  expect([presence.value, conversation()]).toEqual(["listening", [["lights", undefined]]]);
  hears("lights on", true);
  becomes(PresenceState.THINKING);
  expect(presence.value).toBe("thinking");
  nova({ case: "turn", value: { reply: "Done." } });
  becomes(PresenceState.IDLE);
  expect([presence.value, conversation()]).toEqual(["idle", [["lights on", "Done."]]]);
});

test("a sentence that another room takes, or that goes on, leaves nothing behind", async () => {
  await switchOver();
  hears("lights");
  becomes(PresenceState.LISTENING);
  becomes(PresenceState.IDLE);
  hears("lights off", true);
  becomes(PresenceState.LISTENING);
  nova({ case: "turn", value: { trace: { ending: Ending.CANCELLED } } });
  hears("lights off in the study", true);
  nova({ case: "turn", value: { reply: "Done." } });
  expect(conversation()).toEqual([["lights off in the study", "Done."]]);
});

test("a tap cancels what the wake word began", async () => {
  await switchOver();
  becomes(PresenceState.LISTENING);
  press();
  expect([socket.sent.at(-1)?.case, presence.value]).toEqual(["cancel", "idle"]);
});

test("a hold shares the microphone, sends each frame once, and none between its release and the answer", async () => {
  await switchOver();
  press();
  await pass(1_000);
  sound(5, 0);
  sound(5);
  talk.lift();
  await pass(500);
  sound(5);
  expect(frames()).toHaveLength(10);
  nova({ case: "turn", value: { heard: "lights on", reply: "Done." } });
  sound(5);
  expect([frames().length, microphone.asked, conversation()]).toEqual([15, 1, [["lights on", "Done."]]]);
});

test("after a lost link it streams again, and never sends what was said meanwhile", async () => {
  await switchOver();
  hears("lights on", true);
  becomes(PresenceState.THINKING);
  socket.onclose({ code: 1006, reason: "" });
  await pass(2_000);
  expect([mark(), exchanges.value[0]?.failed]).toEqual(["live", true]);
  sound(10);
  socket.accept();
  socket.bufferedAmount = 100_000;
  sound(10);
  socket.bufferedAmount = 0;
  sound(1);
  outage.value = "away";
  sound(10);
  expect(frames()).toHaveLength(1);
});

test("a change of zone waits for the turn, and then streams in the new one", async () => {
  await switchOver();
  const before = socket;
  becomes(PresenceState.LISTENING);
  selectZone("study");
  expect(socket).toBe(before);
  becomes(PresenceState.IDLE);
  socket.accept();
  sound(5);
  expect([socket.sent[0]?.value, frames().length]).toMatchObject([{ zone: "study" }, 5]);
});

test("a lost microphone is reported, and comes back by itself", async () => {
  await switchOver();
  microphone.fault = new Error("No microphone was found.");
  microphone.capture?.onLost();
  await pass();
  expect([standby.problem.value, mark()]).toEqual([expect.stringContaining("plugged in"), undefined]);
  await pass(10_000);
  microphone.fault = undefined;
  await pass(3_000);
  sound(5);
  expect([standby.problem.value, frames().length]).toEqual(["", 5]);
});

test("a refusal is asked about again only on a tap", async () => {
  microphone.fault = new MicrophoneRefused("Allow it.");
  await switchOver();
  await pass(60_000);
  expect([microphone.asked, standby.problem.value]).toEqual([1, "Allow it."]);
  microphone.fault = undefined;
  press();
  await pass();
  expect([microphone.asked, standby.problem.value]).toEqual([2, ""]);
});

test("a page whose sound is held back asks for a touch", async () => {
  await contextIs("suspended");
  await switchOver();
  expect(awaitsTouch.value).toBe(true);
  await contextIs("running");
  expect(awaitsTouch.value).toBe(false);
});

test("the orb shows the zone on show, and this page's own turn before that", async () => {
  await rooms({ state: "STATE_LISTENING" }, { zone: "study", state: "STATE_LISTENING" });
  expect(look()).toBe("idle");
  selectZone("");
  socket.accept();
  await pass();
  expect(look()).toBe("listening");
  await rooms({ state: "STATE_MUTED", reason: "hall is muted" });
  expect([look(), find(".status-orb").title]).toEqual(["muted", "Nova is muted. Hall is muted."]);
  press();
  await pass();
  expect([look(), mark()]).toEqual(["listening", "live"]);
});

test("a mood shows only at rest, and never brings or hides the microphone's mark", async () => {
  await rooms({ zone: "hall", state: "STATE_IDLE", mood: "sleepy", microphone: "MICROPHONE_LIVE" });
  expect([look(), mark()]).toEqual(["sleepy", "live"]);
  await rooms({ zone: "hall", state: "STATE_IDLE", mood: "listening" });
  expect([look(), mark()]).toEqual(["idle", undefined]);
  await rooms({ zone: "hall", state: "STATE_IDLE", mood: "party" });
  press();
  await pass();
  expect(look()).toBe("listening");
});

test("out of reach, the page claims no longer to know about the room's microphone", async () => {
  await rooms({ zone: "hall", state: "STATE_LISTENING", microphone: "MICROPHONE_LIVE" });
  outage.value = "away";
  await pass();
  expect([look(), mark()]).toEqual(["error", "unconfirmed"]);
});

test("someone who may only look sees the orb, with no button, socket or microphone", async () => {
  await switchOver();
  const before = socket;
  holds(Right.VIEW);
  await rooms({ zone: "hall", state: "STATE_SPEAKING" });
  await pass(10_000);
  expect([look(), document.querySelector("button"), microphone.capture]).toEqual(["speaking", null, undefined]);
  expect([socket === before, before.onmessage]).toEqual([true, null]);
});
