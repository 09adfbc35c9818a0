import { create, type JsonObject } from "@bufbuild/protobuf";
import { act } from "preact/test-utils";
import { beforeEach, expect, test } from "vitest";
import { Right } from "../gen/nova/access/v1/access_pb";
import { SessionSchema } from "../gen/nova/identity/v1/identity_pb";
import { me } from "../identity/rights";
import { find, pass, show, standInForNova } from "../testing/nova";
import { route } from "../views/route";
import { drafts } from "./model/drafts";
import { Workspace } from "./Workspace";

const calls = standInForNova();

beforeEach(() => {
  me.value = create(SessionSchema, { rights: [Right.CONFIGURE] });
  drafts.value = new Map();
});

async function open(path: string, answers: Record<string, JsonObject>): Promise<void> {
  route.value = ["workspace", ...path.split("/")];
  show(<Workspace />);
  await pass();
  while (calls.length > 0) for (const call of calls.splice(0)) await call.answer(answers[call.route] ?? {});
}

function type(input: HTMLInputElement, text: string, event = "input"): void {
  input.value = text;
  void act(() => void input.dispatchEvent(new Event(event, { bubbles: true })));
}

test("a kind that the page has never heard of gets a section and a form", async () => {
  const step = { type: "object", required: ["waitSeconds"], properties: { waitSeconds: { type: "integer" } } };
  const properties = { pace: { type: "string", enum: ["slow", "quick"] }, steps: { type: "array", items: step } };
  await open("ritual/dawn", {
    schemas: { specs: { Ritual: { type: "object", properties } } },
    resources: { resources: [{ kind: "Ritual", name: "dawn", version: "1", spec: { unknown: 1, steps: [{}] } }] },
  });
  expect(find("nav [aria-current]").textContent).toContain("Rituals");
  type(find(".ws-card select"), "quick", "change");
  type(find(".ws-number input"), "90");
  expect(drafts.value.get("Ritual/dawn")?.spec).toEqual({ unknown: 1, pace: "quick", steps: [{ waitSeconds: 90 }] });
});

test("an adult is offered neither people nor apps, and a child nothing", async () => {
  await open("people", {});
  expect(find("nav").textContent).toContain("Zones");
  expect(document.body.textContent).not.toMatch(/People|Apps/);
  me.value = create(SessionSchema, { rights: [Right.CONTROL] });
  await pass();
  expect(find("h1").textContent).toBe("The workspace is for adults");
});

test("thousands of devices are drawn a page at a time, and found by any name", async () => {
  const lamps = Array.from({ length: 2500 }, (_, at) => ({
    kind: "Device",
    name: `light.l${at}`,
    inherited: { displayName: `Lamp ${at}`, aliases: at === 2400 ? ["Café lantern"] : [] },
  }));
  await open("devices", { resources: { resources: lamps } });
  expect(document.querySelectorAll(".ws-list li")).toHaveLength(60);
  type(find("[type=search]"), "LANTERN cafe");
  expect(find(".ws-list").textContent).toBe("Lamp 2400");
});

test("a card's memory is shared out among its engines", async () => {
  const card = (name: string, mib: number) => ({
    name,
    memory: { totalMib: 8192, usedMib: 5120 },
    shares: [
      { engine: "recognition", mib: 2048 },
      { engine: "language", mib },
    ],
  });
  await open("machines", { machines: { hosts: [{ name: "attic", cards: [card("a", 4096), card("b", 7168)] }] } });
  const shares = document.querySelectorAll<HTMLElement>(".ws-meter i");
  expect([shares[0]?.style.width, shares[1]?.style.width]).toEqual(["25%", "50%"]);
  expect(Array.from(document.querySelectorAll(".ws-legend"), (it) => it.lastChild?.textContent)).toEqual([
    "2 GiB not set aside",
    "1 GiB too much",
  ]);
});
