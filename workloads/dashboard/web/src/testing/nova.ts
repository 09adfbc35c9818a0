import { create, type JsonValue, type MessageInitShape } from "@bufbuild/protobuf";
import { type ComponentChild, render } from "preact";
import { act } from "preact/test-utils";
import { afterEach, beforeEach, vi } from "vitest";
import { forgetConversation } from "../chat/exchanges";
import { WatchResponseSchema } from "../gen/nova/house/v1/house_pb";
import { type Device, DeviceSchema, Shape } from "../gen/nova/house/v1/model_pb";
import { apply, forgetHouse } from "../house/store";

type Fields = Omit<Partial<MessageInitShape<typeof DeviceSchema>>, "$typeName">;

export const on = (value: boolean) => ({ kind: { case: "on", value } }) as const;
export const number = (value: number) => ({ kind: { case: "number", value } }) as const;

export function device(id: string, fields: Fields): Device {
  return create(DeviceSchema, { id, name: id, shown: true, available: true, ...fields });
}

export function lamp(id: string, lit: boolean, fields: Fields = {}): Device {
  return device(id, {
    kind: "light",
    capabilities: [{ name: "power", shape: Shape.TOGGLE, value: on(lit) }],
    ...fields,
  });
}

export function lock(id: string, locked: boolean, fields: Fields = {}): Device {
  const capability = {
    name: "locked",
    shape: Shape.TOGGLE,
    value: on(locked),
    sensitive: true,
    safeValues: [on(true)],
  };
  return device(id, { kind: "lock", capabilities: [capability], ...fields });
}

export function update(response: MessageInitShape<typeof WatchResponseSchema>): void {
  const message = create(WatchResponseSchema, response);
  message.link ??= { $typeName: "nova.house.v1.Link", up: true, problem: "" };
  void act(() => apply(message));
}

export function show(view: ComponentChild): void {
  void act(() => render(view, document.body));
}

export function find<Found extends HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`no ${selector} in ${document.body.innerHTML}`);
  return found;
}

export async function pass(milliseconds = 0): Promise<void> {
  await act(async () => void (await vi.advanceTimersByTimeAsync(milliseconds)));
}

export interface Call {
  readonly route: string;
  readonly body: JsonValue;
  answer(json: JsonValue, status?: number): Promise<void>;
  drop(): Promise<void>;
}

/** Gives each test of the file a stopped clock, an empty page, and a list of requests that it answers itself. */
export function standInForNova(): Call[] {
  const calls: Call[] = [];
  beforeEach(() => {
    vi.useFakeTimers();
    calls.length = 0;
    const fetch = (url: string, { body }: { body?: string }) =>
      new Promise((resolve, reject) => {
        calls.push({
          route: url.replace("api/v1/", ""),
          body: JSON.parse(body ?? "null"),
          answer(json, status = 200) {
            resolve({ ok: status < 300, status, json: async () => json });
            return pass();
          },
          drop() {
            reject(new TypeError("Failed to fetch"));
            return pass();
          },
        });
      });
    vi.stubGlobal("fetch", fetch);
  });
  afterEach(async () => {
    for (const call of calls) await call.drop();
    await pass(120_000);
    show(null);
    forgetHouse();
    forgetConversation();
    vi.useRealTimers();
  });
  return calls;
}
