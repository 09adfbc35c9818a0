import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./support/fixtures";
import type { Nova } from "./support/nova";

const MARKUP = "<img src=x onerror=alert(1)>";

const manifest = (kind: string, name: string, spec: string) =>
  `apiVersion: nova.home.arpa/v1\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec:\n${spec}`;

const field = (page: Page, label: string) => page.getByRole("main").getByLabel(label, { exact: true });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const open = (page: Page, nova: Nova, path: string) => page.goto(`${nova.url}/#/workspace/${path}`);
const saved = (page: Page) => expect(page.getByText("Saved", { exact: true })).toBeVisible();

/** All that the manifests' files hold. */
function onDisk(nova: Nova): string {
  return readdirSync(nova.manifests, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => readFileSync(join(nova.manifests, file), "utf8"))
    .join("\n");
}

/** Waits until Nova has read a file that holds the text. */
async function taken(page: Page, nova: Nova, text: string): Promise<void> {
  await expect.poll(async () => (await page.request.get(`${nova.url}/api/v1/resources`)).text()).toContain(text);
}

test("an edit reaches its file and the panel, and never overwrites another", async ({ panel: page, nova }) => {
  const file = join(nova.manifests, "rooms.yaml");
  const comments = ["# Where we cook.", "# Gran's word"];
  writeFileSync(file, `${comments[0]}\n${manifest("Zone", "kitchen", `  aliases:\n    - scullery ${comments[1]}\n`)}`);
  await taken(page, nova, "scullery");
  await open(page, nova, "zones/kitchen");

  await test.step("an unsaved edit outlasts a visit to the panel, and a reload", async () => {
    await expect(field(page, "Name")).toHaveAttribute("placeholder", "Kitchen");
    await field(page, "Name").fill(MARKUP);
    await page.getByRole("link", { name: "Back to the panel" }).click();
    await page.getByRole("navigation", { name: "Zones" }).waitFor();
    await page.reload();
    await open(page, nova, "zones/kitchen");
    await expect(field(page, "Name")).toHaveValue(MARKUP);
  });

  await test.step("it is saved with the comments kept, and markup stays text", async () => {
    await press(page, "Save");
    await saved(page);
    for (const text of [...comments, MARKUP]) expect(readFileSync(file, "utf8")).toContain(text);
    await expect(page.getByRole("heading", { name: MARKUP })).toBeVisible();
    await expect(page.locator("img[src=x]")).toHaveCount(0);
    await page.getByRole("link", { name: "Back to the panel" }).click();
    await expect(page.getByRole("navigation", { name: "Zones" }).getByText(MARKUP)).toBeVisible();
    await expect(page.locator("img[src=x]")).toHaveCount(0);
  });

  await test.step("a conflict shows the other change, and both edits survive", async () => {
    await open(page, nova, "zones/kitchen");
    await field(page, "Name").fill("Galley");
    await field(page, "Other names").fill("cookhouse");
    await page.keyboard.press("Enter");
    const theirs = manifest("Zone", "kitchen", "  displayName: Cucina\n  aliases: [scullery, pantry]\n");
    writeFileSync(file, theirs);
    await press(page, "Save");
    const conflict = page.getByRole("dialog", { name: "Changed while you were editing" });
    await expect(conflict).toContainText("scullery, pantry");
    await expect(conflict.getByLabel("Theirs: Cucina")).not.toBeChecked();
    await expectAccessible(page);
    expect(readFileSync(file, "utf8")).toBe(theirs);
    await press(page, "Carry my edits over");
    await press(page, "Save");
    await saved(page);
    for (const text of ["Galley", "scullery", "pantry", "cookhouse"])
      expect(readFileSync(file, "utf8")).toContain(text);
  });

  await test.step("the name goes back to Home Assistant's", async () => {
    await press(page, "Follow Home Assistant again (Kitchen)");
    await press(page, "Save");
    await saved(page);
    expect(readFileSync(file, "utf8")).not.toContain("displayName");
  });

  await test.step("a field that git manages says so, and a protected one is locked", async () => {
    const git = (...args: string[]) =>
      execFileSync("git", ["-C", nova.manifests, "-c", "user.name=Test", "-c", "user.email=test@example.net", ...args]);
    git("init", "--quiet");
    git("add", ".");
    git("commit", "--quiet", "--message", "Describe the kitchen");
    await taken(page, nova, '"git"');
    await open(page, nova, "household");
    await page.getByText("More settings").click();
    await expect(page.getByRole("group", { name: "Home Assistant", exact: true }).getByLabel("Address")).toBeDisabled();
    await open(page, nova, "zones/kitchen");
    await expect(page.getByText("Managed by git").first()).toBeVisible();
    await press(page, "Remove pantry");
    await expect(field(page, "Other names")).toHaveAccessibleDescription(/commit/i);
    await press(page, "Save");
    await expect(page.getByRole("dialog").getByRole("region", { name: "What will be different" })).toContainText("git");
  });
});

test.describe("in the demo house", () => {
  test.use({ house: "demo" });

  test("zones, presets and devices are shaped after seeing the plan", async ({ panel: page, nova }) => {
    await open(page, nova, "zones");
    await press(page, "Add a zone");
    await page.getByLabel("What is it called?").fill("Reading nook");
    await page.keyboard.press("Enter");
    await field(page, "Part of").selectOption("living-room");
    await field(page, "Find a device").fill("floor lamp");
    await page.getByRole("checkbox", { name: /^Floor Lamp/ }).check();
    await press(page, "Add a preset");
    await press(page, "Take the room as it is now");
    await expect(field(page, "Floor Lamp: Brightness")).toHaveValue("60");

    await test.step("a problem appears at its field", async () => {
      await press(page, "Save");
      await expect(page.getByRole("group", { name: "Presets" })).toContainText("Name: This needs filling in.");
      await field(page, "Preset's name").fill("Chapter");
      await expectAccessible(page);
    });

    await test.step("the plan comes before anything is written", async () => {
      await press(page, "Save");
      const plan = page.getByRole("dialog", { name: "Before you save" });
      await expect(plan.getByRole("region", { name: "What will be different" })).toContainText(/gains Floor Lamp/);
      await expectAccessible(page);
      await press(page, "Not now");
      expect(onDisk(nova)).not.toContain("reading-nook");
      await press(page, "Save");
      await press(page, "Go ahead");
      await saved(page);
      expect(onDisk(nova)).toMatch(/zone: reading-nook/);
      expect(onDisk(nova)).toMatch(/name: Chapter/);
    });

    await test.step("a name that two devices would share is a warning", async () => {
      await open(page, nova, "devices");
      await field(page, "Search devices").fill("worktop");
      await page.getByRole("link", { name: /Counter Light/ }).click();
      await field(page, "Lowest brightness").fill("80");
      await field(page, "Highest brightness").fill("20,5");
      await field(page, "Other names").fill("kitchen ceiling light");
      await press(page, "Save");
      await expect(field(page, "Lowest brightness")).toHaveAccessibleDescription(/no higher than max/);
      await expectAccessible(page);
      await field(page, "Lowest brightness").fill("");
      await press(page, "Save");
      await expect(page.getByRole("dialog").locator("[data-urgent=true]")).toContainText(/kitchen ceiling light/i);
      await press(page, "Go ahead");
      await saved(page);
      expect(onDisk(nova)).toContain("max: 20.5");
    });

    await test.step("the review takes one touch for each question", async () => {
      await open(page, nova, "review");
      const question = page.getByRole("listitem", { name: "Coffee Maker" });
      await question.getByRole("button", { name: /^Yes/ }).click();
      await expect(question.getByRole("link", { name: "Change" })).toBeVisible();
      expect(onDisk(nova)).toContain("inEverything: true");
      await expectAccessible(page);
    });

    await test.step("a removal asks first, and an export brings it back", async () => {
      await open(page, nova, "transfer");
      const download = page.waitForEvent("download");
      await press(page, "Download the settings");
      const buffer = readFileSync(await (await download).path());

      await open(page, nova, "devices/light.kitchen-counter");
      await press(page, "Reset to Home Assistant's settings");
      await press(page, "Go ahead");
      await expect(field(page, "Highest brightness")).toHaveValue("");
      expect(onDisk(nova)).not.toContain("max: 20.5");

      await open(page, nova, "transfer");
      const choose = (name: string, buffer: Buffer) =>
        field(page, "Choose a file").setInputFiles({ name, mimeType: "application/yaml", buffer });
      await choose("typo.yaml", Buffer.from(manifest("Zone", "attic", "  displayNmae: Attic\n")));
      await expect(page.getByText("typo.yaml, line 6")).toBeVisible();
      await choose("backup.yaml", buffer);
      await expect(page.getByRole("region", { name: "Settings that change" })).toContainText("Counter Light");
      await expectAccessible(page);
      expect(onDisk(nova)).not.toContain("max: 20.5");
      await press(page, "Import backup.yaml");
      await expect(page.getByText("Imported backup.yaml.")).toBeVisible();
      expect(onDisk(nova)).toContain("max: 20.5");
    });
  });

  test("every other section can be used, and says what is wrong", async ({ panel: page, nova }) => {
    nova.declare("Satellite", "porch", { zone: "nowhere", paired: {} });
    nova.declare("Panel", "hall", { zone: "hall" });
    nova.declare("Person", "sam", { displayName: "Sam", role: "adult" });
    nova.declare("App", "photos", { url: "https://photos.example.net" });
    nova.declare("Theme", "sage", { light: { accent: "#3d7a5c" } });
    writeFileSync(join(nova.manifests, "torn.yaml"), "kind: [Zone\n");
    await taken(page, nova, "torn.yaml");
    await taken(page, nova, "#3d7a5c");

    await open(page, nova, "");
    await expect(page.getByRole("region", { name: "Refused files" })).toContainText("torn.yaml");
    await expect(page.getByRole("region", { name: "Not working yet" })).toContainText("Porch");
    await expectAccessible(page);

    const visits: [path: string, use: () => Promise<unknown>][] = [
      ["satellites/porch", () => field(page, "Zone").selectOption("garden")],
      ["panels/hall", () => field(page, "Lite mode").click()],
      ["people/sam", () => field(page, "Role").selectOption("child")],
      ["apps/photos", () => page.getByRole("checkbox", { name: "Sam" }).check()],
      ["assistant", () => field(page, "Pronouns").fill("she/her")],
      ["household", () => field(page, "Dim from").fill("21:15")],
      ["themes/sage", () => press(page, "Use this theme")],
      ["access", () => page.getByRole("region", { name: "Wall panels" }).waitFor()],
      [
        "machines",
        () =>
          page
            .getByText(/of .* in use/)
            .first()
            .waitFor(),
      ],
    ];
    for (const [path, use] of visits) {
      await test.step(path, async () => {
        await open(page, nova, path);
        await use();
        await expectAccessible(page);
      });
    }

    await open(page, nova, "themes/sage");
    const day = page.getByRole("group", { name: "Colours by day" });
    await day.getByLabel("Page", { exact: true }).fill("#222222");
    await expect(day.getByRole("img", { name: /A panel/ })).toHaveCSS("background-color", "rgb(34, 34, 34)");
    await expect(day).toContainText("Hard to read");
    await press(page, "Put back Page");

    await press(page, "Save");
    await press(page, "Go ahead");
    await saved(page);
    const written = ["garden", "lite: true", "child", "people: [sam]", "she/her", "21:15", "theme: sage"];
    for (const text of written) expect(onDisk(nova)).toContain(text);
  });

  test("a wall panel asks for a PIN, and again when it lapses in the middle of an edit", async ({
    panel: page,
    nova,
  }) => {
    const post = async (route: string, data: object) =>
      expect(await page.request.post(`${nova.url}/api/v1/${route}`, { data })).toBeOK();
    const enterPin = async () => {
      for (const digit of "5862") await press(page, digit);
      await press(page, "Enter");
    };
    await post("account/pin", { pin: "5862" });
    await page.setViewportSize({ width: 800, height: 480 });
    await page.context().clearCookies();
    await page.goto("about:blank");
    await page.goto(await nova.loginLink("--panel", "hall"));
    await page.getByRole("navigation", { name: "Zones" }).waitFor();

    await open(page, nova, "zones/study");
    await enterPin();
    await expect(page.getByRole("link", { name: "People" })).toBeHidden();
    await field(page, "Name").fill("Library");
    await post("panel/lock", {});
    await press(page, "Save");
    await enterPin();
    await saved(page);
    expect(onDisk(nova)).toContain("displayName: Library");
  });
});
