import { create } from "@bufbuild/protobuf";
import { beforeEach, expect, test, vi } from "vitest";
import { decode } from "../api/http";
import { Right } from "../gen/nova/access/v1/access_pb";
import { SessionSchema } from "../gen/nova/identity/v1/identity_pb";
import { TurnSchema } from "../gen/nova/turn/v1/turn_pb";
import { me, pinWanted } from "../identity/rights";
import { find, pass, show, standInForNova } from "../testing/nova";
import { holds } from "../testing/rights";
import { ExchangeView } from "./ExchangeView";
import { begin, conclude, exchanges, say } from "./exchanges";

const calls = standInForNova();

function Log() {
  return (
    <>
      {exchanges.value.map((exchange) => (
        <ExchangeView key={exchange.id} exchange={exchange} />
      ))}
    </>
  );
}

beforeEach(() => {
  me.value = undefined;
  holds(Right.CONTROL, Right.SENSITIVE);
  show(<Log />);
});

function askToOpen(): Promise<void> {
  const gate = { device: "cover.gate", deviceName: "Gate", capability: "position", wanted: { number: 50 } };
  const outcomes = [
    { device: "light.drive", verdict: "VERDICT_VERIFIED" },
    { ...gate, verdict: "VERDICT_NEEDS_APPROVAL" },
  ];
  conclude(
    begin("open the gate halfway"),
    decode(TurnSchema, { reply: "That needs a tap.", trace: { id: "turn-1", outcomes } }),
  );
  return pass();
}

function tap(): Promise<void> {
  find(".offer button").click();
  return pass();
}

test("an offer sends exactly the action that needed approval, once", async () => {
  await askToOpen();
  expect(find(".offer").textContent).toBe("Set position of Gate to 50");
  await Promise.all([tap(), tap()]);
  await tap();
  expect(calls).toHaveLength(1);
  expect(calls[0]?.body).toHaveProperty("actions", [
    { device: "cover.gate", capability: "position", value: { number: 50 } },
  ]);
  await calls[0]?.answer({ outcomes: [{ verdict: "VERDICT_MOVING" }] });
  expect(find(".offer .report").textContent).toBe("On its way");
});

test("an offer that nobody takes is withdrawn", async () => {
  await askToOpen();
  await pass(61_000);
  expect(document.querySelector(".offer")).toBeNull();
});

test.each([
  { pin: "refused", rights: [Right.CONTROL], after: 0, sent: 0 },
  { pin: "given", rights: [Right.CONTROL, Right.SENSITIVE], after: 0, sent: 1 },
  { pin: "given too late", rights: [Right.CONTROL, Right.SENSITIVE], after: 61_000, sent: 0 },
])("on a wall panel an offer waits for a PIN, which is $pin", async ({ rights, after, sent }) => {
  me.value = create(SessionSchema, { panel: "hall", rights: [Right.CONTROL] });
  await askToOpen();
  await tap();
  await pass(after);
  expect(calls).toHaveLength(0);
  holds(...rights);
  pinWanted.value?.();
  await pass();
  expect(calls).toHaveLength(sent);
});

test("a child is told who can approve, and is offered no button", async () => {
  holds(Right.CONTROL);
  await askToOpen();
  expect([document.querySelector("button"), find(".small").textContent]).toEqual([
    null,
    expect.stringContaining("adult"),
  ]);
});

/** Answers the next request with bytes, as the test gives them. */
function pipe(status = 200) {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  vi.stubGlobal("fetch", async () => ({ status, body: readable }));
  return writable.getWriter();
}

const bytes = (text: string) => new TextEncoder().encode(text);
const replies = () => [...document.querySelectorAll(".reply")].map((reply) => reply.textContent);

test("sentences show as they come, wherever the network cuts them, and stay if the rest is lost", async () => {
  const answer = pipe();
  const said = say("how warm is the sun");
  for (const byte of bytes('{"result":{"sentence":"About 5,500 °C."}}\n{"result":{"sen'))
    await answer.write(Uint8Array.of(byte));
  await pass();
  expect(replies()).toEqual(["About 5,500 °C."]);
  await answer.close();
  expect(await said).toBe(true);
  await pass();
  expect(replies()).toEqual(["About 5,500 °C.", expect.stringContaining("broke off")]);
});

test.each(['{"error":{"message":"turn is away"}}\n', '{"message":"turn is away"}'])(
  "%s is shown as a refusal",
  async (body) => {
    const answer = pipe(503);
    const said = say("hello");
    await answer.write(bytes(body));
    await answer.close();
    expect(await said).toBe(false);
    await pass();
    expect(replies()).toEqual(["Turn is away."]);
  },
);
