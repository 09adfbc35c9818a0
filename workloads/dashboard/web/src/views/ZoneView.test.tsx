import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { beforeEach, expect, test } from "vitest";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Device, Shape } from "../gen/nova/house/v1/model_pb";
import { SessionSchema } from "../gen/nova/identity/v1/identity_pb";
import { Place, type ScreenSchema, WatchResponseSchema, Widget } from "../gen/nova/panel/v1/panel_pb";
import { applyScreens } from "../house/screens";
import { me } from "../identity/rights";
import { device, find, lamp, lock, number, pass, show, standInForNova, update } from "../testing/nova";
import { Question } from "./Question";
import { ZoneView } from "./ZoneView";

const calls = standInForNova();

function signInWith(...rights: Right[]): void {
  me.value = create(SessionSchema, { person: "sam", rights });
}

beforeEach(() => signInWith(Right.VIEW, Right.CONTROL, Right.SENSITIVE));

function showScreen(screen: MessageInitShape<typeof ScreenSchema>): void {
  applyScreens(create(WatchResponseSchema, { layout: { version: 1, screens: [screen] } }));
  show([<ZoneView key="zone" id="" />, <Question key="question" />]);
}

function showHouse(only: Device, widget = Widget.SWITCH): void {
  update({ replace: true, devices: [only] });
  const capability = only.capabilities[0]?.name;
  const controls = [{ capability, label: "Feed", widget, place: Place.HEAD, tellsState: true }];
  showScreen({ sections: [{ cards: [{ device: only.id, title: only.name, controls }] }] });
}

async function fire(selector: string, event: Event): Promise<void> {
  find(selector).dispatchEvent(event);
  await pass();
}

const click = (selector: string) => fire(selector, new MouseEvent("click", { bubbles: true }));
const checked = () => find("[role=switch]").getAttribute("aria-checked");
const report = () => find(".card .report").textContent;
const sent = (action: object) => [{ body: { actions: [action] } }];

test("a touch shows pending, and verified only once the gate says so", async () => {
  showHouse(lamp("desk", false));
  await click("[role=switch]");
  expect(calls).toMatchObject(sent({ device: "desk", capability: "power", value: { on: true } }));
  expect([checked(), report()]).toEqual(["true", "Sending…"]);
  update({ devices: [lamp("desk", true)] });
  expect(report()).toBe("Sending…");
  await calls[0]?.answer({ outcomes: [{ verdict: "VERDICT_VERIFIED" }] });
  expect(report()).toBe("Verified");
  await pass(5_000);
  expect([checked(), report()]).toEqual(["true", "On"]);
});

test.each([
  [{ verdict: "VERDICT_REFUSED", reason: "it is jammed" }, "Refused (it is jammed)."],
  [{ verdict: "VERDICT_UNVERIFIED" }, "Not confirmed."],
  [{ verdict: "VERDICT_FROM_A_LATER_NOVA" }, "Not confirmed."],
])("a touch that ends as %o returns to the reading and says why", async (outcome, words) => {
  showHouse(lamp("desk", false));
  await click("[role=switch]");
  await calls[0]?.answer({ outcomes: [outcome] });
  expect([checked(), report()]).toEqual(["false", words]);
});

test("an unanswered touch is not sent again", async () => {
  showHouse(lamp("desk", false));
  await click("[role=switch]");
  await calls[0]?.drop();
  expect(report()).toContain("may not have happened");
  await pass(60_000);
  expect(calls).toHaveLength(1);
});

test("the answer to a superseded touch is ignored", async () => {
  showHouse(lamp("desk", false));
  await click("[role=switch]");
  await click("[role=switch]");
  await calls[0]?.answer({ outcomes: [{ verdict: "VERDICT_UNVERIFIED" }] });
  expect([checked(), report()]).toEqual(["false", "Sending…"]);
});

test("updates wait while a finger is on a control", async () => {
  showHouse(lamp("desk", false));
  await fire("[role=switch]", new Event("pointerdown", { bubbles: true }));
  update({ devices: [lamp("desk", true)] });
  await pass(3_000);
  expect(checked()).toBe("false");
  await fire("[role=switch]", new Event("pointercancel", { bubbles: true }));
  await pass(200);
  expect(checked()).toBe("true");
});

const HELD = {
  device: "door",
  deviceName: "Back door",
  capability: "locked",
  wanted: { on: false },
  verdict: "VERDICT_NEEDS_APPROVAL",
};
const assurances = () => calls.map((call) => (call.body as { assurance: string }).assurance);

test("a touch is no approval: what the gate holds back is asked about, and only then tapped", async () => {
  showHouse(lock("door", true));
  await click("[role=switch]");
  await calls[0]?.answer({ outcomes: [HELD] });
  expect([find("dialog h2").textContent, checked(), calls.length]).toEqual(["Unlock Back door?", "true", 1]);
  await click("dialog .primary");
  expect(assurances()).toEqual(["ASSURANCE_TOUCHED", "ASSURANCE_TAPPED"]);
});

test("the question lapses, and sends nothing", async () => {
  showHouse(lock("door", true));
  await click("[role=switch]");
  await calls[0]?.answer({ outcomes: [HELD] });
  await pass(30_000);
  expect([document.querySelector("dialog"), calls.length]).toEqual([null, 1]);
});

test("a child is told, and not asked", async () => {
  signInWith(Right.VIEW, Right.CONTROL);
  showHouse(lock("door", true));
  await click("[role=switch]");
  await calls[0]?.answer({ outcomes: [{ ...HELD, reason: "it needs an adult" }] });
  expect([document.querySelector("dialog"), report()]).toEqual([null, "Needs approval (it needs an adult)."]);
});

test("of a preset, only the part that was held back is sent again, and what failed is named once", async () => {
  update({ replace: true });
  showScreen({ presets: [{ label: "Home", action: { target: { case: "scope", value: { preset: "Home" } } } }] });
  await click(".presets button");
  const dead = { deviceName: "Beam", verdict: "VERDICT_UNREACHABLE" };
  await calls[0]?.answer({ outcomes: [{ verdict: "VERDICT_VERIFIED" }, dead, dead, HELD] });
  await click("dialog .primary");
  expect(calls.slice(1)).toMatchObject(sent({ device: "door", capability: "locked", value: { on: false } }));
  await calls[1]?.answer({ outcomes: [{ verdict: "VERDICT_VERIFIED" }] });
  expect(find(".zone-header .report").textContent).toBe("Beam: unreachable.");
});

test("a widget of a later Nova is left out", () => {
  showHouse(lamp("desk", true), 99 as Widget);
  expect([document.querySelector(".control"), report()]).toEqual([null, "On"]);
});

test("quick steps on a capability that the page has never heard of go as one change", async () => {
  const feed = { name: "feed", shape: Shape.RANGE, unit: "kg", min: 0.1, max: 2, step: 0.1, value: number(0.1) };
  showHouse(device("Trough", { kind: "trough", capabilities: [feed] }), Widget.STEPPER);
  await click("[aria-label='Trough: Feed up']");
  await click("[aria-label='Trough: Feed up']");
  expect(find("[role=slider]").textContent).toBe("Feed0.3 kg");
  await pass(1_000);
  expect(calls).toMatchObject(sent({ capability: "feed", value: { number: 0.3 } }));
});

test("offline devices and stale readings disable their controls", () => {
  const disabled = () => find<HTMLButtonElement>("[role=switch]").disabled;
  showHouse(lamp("desk", false, { available: false }));
  expect([disabled(), report()]).toEqual([true, "Offline"]);
  update({ devices: [lamp("desk", true)] });
  expect(disabled()).toBe(false);
  update({ link: { up: false, problem: "restarting" } });
  expect([disabled(), checked()]).toEqual([true, "true"]);
});

test("a name that looks like markup stays text", () => {
  const name = "<img src=x onerror=alert(1)>";
  showHouse(lamp("desk", false, { name }));
  expect([find(".name").textContent, document.querySelector("img")]).toEqual([name, null]);
});
