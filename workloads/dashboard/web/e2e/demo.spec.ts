import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { test } from "@playwright/test";
import { orb, toggleChat, type } from "./support/assistant";
import { card, expect, expectAccessible, openZone, watchForFaults } from "./support/fixtures";

const root = resolve(import.meta.dirname, "../../../..");
const FOLDER = "/projects/nova%20demo/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** What the host was asked for and does not have. */
const missing: string[] = [];
const host = createServer(async ({ url = "" }, response) => {
  const name = url.slice(FOLDER.length) || "index.html";
  const content = url.startsWith(FOLDER) && (await readFile(join(root, "bin/demo", name)).catch(() => false));
  if (!content) missing.push(url);
  response.writeHead(content ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
  response.end(content || "");
});
let site = "";

test.beforeAll(async () => {
  test.setTimeout(15 * 60_000);
  await promisify(execFile)("make", ["-C", root, "demo"]);
  await once(host.listen(0, "127.0.0.1"), "listening");
  site = `http://127.0.0.1:${(host.address() as AddressInfo).port}${FOLDER}`;
});

test.afterAll(() => host.close());

test("the demo runs the household's rules from a folder on a static host", async ({ page, context }) => {
  const faults = watchForFaults(page);
  const asked: string[] = [];
  context.on("request", (request) => asked.push(request.url()));
  page.on("websocket", (socket) => asked.push(socket.url()));
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();

  await test.step("it says what it is while it loads", async () => {
    await page.goto(site);
    const welcome = page.getByRole("dialog", { name: "Try Nova" });
    await expect(welcome.getByRole("progressbar")).toBeVisible();
    await expect(welcome.getByRole("button", { name: "Go in" })).toBeEnabled({ timeout: 90_000 });
    await expectAccessible(page);
    await welcome.getByRole("button", { name: "Go in" }).click();
    await expect(page.getByRole("complementary", { name: "Demo" })).toContainText("simulated house");
  });

  await test.step("a touch and a preset switch lights, which are verified", async () => {
    await openZone(page, "Kitchen");
    const light = card(page, "Counter Light");
    await light.getByRole("switch").click();
    await expect(light.getByRole("status")).toHaveText("Verified");
    await expect(light.getByRole("switch")).toBeChecked();
    await openZone(page, "Living Room");
    await press("Reading");
    await expect(card(page, "Reading Lamp").getByRole("slider")).toHaveText(/90%/);
  });

  await test.step("a typed request to unlock waits for a tap", async () => {
    const chat = page.getByRole("complementary", { name: "Conversation" });
    await toggleChat(page);
    await type(page, "unlock the front door");
    const offer = page.getByRole("complementary", { name: "Approval" });
    const approve = offer.getByRole("button", { name: "Approve" });
    await expect(offer).toContainText("Unlock Front Door");
    await expect(approve).toBeEnabled();
    await expectAccessible(page);
    await type(page, "is the front door locked");
    await expect(chat.locator(".reply").last()).toContainText("is locked");
    await approve.click();
    await expect(offer).toContainText("Verified");
    await expect(offer).toBeHidden();
  });

  await test.step("the orb says that it cannot listen, and a timer rings over the talk socket", async () => {
    await orb(page).click();
    await expect(page.getByText("can't listen on this page")).toBeVisible();
    await type(page, "set a timer for one second");
    await expect(page.getByText(/timer is done/).first()).toBeVisible();
    await type(page, "stop");
    await toggleChat(page);
  });

  await test.step("the activity tells who did it", async () => {
    await page.goto(`${site}#/activity`);
    await expect(page.getByRole("article").filter({ hasText: /Counter Light On.*Owner, by touch/ })).toBeVisible();
  });

  await test.step("the workspace shows a dry run, and its save reaches the panel", async () => {
    await page.goto(`${site}#/workspace/zones/study`);
    await page.getByLabel("Find a device").fill("floor lamp");
    await page.getByRole("checkbox", { name: /^Floor Lamp/ }).check();
    await press("Save");
    await expect(page.getByRole("dialog", { name: "Before you save" })).toContainText("gains Floor Lamp");
    await press("Go ahead");
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
    await page.getByRole("link", { name: "Back to the panel" }).click();
    await openZone(page, "Study");
    await expect(card(page, "Floor Lamp")).toBeVisible();
  });

  await test.step("an address that the visitor gives Nova reaches nothing", async () => {
    const spec = `{role: language, external: {protocol: openai, address: "${site}v1"}}`;
    const content = btoa(
      `{apiVersion: nova.home.arpa/v1, kind: InferenceEngine, metadata: {name: chat}, spec: ${spec}}`,
    );
    await page.evaluate((body) => fetch("api/v1/import", { method: "POST", body }), JSON.stringify({ content }));
    await page.goto(`${site}#/workspace/machines`);
    await expect(page.getByText(/connection refused/i).first()).toBeVisible();
  });

  expect(asked.filter((url) => url.endsWith(".bin"))).toHaveLength(1);
  expect(asked.filter((url) => !url.startsWith(site) || url.includes("/api/"))).toEqual([]);
  expect(missing).toEqual([]);
  expect(faults).toEqual([]);
});

test("a host that lacks the program is named as the cause", async ({ page, context }) => {
  await context.route("**/*.bin", (route) => route.fulfill({ status: 404 }));
  await page.goto(site);
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("the host answered 404 for nova-");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Go in" })).toBeDisabled();
});
