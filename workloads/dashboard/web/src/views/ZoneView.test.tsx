import { expect, test } from "vitest";
import { type Device, Shape } from "../gen/nova/house/v1/model_pb";
import { device, find, lamp, lock, number, pass, show, standInForNova, update } from "../testing/nova";
import { Question } from "./Question";
import { ZoneView } from "./ZoneView";

const calls = standInForNova();

function showHouse(...devices: Device[]): void {
  update({ replace: true, devices });
  show([<ZoneView key="zone" id="" />, <Question key="question" />]);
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

test("unlocking asks first, and locking does not", async () => {
  showHouse(lock("Back door", true));
  await click("[role=switch]");
  expect([find("dialog h2").textContent, calls.length]).toEqual(["Unlock Back door?", 0]);
  await click("dialog .primary");
  expect(calls).toMatchObject(sent({ capability: "locked", value: { on: false } }));
  await click("[role=switch]");
  expect(calls).toHaveLength(2);
});

test("a scene that reaches a hidden lock asks, and the question lapses", async () => {
  const scene = device("Welcome", { members: ["door"], capabilities: [{ name: "activate", shape: Shape.COMMAND }] });
  showHouse(scene, lock("door", true, { shown: false }));
  await click(".control button");
  expect(find("dialog h2").textContent).toBe("Activate Welcome?");
  await pass(30_000);
  expect([document.querySelector("dialog"), calls.length]).toEqual([null, 0]);
});

test("quick steps on a capability that the page has never heard of go as one change", async () => {
  const feed = { name: "feed", shape: Shape.RANGE, unit: "kg", min: 0.1, max: 2, step: 0.1, value: number(0.1) };
  showHouse(device("Trough", { kind: "trough", capabilities: [feed, { name: "later", shape: 99 as Shape }] }));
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

test("a floor sums up its rooms, acts as one scope, and names what failed", async () => {
  const zones = [{ id: "upper" }, { id: "loft", parent: "upper" }, { id: "cellar" }];
  const group = lamp("both", true, { zone: "loft", members: ["a", "b"] });
  const lamps = [
    lamp("a", true, { zone: "loft" }),
    lamp("b", true, { zone: "upper" }),
    lamp("c", true, { zone: "cellar" }),
  ];
  update({ replace: true, zones, devices: [...lamps, group] });
  show(<ZoneView id="upper" />);
  expect(find(".zone-header .report").textContent).toBe("2 lights on");
  await click("[aria-label='Lights off']");
  expect(calls).toMatchObject(sent({ scope: { zone: "upper", kind: "light" }, value: { on: false } }));
  await calls[0]?.answer({
    outcomes: [{ verdict: "VERDICT_VERIFIED" }, { deviceName: "Beam", verdict: "VERDICT_UNREACHABLE" }],
  });
  expect(find(".zone-header .report").textContent).toBe("Beam: unreachable.");
});

test("a name that looks like markup stays text", () => {
  const name = "<img src=x onerror=alert(1)>";
  showHouse(lamp("desk", false, { name }));
  expect([find(".name").textContent, document.querySelector("img")]).toEqual([name, null]);
});
