import { readFile } from "node:fs/promises";
import { expect, expectAccessible, test } from "../support/fixtures";

test.use({ house: "demo" });

const MANUAL = `# Care

Wipe the case with a damp cloth every month or so. The pressure should be 1.5 bar when the boiler is cold.

# Faults

If the display shows \`<F22>\`, top up the water at the filling loop.
`;

test("a document is added, searched, read, exported and forgotten", async ({ nova, panel }) => {
  const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await panel.goto(`${nova.url}/#/workspace/memory/documents`);
  await panel.getByLabel("Add for everyone").setInputFiles([file("Boiler manual.md", MANUAL), file("Blank.txt", " ")]);
  await panel.getByLabel("Add just for me").setInputFiles(file("Presents.txt", "A theremin for Kit."));
  await expect(panel.getByRole("button", { name: /Presents/ })).toContainText("Only you");
  await expect(panel.getByRole("button", { name: /Boiler manual/ })).toContainText("Everyone");
  await expect(panel.getByText("Blank.txt: It has no text in it.")).toBeVisible();
  await expectAccessible(panel);

  await panel.getByRole("searchbox").fill("topping up the water");
  await expect(panel.getByRole("list", { name: "Passages found" })).toContainText("Faults");
  await panel.getByRole("button", { name: /Faults/ }).click();
  const sheet = panel.getByRole("dialog");
  await expect(sheet).toContainText("<F22>");
  await expectAccessible(panel);

  const downloading = panel.waitForEvent("download");
  await sheet.getByRole("link", { name: "Export the text" }).click();
  expect(await readFile(await (await downloading).path(), "utf8")).toMatch(/1\.5 bar.*filling loop/s);

  await sheet.getByRole("button", { name: "Forget" }).click();
  await sheet.getByRole("button", { name: "Forget it" }).click();
  await expect(panel.getByRole("button", { name: /Presents/ })).toBeVisible();
  await expect(panel.getByRole("button", { name: /Boiler manual/ })).toHaveCount(0);
});
