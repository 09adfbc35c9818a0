import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { test } from "@playwright/test";
import { expect, expectAccessible, watchForFaults } from "./support/fixtures";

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
  const type = async (text: string) => {
    await page.getByRole("textbox", { name: "Message" }).fill(text);
    await page.keyboard.press("Enter");
  };

  await test.step("it says what it is while it loads", async () => {
    await page.goto(site);
    const welcome = page.getByRole("dialog", { name: "Try Nova" });
    await expect(welcome.getByRole("progressbar")).toBeVisible();
    await expect(welcome.getByRole("button", { name: "Go in" })).toBeEnabled({ timeout: 90_000 });
    await expectAccessible(page);
    await welcome.getByRole("button", { name: "Go in" }).click();
    await expect(page.getByRole("complementary", { name: "Demo" })).toContainText("simulated house");
  });

  await test.step("a touch switches a light, which is verified", async () => {
    await page.getByRole("navigation", { name: "Zones" }).getByText("Kitchen").click();
    const light = page.getByRole("switch", { name: /Counter Light/ });
    await light.click();
    await expect(page.getByText("Verified")).toBeVisible();
    await expect(light).toBeChecked();
    await expectAccessible(page);
  });

  await test.step("a typed request to unlock waits for a tap", async () => {
    await type("unlock the front door");
    await expect(page.getByText("I need approval").last()).toBeVisible();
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
