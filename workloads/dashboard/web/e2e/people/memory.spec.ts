import { readFile } from "node:fs/promises";
import { expect, expectAccessible, test } from "../support/fixtures";

test.use({ house: "demo" });

test("what Nova was taught is seen, mended, answered, exported and forgotten", async ({ nova, panel }) => {
  const say = (text: string) => nova.run("say", "--zone", "living-room", text).catch(String);
  await say("remember that the spare key is with Sam");
  await say("remember that the spare key is under the <b>mat</b>");
  await say("who is our plumber");
  await panel.goto(`${nova.url}/#/workspace/memory`);
  const sheet = panel.getByRole("dialog");

  await panel.getByRole("button", { name: "Add" }).click();
  await sheet.getByRole("textbox").fill("My dentist is Dr Patel");
  await sheet.getByRole("switch", { name: "Only for me" }).click();
  await sheet.getByRole("button", { name: "Remember it" }).click();
  await expect(panel.getByRole("button", { name: /Dr Patel/ })).toContainText("Only you");
  await expectAccessible(panel);

  await panel.getByRole("searchbox").fill("extra keys");
  await expect(panel.getByRole("list", { name: "Facts" }).getByRole("button")).toHaveCount(1);
  await panel.getByRole("button", { name: /under the <b>mat/ }).click();
  await expect(sheet.getByRole("region", { name: "Before that" })).toContainText("The spare key is with Sam");
  await expectAccessible(panel);
  await sheet.getByRole("textbox").fill("The spare key is under the doormat");
  await sheet.getByRole("button", { name: "Save" }).click();
  await expect(sheet).toBeHidden();
  expect(await say("where is the spare key")).toContain("doormat");

  const downloading = panel.waitForEvent("download");
  await panel.getByRole("button", { name: "Download these memories" }).click();
  expect(await readFile(await (await downloading).path(), "utf8")).toMatch(/with Sam.*doormat/s);

  await panel.getByRole("button", { name: /doormat/ }).click();
  await sheet.getByRole("button", { name: "Forget" }).click();
  await sheet.getByRole("button", { name: "Forget it for good" }).click();
  await expect(panel.getByText("Nothing matches that.")).toBeVisible();

  await panel.getByRole("link", { name: "Unanswered" }).click();
  await panel.getByRole("button", { name: /Who is our plumber/ }).click();
  await sheet.getByRole("textbox").fill("Our plumber is Jo Flint");
  await sheet.getByRole("button", { name: "Save" }).click();
  await expect(panel.getByText("No question has gone unanswered")).toBeVisible();
  expect(await say("what's the plumber called")).toContain("Jo Flint");
});
