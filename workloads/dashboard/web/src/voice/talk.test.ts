import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { exchanges } from "../chat/exchanges";
import { PresenceSchema, PresenceState, TalkState } from "../gen/nova/satellite/v1/satellite_pb";
import { pass, standInForNova } from "../testing/nova";
import type { Listener } from "./recorder";
import { Talk } from "./talk";

standInForNova();

function button(promptMs = 0) {
  const sent: string[] = [];
  const microphone: { capture?: Listener } = {};
  const talk = new Talk({
    send: (message) =>
      sent.push(message?.case === "talk" ? `${TalkState[message.value.state ?? 0]}` : `${message?.case}`),
    async listen(capture) {
      await new Promise((resolve) => setTimeout(resolve, promptMs));
      microphone.capture = capture;
      return () => delete microphone.capture;
    },
  });
  void talk.press();
  return {
    talk,
    sent,
    microphone,
    speak: () =>
      microphone.capture?.onFrame({ sequence: 1n, capturedMicros: 0n, pcm: new Uint8Array(640), playing: false }),
    nova: (state: PresenceState) => talk.receive({ case: "presence", value: create(PresenceSchema, { state }) }),
  };
}

test("after a tap the microphone stays open until Nova stops listening", async () => {
  const { talk, sent, microphone, speak, nova } = button();
  await pass(100);
  talk.lift();
  nova(PresenceState.IDLE);
  nova(PresenceState.LISTENING);
  await pass(2_000);
  speak();
  nova(PresenceState.THINKING);
  expect([sent, microphone, talk.phase.value]).toEqual([["PRESSED", "frame"], {}, "answering"]);
});

test("a hold is released after its last syllable", async () => {
  const { talk, sent, microphone, speak } = button();
  await pass(1_000);
  talk.lift();
  speak();
  await pass(500);
  expect([sent, microphone]).toEqual([["PRESSED", "HELD", "frame", "RELEASED"], {}]);
});

test("cancelling during the permission prompt closes the microphone that it then grants", async () => {
  const { talk, sent, microphone } = button(3_000);
  talk.cancel();
  await pass(5_000);
  expect([sent, microphone, talk.phase.value]).toEqual([["cancel"], {}, "idle"]);
});

test("the microphone closes and the button comes back although Nova says nothing", async () => {
  const { talk, microphone } = button();
  talk.lift();
  await pass(35_000);
  expect(microphone).toEqual({});
  await pass(60_000);
  expect([talk.phase.value, exchanges.value[0]?.failed]).toEqual(["idle", true]);
});

test("an unplugged microphone cancels the turn and says so", async () => {
  const { sent, microphone } = button();
  await pass();
  microphone.capture?.onLost();
  expect(sent).toEqual(["PRESSED", "cancel"]);
  expect(exchanges.value[0]?.reply).toContain("plugged in");
});
