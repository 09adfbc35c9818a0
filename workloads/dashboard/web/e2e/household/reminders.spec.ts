import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { toggleChat, type } from "../support/assistant";
import { expect, expectAccessible, test } from "../support/fixtures";

// The browser is far from the household, whose clock must be the one on show.
test.use({ house: "demo", timezoneId: "Asia/Tokyo" });

const SIZES = [
  { width: 390, height: 844 },
  { width: 800, height: 480 },
  { width: 1280, height: 800 },
];

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const press = (within: Pick<Page, "getByRole">, name: string) =>
  within.getByRole("button", { name, exact: true }).click();

async function comeDue(page: Page, text: string): Promise<void> {
  const status = await page.evaluate(
    async (body) =>
      (await fetch("api/v1/reminders", { method: "POST", headers: { "Content-Type": "application/json" }, body }))
        .status,
    JSON.stringify({ text, zone: "kitchen", at: new Date().toISOString() }),
  );
  expect(status).toBe(200);
}

test("reminders are made, come due on every screen, and travel in files", async ({ panel: page, nova }) => {
  const sheet = page.getByRole("dialog");
  await page.evaluate(() => location.assign("#/today"));

  await test.step("a repeat is made without a rule, and opens as it was made", async () => {
    await press(page, "New reminder");
    await sheet.getByLabel("Remind me to").fill("<b>Piano</b>");
    await sheet.getByLabel("Day", { exact: true }).fill("2099-03-03");
    await sheet.getByLabel("Time", { exact: true }).fill("16:30");
    await sheet.getByLabel("Repeat").selectOption("Weekly");
    await sheet.getByLabel("Weeks apart").fill("2");
    await press(sheet, "Friday");
    await sheet.getByLabel("Announce in").selectOption("Living Room");
    await expect(sheet.getByRole("status")).toHaveText(/Every 2 weeks on Tuesday and Friday.*3\sMar.*6\sMar.*17\sMar/);
    await expectAccessible(page);
    await press(sheet, "Save");
    await region(page, "Upcoming")
      .getByRole("button", { name: /^<b>Piano<\/b> .*16:30 · Living Room/ })
      .click();
    await expect(sheet.getByRole("button", { name: "Friday" })).toHaveAttribute("aria-pressed", "true");
    await press(sheet, "Delete");
    await sheet.getByRole("button", { name: /Tap again/ }).click();
    await expect(page.getByText("Piano")).toHaveCount(0);
  });

  await test.step("a due one is completed, and taken back", async () => {
    await comeDue(page, "take the washing in before the rain comes");
    await page.locator(".glance").getByText("Take the washing").waitFor();
    await comeDue(page, "feed the cat");
    await expect(page.locator(".glance")).toContainText(/Feed the cat\s+1 of 2/);
    await expect(region(page, "Reminders today")).toContainText(/Feed the cat\s+Due since/);
    await expectAccessible(page);
    await press(page.locator(".glance"), "Done: Feed the cat");
    await press(region(page, "Done today"), "Not done: Feed the cat");
  });

  await test.step("it is in view on every screen, however small", async () => {
    const done = page.getByRole("button", { name: "Done: Feed the cat" }).first();
    const pages = await page.locator("[data-page]").evaluateAll((links) => links.map((it) => it.getAttribute("href")));
    expect(pages).toContain("#/energy");
    for (const screen of [...pages, "#/", "#/face", "#/workspace/household"]) {
      await page.evaluate((to) => location.assign(to), screen ?? "");
      for (const viewport of SIZES) {
        await page.setViewportSize(viewport);
        await expect(done, `${screen} at ${viewport.width}`).toBeInViewport({ ratio: 1 });
      }
    }
  });

  await test.step("it is snoozed for as long as the workspace says", async () => {
    await page.getByLabel("Minutes to snooze").fill("720");
    await press(page, "Save");
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
    await page.evaluate(() => location.assign("#/face"));
    const snooze = page.locator(".face").getByRole("button", { name: "Snooze Feed the cat" });
    await snooze.press("Enter");
    await expect(page.locator(".face")).not.toContainText("Feed the cat");
    await page.evaluate(() => location.assign("#/today"));
    await expect(page.getByRole("main")).toContainText(/Feed the cat\s+Snoozed until/);
    const { reminders } = await (await page.request.get(`${nova.url}/api/v1/reminders?selector.text=cat`)).json();
    expect(Math.round((Date.parse(reminders[0].at) - Date.now()) / 3_600_000)).toBe(12);
  });

  await test.step("a list's item is ticked off, put back and removed", async () => {
    const list = region(page, "Shopping List");
    await list.getByRole("textbox").fill("Oats");
    await page.keyboard.press("Enter");
    await press(list, "Done: Oats");
    await list.getByText("1 ticked off").click();
    await press(list, "Put back: Oats");
    await expect(list.getByText("ticked off")).toHaveCount(0);
    await press(list, "Remove Oats");
    await list.getByText("1 ticked off").click();
    await press(list, "Remove Oats");
    await expect(list).not.toContainText(/Oats|ticked off/);
  });

  await test.step("a spreadsheet's date is settled, and an export holds nothing new", async () => {
    const choose = (name: string, buffer: Buffer) =>
      sheet.locator("input[type=file]").setInputFiles({ name, buffer, mimeType: "text/csv" });
    await press(page, "Import and export");
    await choose("jobs.csv", Buffer.from("Task;Due\r\n=Café;03/04/2099\r\nPaint the fence;soon\r\n", "latin1"));
    await press(sheet, "3 April 2099");
    await expect(region(page, "New")).toContainText(/=Café.*3 Apr 2099/);
    await expect(region(page, "Can't be read")).toContainText('Line 3: "soon" is not a date');
    await press(sheet, "Import 1 reminder");
    await expect(sheet.getByRole("status")).toHaveText("Imported 1 reminder.");
    await press(sheet, "Close");
    await press(page, "Import and export");
    const [download] = await Promise.all([page.waitForEvent("download"), press(sheet, "For a spreadsheet (CSV)")]);
    const exported = await readFile(await download.path());
    expect(exported.toString()).toContain("\n'=Café,2099-04-03,09:00");
    await choose(download.suggestedFilename(), exported);
    await expect(sheet.getByRole("status")).toHaveText("There is nothing new in it.");
    await press(sheet, "Close");
  });

  await test.step("one is made in words, and one completed", async () => {
    await toggleChat(page);
    await type(page, "remind me to book the dentist tomorrow at 9 am");
    await expect(region(page, "Upcoming")).toContainText(/Book the dentist\s+Tomorrow, 0?9:00/);
    await type(page, "mark the washing reminder as done");
    await expect(region(page, "Done today")).toContainText("Take the washing");
  });
});
