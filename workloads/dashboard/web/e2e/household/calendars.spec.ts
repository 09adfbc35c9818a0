import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "../support/fixtures";

const MARKUP = "<img src=x onerror=alert(1)>";

const agenda = (page: Page) => page.getByRole("region", { name: "Calendar" });
const field = (page: Page, label: string) => page.getByRole("main").getByLabel(label, { exact: true });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).first().click();

async function addCalendar(page: Page, address: string, name: string): Promise<void> {
  await page.goto(`${address}/#/workspace/calendars`);
  await press(page, "Add a calendar");
  await page.getByLabel("What is it called?").first().fill(name);
  await press(page, "Continue");
}

test.describe("in the demo house", () => {
  test.use({ house: "demo" });

  test("the week is on show, and a feed added in the workspace outlasts its server", async ({ nova, panel }) => {
    let down = false;
    const feed = `BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:${MARKUP}\nDTSTART:20200101\nDTEND:22000101\nEND:VEVENT\nEND:VCALENDAR\n`;
    const server = createServer((_, response) => response.writeHead(down ? 503 : 200).end(feed));
    await once(server.listen(0, "127.0.0.1"), "listening");
    try {
      const today = agenda(panel).getByRole("list", { name: "On today" });
      await panel.goto(`${nova.url}/#/today`);
      await expect(today).toContainText("16:00 – 16:45 · Leisure centre · Family");
      await expect(agenda(panel).getByRole("list", { name: "Tomorrow" })).toContainText("Recycling dayAll day · Bins");

      await addCalendar(panel, nova.url, "School");
      await field(panel, "Address").fill("school.example/term.ics");
      await press(panel, "Save");
      await expect(field(panel, "Address")).toHaveAttribute("aria-invalid", "true");
      await field(panel, "Address").fill(`http://127.0.0.1:${(server.address() as AddressInfo).port}/term.ics`);
      await press(panel, "Save");
      await expect(panel.getByText("Saved", { exact: true })).toBeVisible();
      await panel.goto(`${nova.url}/#/today`);
      await expect(today).toContainText(MARKUP);
      await expect(panel.locator("img[src=x]")).toHaveCount(0);

      down = true;
      await nova.stop();
      await nova.start();
      await panel.reload();
      await expect(agenda(panel).getByRole("status")).toContainText([/School may be out of date.*503/]);
      await expect(today).toContainText(MARKUP);
      await expectAccessible(panel);
    } finally {
      server.close();
    }
  });

  test("the steps that the workspace gives for an account lead to a login", async ({ nova, panel }) => {
    const logins: string[] = [];
    const server = createServer((request, response) => {
      logins.push(atob(request.headers.authorization?.slice("Basic ".length) ?? ""));
      response.writeHead(401).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    try {
      await addCalendar(panel, nova.url, "Work");
      await field(panel, "Whose it is").selectOption("owner");
      await panel.getByLabel("An account at iCloud").check();
      await expect(panel.getByRole("main")).toContainText("secrets/work/password");
      await expectAccessible(panel);
      const given = await panel.locator(".ws-recipe pre").innerText();
      const ours = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      mkdirSync(join(nova.data, "secrets/work"), { recursive: true });
      writeFileSync(join(nova.data, "secrets/work/password"), "mistyped\n");
      expect(given.match(/https:\S+/g)).toHaveLength(1);
      writeFileSync(join(nova.manifests, "calendar-work.yaml"), given.replace(/https:\S+/, ours));
      await press(panel, "Discard…");
      await press(panel, "Discard");
      await expect.poll(() => logins).toEqual(["you@example.com:mistyped"]);
      await panel.goto(`${nova.url}/#/workspace/calendars/work`);
      await panel.reload();
      await expect(panel.getByRole("main")).toContainText("refused to let Nova in");
      await expect(field(panel, "Whose it is")).toHaveValue("owner");
      await expect(field(panel, "Username")).toBeDisabled();
    } finally {
      server.close();
    }
  });
});

test("a real Home Assistant's calendars show by themselves, and can be named", async ({ nova, panel }) => {
  await addCalendar(panel, nova.url, "Clubs");
  await panel.getByLabel("Home Assistant", { exact: true }).check();
  await field(panel, "Calendar in Home Assistant").selectOption({ label: "Calendar 1" });
  await press(panel, "Save");
  await expect(panel.getByText("Saved", { exact: true })).toBeVisible();
  await panel.goto(`${nova.url}/#/today`);
  await expect(agenda(panel).getByRole("listitem").filter({ hasText: "Future Event" })).toContainText("Clubs");
});
