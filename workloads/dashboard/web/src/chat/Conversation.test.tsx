import { expect, test } from "vitest";
import { find, pass, show, standInForNova } from "../testing/nova";
import { Conversation } from "./Conversation";
import { say } from "./exchanges";

const calls = standInForNova();

async function askToOpen(): Promise<void> {
  show(<Conversation />);
  void say("open the gate halfway and light the drive");
  const gate = { device: "cover.gate", deviceName: "Gate", capability: "position", wanted: { number: 50 } };
  const outcomes = [
    { device: "light.drive", verdict: "VERDICT_VERIFIED" },
    { ...gate, verdict: "VERDICT_NEEDS_APPROVAL" },
  ];
  await calls[0]?.answer({ turn: { reply: "That needs a tap.", trace: { id: "turn-1", outcomes } } });
}

test("an offer sends exactly the action that needed approval, once", async () => {
  await askToOpen();
  expect(find(".offer").textContent).toBe("Set position of Gate to 50");
  for (let tap = 0; tap < 2; tap++) {
    find(".offer button").click();
    await pass();
  }
  expect(calls).toHaveLength(2);
  expect(calls[1]?.body).toHaveProperty("actions", [
    { device: "cover.gate", capability: "position", value: { number: 50 } },
  ]);
  await calls[1]?.answer({ outcomes: [{ verdict: "VERDICT_MOVING" }] });
  expect(find(".offer .report").textContent).toBe("On its way");
});

test("an offer that nobody takes is withdrawn", async () => {
  await askToOpen();
  await pass(61_000);
  expect(document.querySelector(".offer")).toBeNull();
});
