import { create } from "@bufbuild/protobuf";
import { describe, expect, test } from "vitest";
import { DeviceSchema, Shape } from "../../gen/nova/house/v1/model_pb";
import { builtInTokens as builtIn } from "../../views/theme";
import { readNumber } from "../parts";
import { nameFor } from "./kinds";
import { merge } from "./merge";
import { contrast, illegible, TOKEN_GROUPS } from "./palette";
import { capture } from "./presets";
import { changes, pathOf, valueAt, withValue } from "./spec";
import { helpOf, labelOf } from "./wording";

describe("a spec", () => {
  test("is copied, not changed, by an edit", () => {
    const spec = { presets: [{ name: "A" }, { name: "B" }] };
    expect(withValue(spec, ["presets", "1", "name"], "C")).toEqual({ presets: [{ name: "A" }, { name: "C" }] });
    expect(withValue(spec, ["presets", "0"], undefined)).toEqual({ presets: [{ name: "B" }] });
    expect(spec).toEqual({ presets: [{ name: "A" }, { name: "B" }] });
  });

  test("takes any word for a key", () => {
    expect(valueAt({}, ["constructor"])).toBeUndefined();
    expect(JSON.stringify(withValue({}, ["__proto__"], "x"))).toBe('{"__proto__":"x"}');
  });

  test("differs field by field, and an empty group counts", () => {
    expect(changes({ a: { b: 1, c: 2 } }, { a: { c: 2, b: 3 }, paired: {} })).toEqual([
      { path: ["a", "b"], before: 1, after: 3 },
      { path: ["paired"], before: undefined, after: {} },
    ]);
  });

  test.each([
    ["spec.presets[0].settings[12].value", ["presets", "0", "settings", "12", "value"]],
    ["spec.limits[volume]", ["limits", "volume"]],
    ["metadata.name", []],
  ])("has %s at %j", (field, path) => expect(pathOf(field)).toEqual(path));
});

describe("carrying edits over", () => {
  test("keeps both people's fields, and both their aliases", () => {
    const base = { aliases: ["a", "b", "c"], excluded: true };
    const mine = { aliases: ["b", "c", "mine"], limits: { volume: { max: 60 } } };
    const theirs = { aliases: ["a", "c", "theirs"], excluded: true, limits: { volume: { min: 5 } } };
    expect(merge(base, mine, theirs, () => true)).toEqual({
      spec: { aliases: ["c", "theirs", "mine"], limits: { volume: { min: 5, max: 60 } } },
      clashes: [],
    });
  });

  test("leaves a field that both changed to the person", () => {
    const run = (keepMine: boolean) => merge({ zone: "a" }, {}, { zone: "b" }, () => keepMine);
    expect(run(true)).toEqual({ spec: {}, clashes: [{ path: ["zone"], mine: undefined, theirs: "b" }] });
    expect(run(false).spec).toEqual({ zone: "b" });
  });
});

test.each([
  ["Gran’s Café", "grans-cafe"],
  ["Kitchen", "kitchen-2"],
  ["2nd floor", "zone-2nd-floor"],
  ["台所", "zone"],
  [`${"a".repeat(35)} long`, "a".repeat(35)],
])("%s is named %s", (title, name) => expect(nameFor(title, "zone", (it) => it === "kitchen")).toBe(name));

test.each([
  ["20,5", 20.5],
  [" -3. ", -3],
  ["", undefined],
  ["4,096", "4,096"],
  ["0x10", "0x10"],
])("%j is read as %j", (text, number) => expect(readNumber(text)).toBe(number));

test("a field that nobody has worded is named and explained without jargon", () => {
  const description = "The metadata.name of its zone. It sleeps\nafter this. See status.voices for more.";
  expect(labelOf("Routine", ["idleAfterSeconds"])).toBe("Idle after seconds");
  expect(helpOf("Routine", ["idleAfterSeconds"], { description })).toBe("It sleeps after this.");
});

describe("a palette", () => {
  test("is legible as built in, and has every colour that the editor offers", () => {
    for (const palette of [builtIn.light, builtIn.dark]) {
      expect(illegible(palette)).toEqual([]);
      expect(Object.keys(palette)).toEqual(expect.arrayContaining(Object.values(TOKEN_GROUPS).flatMap(Object.keys)));
    }
  });

  test("names what is too faint", () => {
    expect(contrast("#000000", "#ffffff")).toBeCloseTo(21);
    expect(illegible({ ...builtIn.light, good: "#777777" })).toEqual(["“Done” on “Cards”"]);
  });
});

test("taking the room leaves out the freezer, the heating, groups, and the level of a lamp that is off", () => {
  const device = (id: string, on: boolean, fields: object = {}) =>
    create(DeviceSchema, {
      id,
      kind: "light",
      shown: true,
      available: true,
      capabilities: [
        { name: "power", shape: Shape.TOGGLE, value: { kind: { case: "on", value: on } } },
        { name: "brightness", shape: Shape.RANGE, max: 80, value: { kind: { case: "number", value: 100 } } },
      ],
      ...fields,
    });
  const room = [
    device("lit", true),
    device("dark", false),
    device("freezer", true, { kind: "switch" }),
    device("heating", true, { kind: "climate" }),
    device("group", true, { members: ["lit"] }),
    device("night-light", true, { excluded: true }),
    device("offline", true, { available: false }),
  ];
  expect(capture(room)).toEqual([
    { device: "lit", capability: "power", value: true },
    { device: "lit", capability: "brightness", value: 80 },
    { device: "dark", capability: "power", value: false },
  ]);
});
