import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import type { Page } from "@playwright/test";
import { test as base, expect, expectAccessible, watchForFaults } from "./support/fixtures";
import { freePort, startNginx } from "./support/nginx";
import { Nova } from "./support/nova";

const PASSWORD = "otter lantern quince";
const MARKUP = "<img src=x onerror=alert(1)>";

/** Opens an address in a browser of its own, with no cookies. */
type Visit = (address: string) => Promise<Page>;

const test = base.extend<{ visit: Visit }>({
  visit: async ({ browser }, use) => {
    const opened: { page: Page; faults: string[] }[] = [];
    await use(async (address) => {
      // Several orbs moving at once would take most of a small machine.
      const page = await (await browser.newContext({ reducedMotion: "reduce" })).newPage();
      opened.push({ page, faults: watchForFaults(page) });
      await page.goto(address);
      return page;
    });
    for (const { page } of opened) await page.context().close();
    expect(opened.flatMap(({ faults }) => faults)).toEqual([]);
  },
});
test.use({ house: "demo" });

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click();
const unfold = (page: Page, title: string) => page.locator("summary", { hasText: title }).click();
const signedIn = (page: Page) => expect(page.getByRole("navigation", { name: "Zones" })).toBeVisible();
const signedOut = (page: Page) => expect(page.getByRole("heading", { name: "Sign in to Nova" })).toBeVisible();

async function linkFor(nova: Nova, person: string): Promise<string> {
  // A new manifest takes a moment to be read.
  let link = "";
  await expect(async () => {
    link = await nova.loginLink("--person", person);
  }).toPass({ intervals: [100], timeout: 20_000 });
  return link;
}

async function openAccount(page: Page, section: string): Promise<void> {
  await press(page, "Menu");
  await press(page, "My account");
  await unfold(page, section);
}

async function tryPassword(page: Page, name: string, password: string): Promise<void> {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password").fill(password);
  await Promise.all([page.waitForResponse((it) => it.request().method() === "POST"), press(page, "Sign in")]);
}

test("an invitation, a password, a lock-out, and revoking", async ({ nova, visit }) => {
  nova.declare("Person", "sam", { role: "adult", displayName: MARKUP });
  const first = /Open (\S+)/.exec(nova.output)?.[1] ?? "";
  const owner = await visit(first);
  await signedIn(owner);
  expect(await owner.evaluate(() => location.hash + document.cookie)).toBe("");

  const laptop = await visit(first);
  await expect(laptop.getByRole("alert")).toContainText("has been used");
  await expect(laptop.getByLabel("Password")).toBeVisible();
  await expectAccessible(laptop);

  await owner.goto(`${nova.url}/#/workspace/access`);
  await unfold(owner, MARKUP);
  await press(owner, "Make a sign-in link");
  const phone = await visit(await owner.getByLabel("Sign-in link").inputValue());
  await openAccount(phone, "Password");
  await phone.getByLabel("New password").fill(PASSWORD);
  await press(phone, "Save password");
  await expect(phone.getByText("Password saved.")).toBeVisible();

  await unfold(phone, "Tokens");
  await phone.getByLabel("What it is for").fill("Shortcuts");
  await expectAccessible(phone);
  await press(phone, "Make a token");
  const headers = { Authorization: `Bearer ${await phone.getByLabel("New token").inputValue()}` };
  const ask = async (route: string) => (await fetch(`${nova.url}/api/v1/${route}`, { headers })).status;
  expect([await ask("house"), await ask("export")]).toEqual([200, 403]);

  for (let guess = 0; guess < 5; guess++) await tryPassword(laptop, "sam", "not the password");
  await tryPassword(laptop, "sam", PASSWORD);
  await expect(laptop.getByText("Too many wrong passwords")).toBeVisible();
  await expect(owner.getByText("Wrong guesses have locked the password")).toBeVisible();
  await expectAccessible(owner);
  await press(owner, "Lift the lock");
  await expect(owner.getByText("The lock is lifted.")).toBeVisible();
  await tryPassword(laptop, "Sam", PASSWORD);
  await signedIn(laptop);

  await nova.stop();
  await nova.start();
  expect(nova.output).not.toContain("#login=");
  await laptop.reload();
  await signedIn(laptop);

  await press(owner, "Sign out everywhere");
  await press(owner, "End every session, token and link now?");
  await signedOut(phone);
  await signedOut(laptop);
  expect(await ask("house")).toBe(401);
});

test("a wall panel is paired by its code, and only an adult unlocks the door", async ({ nova, visit }) => {
  nova.declare("Person", "sam", { role: "adult" });
  nova.declare("Person", "kit", { role: "child" });
  nova.declare("Device", "door", { entity: "lock.front_door" });
  const wall = await visit(nova.url);
  await wall.setViewportSize({ width: 800, height: 480 });
  await press(wall, "Pair this screen as a wall panel");
  await expect(wall.getByLabel("Pairing code")).toHaveText(/\w{3} \w{3}/);
  await expectAccessible(wall);

  const phone = await visit(await linkFor(nova, "sam"));
  await openAccount(phone, "PIN");
  await phone.getByLabel("New PIN").fill("5862");
  await press(phone, "Save PIN");
  await expect(phone.getByText("PIN saved.")).toBeVisible();
  await unfold(phone, "Pair a wall panel");
  await phone.getByLabel("Code on the screen").fill(await wall.getByLabel("Pairing code").innerText());
  await phone.getByLabel("Name of the panel").fill("Front hall");
  await press(phone, "Pair");
  await signedIn(wall);

  const unlock = async (page: Page) => {
    await page.getByRole("navigation", { name: "Zones" }).getByRole("button", { name: /^Hall/ }).click();
    await page.getByRole("switch", { name: /Front Door/ }).click();
  };
  const locked = async () => {
    const { devices } = await (await phone.request.get(`${nova.url}/api/v1/house`)).json();
    return devices.find(({ id }: { id: string }) => id === "door").capabilities[0].value?.on;
  };

  const child = await visit(await linkFor(nova, "kit"));
  await unlock(child);
  await expect(child.getByText("a signed-in adult")).toBeVisible();
  await expect(child.getByRole("button", { name: "Confirm" })).toBeHidden();
  expect(await locked()).toBe(true);

  const five = wall.getByRole("button", { name: "5", exact: true });
  const askForPin = async () => {
    await unlock(wall);
    await press(wall, "Confirm");
    await expect(five).toBeFocused();
  };
  await askForPin();
  await expectAccessible(wall);
  await wall.keyboard.type("2580\n");
  await expect(wall.getByText("That is not the PIN.")).toBeVisible();
  expect(await locked()).toBe(true);
  await wall.keyboard.press("Escape");
  await askForPin();
  const remote = "Enter ArrowDown Enter ArrowUp ArrowRight Enter ArrowUp ArrowLeft Enter";
  for (const key of remote.split(" ")) await wall.keyboard.press(key);
  await press(wall, "Enter");
  await expect.poll(locked).toBe(false);

  await expect(wall.getByText("Unlocked by Sam")).toBeVisible();
  await expectAccessible(wall);
  await press(wall, "Lock panel");
  await expect(wall.getByText("Unlocked by Sam")).toBeHidden();
  expect((await wall.request.get(`${nova.url}/api/v1/export`)).status()).toBe(403);
});

test("behind nginx and under a path, Nova is the launcher and the sign-in for an app", async ({ visit }) => {
  const port = await freePort();
  const [page, photos] = [`http://home.localhost:${port}/nova`, `http://photos.localhost:${port}`];
  const cookies = new Set<string>();
  const app = createServer(({ headers, url }, response) => {
    for (const [, name = ""] of (headers.cookie ?? "").matchAll(/(\w+)=/g)) cookies.add(name);
    response.setHeader("Content-Type", "text/plain").end(`${headers["remote-user"]} at ${url}`);
  }).listen(0, "127.0.0.1");
  await once(app, "listening");
  const listen = `127.0.0.1:${await freePort()}`;
  const nova = new Nova(["--demo", "--no-speech", "--listen", listen, "--public-url", page]);
  nova.declare("Person", "kit", { role: "child" });
  nova.declare("Person", "robin", { role: "guest" });
  nova.declare("App", "photos", { url: photos, icon: "photos", forwardAuth: true, people: ["kit"] });
  nova.declare("App", "money", { url: "https://money.example.net" });

  // The configuration is the manual's own.
  const manual = readFileSync(resolve(import.meta.dirname, "../../../../docs/sign-in.md"), "utf8");
  const [front, guarded] = [...manual.matchAll(/```nginx\n(.*?)```/gs)].map(([, block = ""]) =>
    block.replaceAll("127.0.0.1:8480", listen).replace("2283", `${(app.address() as AddressInfo).port}`),
  );
  const server = (name: string, locations = "") =>
    `server { listen 127.0.0.1:${port}; server_name ${name}.localhost; ${locations} }`;
  const stopNginx = await startNginx(port, server("home", front) + server("photos", guarded));
  try {
    await nova.start();
    const link = await linkFor(nova, "kit");
    expect(link).toContain(`${page}/#login=`);
    const phone = await visit(link);
    await openAccount(phone, "Password");
    await phone.getByLabel("New password").fill(PASSWORD);
    await press(phone, "Save password");
    await expect(phone.getByText("Password saved.")).toBeVisible();
    const socket = () =>
      new Promise((opened, failed) => {
        Object.assign(new WebSocket("api/v1/talk"), { onopen: () => opened(true), onerror: failed });
      });
    expect(await phone.evaluate(socket)).toBe(true);

    await phone.goto(`${page}/#/apps`);
    await phone.reload();
    await expect(phone.getByRole("main").getByRole("link")).toHaveText([/Photos/]);
    await expectAccessible(phone);
    await phone.getByRole("link", { name: "Photos" }).click();
    await expect(phone.getByText("kit at /")).toBeVisible();

    const laptop = await visit(`${photos}/album?year=2026`);
    await laptop.setExtraHTTPHeaders({ "Remote-User": "owner" });
    await tryPassword(laptop, "kit", PASSWORD);
    await expect(laptop.getByText("kit at /album?year=2026")).toBeVisible();
    expect([...cookies]).toEqual(["nova_app_photos"]);

    await nova.run("login-link", "--person", "kit", "--revoke-all");
    await laptop.reload();
    await signedOut(laptop);

    const guest = await visit(await linkFor(nova, "robin"));
    await signedIn(guest);
    await guest.goto(photos);
    await expect(guest.getByText("Photos is not open to Robin")).toBeVisible();
  } finally {
    await nova.remove();
    await stopNginx();
    app.close();
  }
});
