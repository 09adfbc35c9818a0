import { create, type JsonObject } from "@bufbuild/protobuf";
import { beforeEach, expect, test } from "vitest";
import { Right } from "../../gen/nova/access/v1/access_pb";
import { SessionSchema } from "../../gen/nova/identity/v1/identity_pb";
import { ResourceSchema } from "../../gen/nova/workspace/v1/workspace_pb";
import { me, pinWanted } from "../../identity/rights";
import { pass, standInForNova } from "../../testing/nova";
import { drafts, edit } from "../model/drafts";
import { resources, schemas } from "../model/store";
import { carryOver, outcome, overtaken, saveDrafts } from "./save";

const calls = standInForNova();
const den = { kind: "Zone", name: "den" };
const draft = () => drafts.value.get("Zone/den");

function lend(...rights: Right[]): void {
  me.value = create(SessionSchema, { panel: "hall", rights });
}

async function answer(json: JsonObject, status?: number): Promise<void> {
  await pass();
  await calls.shift()?.answer(json, status);
}

/** Answers the reading that follows a write or a conflict. */
async function nowHolds(...listed: JsonObject[]): Promise<void> {
  for (const call of calls.splice(0)) await call.answer(call.route === "resources" ? { resources: listed } : {});
}

beforeEach(() => {
  lend(Right.CONFIGURE);
  drafts.value = new Map();
  overtaken.value = [];
  resources.value = new Map([["Zone/den", create(ResourceSchema, { ...den, version: "1", spec: { parent: "up" } })]]);
});

test("an edit that is undone leaves no draft, though a group that means something stays", () => {
  schemas.value = { Zone: { properties: { strip: { type: "object", required: ["address"], properties: {} } } } };
  edit(den, ["limits", "volume", "max"], 5);
  edit(den, ["limits", "volume", "max"], undefined);
  expect(draft()).toBeUndefined();
  edit(den, ["strip", "address"], "a");
  edit(den, ["strip", "address"], undefined);
  expect(draft()?.spec).toEqual({ parent: "up", strip: {} });
});

test("a PIN that has lapsed is asked for again, and a refusal loses nothing", async () => {
  edit(den, ["displayName"], "Snug");
  lend();
  const refused = saveDrafts();
  pinWanted.value?.();
  expect(await refused).toBe(false);
  expect(calls).toEqual([]);

  void saveDrafts();
  lend(Right.CONFIGURE);
  pinWanted.value?.();
  await pass();
  expect(calls.map((it) => it.body)).toEqual([
    { dryRun: true, edits: [{ ...den, version: "1", spec: { parent: "up", displayName: "Snug" } }] },
  ]);
});

test("a PIN that lapsed without the page hearing of it is asked for too", async () => {
  edit(den, ["displayName"], "Snug");
  const saved = saveDrafts();
  await answer({ message: "this needs an adult's PIN" }, 403);
  await answer({ panel: "hall", rights: ["RIGHT_CONTROL"] });
  expect(pinWanted.value).toBeDefined();
  pinWanted.value?.();
  expect(await saved).toBe(false);
  expect(draft()?.spec.displayName).toBe("Snug");
});

test("what is typed while a save is on its way is kept", async () => {
  edit(den, ["displayName"], "Snug");
  const saved = saveDrafts();
  await answer({ plan: {} });
  edit(den, ["displayName"], "Snuggery");
  await answer({ plan: {} });
  await nowHolds({ ...den, version: "2", spec: { parent: "up", displayName: "Snug" } });
  expect(await saved).toBe(true);
  expect(draft()).toMatchObject({ version: "2", spec: { parent: "up", displayName: "Snuggery" } });
});

test("a save whose answer was lost says so, and is no conflict with itself", async () => {
  edit(den, ["displayName"], "Snug");
  void saveDrafts();
  await answer({ plan: {} });
  await calls.shift()?.drop();
  expect(outcome.value?.text).toContain("may not have been saved");
  expect(draft()?.spec.displayName).toBe("Snug");

  void saveDrafts();
  await answer({ message: "changed" }, 409);
  await nowHolds({ ...den, version: "2", spec: { parent: "up", displayName: "Snug" } });
  expect([draft(), overtaken.value]).toEqual([undefined, []]);
});

test("edits to an object that was removed meanwhile can bring it back whole", async () => {
  edit(den, ["displayName"], "Snug");
  void saveDrafts();
  await answer({ message: "removed" }, 409);
  await nowHolds();
  expect(draft()?.version).toBe("1");
  for (const stale of overtaken.value) carryOver(stale, () => true);
  expect(draft()).toMatchObject({ version: "", spec: { parent: "up", displayName: "Snug" } });
});
