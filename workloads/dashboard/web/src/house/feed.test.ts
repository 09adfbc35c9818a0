import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { session } from "../api/http";
import { pass, standInForNova } from "../testing/nova";
import { followHouse } from "./feed";
import { devices, staleness } from "./store";

const calls = standInForNova();
const opened: Source[] = [];

class Source extends EventTarget {
  closed = false;
  constructor() {
    super();
    opened.push(this);
  }
  close(): void {
    this.closed = true;
  }
}

function emit(type: string, data: object = {}): void {
  opened.at(-1)?.dispatchEvent(new MessageEvent(type, { data: JSON.stringify(data) }));
}

const house = (id: string) => ({ replace: true, devices: [{ id }], link: { up: true } });
let stop: () => void;

beforeEach(() => {
  vi.stubGlobal("EventSource", Source);
  opened.length = 0;
  session.value = "signed-in";
  stop = followHouse();
  emit("house", house("first"));
});
afterEach(() => stop());

test("heartbeats keep a quiet house live", async () => {
  for (let beat = 0; beat < 10; beat++) {
    await pass(5_000);
    emit("heartbeat");
  }
  expect([staleness.value, opened.length]).toEqual(["", 1]);
});

test("a network that goes silent is marked within 15 s, keeps the readings, and recovers", async () => {
  await pass(15_000);
  expect(staleness.value).toContain("can't be reached");
  expect([...devices.value.keys()]).toEqual(["first"]);
  emit("house", house("second"));
  expect([staleness.value, ...devices.value.keys()]).toEqual(["", "second"]);
});

test("a hundred reconnections leave one stream open", async () => {
  for (let round = 0; round < 100; round++) {
    emit("error");
    await pass(1_000);
  }
  expect([opened.length, opened.filter((source) => !source.closed).length]).toEqual([101, 1]);
});

test("a refused stream is explained, and only an ended session signs out", async () => {
  emit("error");
  await calls.at(-1)?.answer({ message: "home is away" }, 503);
  expect([staleness.value, session.value]).toEqual(["Home is away.", "signed-in"]);
  await pass(1_000);
  emit("end", { code: 16, message: "revoked" });
  expect(session.value).toBe("signed-out");
});
