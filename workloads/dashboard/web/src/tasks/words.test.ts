import { expect, test } from "vitest";
import { argumentsOf } from "./words";

test("an adult sees every digit and character of a call", () => {
  expect(argumentsOf('{"account":12345678901234567890,"to":"a\\u202eb \\"7\\"\\n\\u003c"}')).toEqual([
    ["account", "12345678901234567890"],
    ["to", 'a⟨U+202e⟩b "7"\n<'],
  ]);
});
