import { beforeEach, expect, test, vi } from "vitest";
import { pass, show, standInForNova } from "../testing/nova";
import { ExchangeView } from "./ExchangeView";
import { exchanges, say } from "./exchanges";

standInForNova();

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
  show(<Log />);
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
