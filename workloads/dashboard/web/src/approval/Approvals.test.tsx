import { create } from "@bufbuild/protobuf";
import { beforeEach, expect, test } from "vitest";
import { streamListeners } from "../api/events";
import { Right } from "../gen/nova/access/v1/access_pb";
import { SessionSchema } from "../gen/nova/identity/v1/identity_pb";
import { me, pinWanted } from "../identity/rights";
import { find, pass, show, standInForNova } from "../testing/nova";
import { holds } from "../testing/rights";
import { Approvals } from "./Approvals";
import { forgetApprovals } from "./approvals";

const calls = standInForNova();

beforeEach(() => {
  me.value = undefined;
  forgetApprovals();
  holds(Right.CONTROL, Right.SENSITIVE);
  show(<Approvals />);
});

async function offer(...ids: string[]): Promise<void> {
  const steps = [{ device: "cover.gate", deviceName: "Gate", capability: "position", wanted: { number: 50 } }];
  streamListeners.get("approvals")?.({ approvals: ids.map((id) => ({ id, steps, channel: "CHANNEL_VOICE" })) });
  await pass();
}

function tap(): Promise<void> {
  find(".approval .primary").click();
  return pass();
}

test("a tap approves what is on show once, and the result outlasts the offer", async () => {
  await offer("a");
  await pass(1_000);
  expect(find(".approval ul").textContent).toBe("Set position of Gate to 50");
  await Promise.all([tap(), tap()]);
  expect(calls.map(({ body }) => body)).toEqual([{ id: "a" }]);
  await offer();
  await calls[0]?.answer({ outcomes: [{ verdict: "VERDICT_MOVING" }] });
  expect(find(".approval .report").textContent).toBe("On its way");
  await pass(5_000);
  expect(document.querySelector(".approval")).toBeNull();
});

test("a tap that was meant for one offer does not approve the next", async () => {
  await offer("a", "b");
  await pass(1_000);
  await offer("b");
  await tap();
  expect(calls).toHaveLength(0);
});

test.each([
  { pin: "refused", rights: [Right.CONTROL], sent: 0 },
  { pin: "given", rights: [Right.CONTROL, Right.SENSITIVE], sent: 1 },
])("on a wall panel it waits for a PIN, which is $pin", async ({ rights, sent }) => {
  me.value = create(SessionSchema, { panel: "hall", rights: [Right.CONTROL] });
  await offer("a");
  await pass(1_000);
  await tap();
  expect(calls).toHaveLength(0);
  holds(...rights);
  pinWanted.value?.();
  await pass();
  expect(calls).toHaveLength(sent);
});

test("a child is told who can approve, and may only decline", async () => {
  holds(Right.CONTROL);
  await offer("a");
  expect(find(".approval").textContent).toContain("Only an adult");
  expect(find(".approval .answers").textContent).toBe("Decline");
});
