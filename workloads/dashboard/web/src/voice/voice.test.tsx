import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { exchanges } from "../chat/exchanges";
import {
  type ConnectRequest,
  ConnectRequestSchema,
  ConnectResponseSchema,
  PresenceState,
} from "../gen/nova/satellite/v1/satellite_pb";
import { Ending } from "../gen/nova/turn/v1/turn_pb";
import { outage } from "../house/store";
import { selectZone } from "../house/zones";
import { find, pass, show, standInForNova, update } from "../testing/nova";
import { tone } from "../testing/sound";
import { Notices } from "../views/Notices";
import { AlwaysOnSwitch } from "./AlwaysOnSwitch";
import { setAlwaysOn } from "./alwaysOn";
import { type Capture, MicrophoneRefused } from "./microphone";
import { TalkButton } from "./TalkButton";
import { connectVoice, player, presence, press, talk } from "./voice";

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
  disconnect = connectVoice();
  socket.accept();
  show([<Notices key="notices" />, <AlwaysOnSwitch key="switch" />, <TalkButton key="orb" />]);
});

afterEach(() => {
  disconnect();
  setAlwaysOn(false);
});

test("the microphone is open, and shown to be, only while the switch is on", async () => {
  await pass();
  expect([microphone.asked, document.querySelector(".open-microphone")]).toEqual([0, null]);
  await switchOver();
  expect(microphone.capture).toBeDefined();
  expect([find(".open-microphone").textContent, localStorage.getItem("always-on")]).toEqual([
    "Mic onSay “Nova”",
    "true",
  ]);
  await switchOver();
  expect([microphone.capture, document.querySelector(".open-microphone")]).toEqual([undefined, null]);
});

test("signing out closes the microphone, and so does switching off in another tab", async () => {
  await switchOver();
  disconnect();
  await pass();
  expect(microphone.capture).toBeUndefined();
  disconnect = connectVoice();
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
  expect([find(".open-microphone").textContent, exchanges.value[0]?.failed]).toEqual(["Mic on", true]);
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
  expect([find(".notices").textContent, document.querySelector(".open-microphone")]).toEqual([
    expect.stringContaining("plugged in"),
    null,
  ]);
  await pass(10_000);
  microphone.fault = undefined;
  await pass(3_000);
  sound(5);
  expect([find(".notices").textContent, frames().length]).toEqual(["", 5]);
});

test("a refusal is asked about again only on a tap", async () => {
  microphone.fault = new MicrophoneRefused("Allow it.");
  await switchOver();
  await pass(60_000);
  expect([microphone.asked, find(".notices").textContent]).toEqual([1, "Not listening for “Nova”. Allow it."]);
  microphone.fault = undefined;
  press();
  await pass();
  expect([microphone.asked, find(".notices").textContent]).toEqual([2, ""]);
});

test("a page whose sound is held back asks for a touch", async () => {
  await contextIs("suspended");
  await switchOver();
  expect(find(".notices").textContent).toContain("Tap anywhere");
  await contextIs("running");
  expect(find(".notices").textContent).toBe("");
});
