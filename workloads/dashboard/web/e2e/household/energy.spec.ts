import { card, expect, expectAccessible, test } from "../support/fixtures";

test.use({ house: "demo" });

test("the energy page shows costs, charts the history, and imports bills", async ({ panel: page, nova }) => {
  await page.goto(`${nova.url}/#/energy`);
  await expect(card(page, "Now")).toContainText(/£0\.(05|16|24) an hour.*Drawing 640 W/);
  await expect(card(page, "Today")).toContainText(/£\d.*kWh used/);
  await expect(card(page, "Projected bill")).toContainText(/£\d+\.\d\d.*so far/);
  await expect(card(page, "Base load")).toContainText(/modelled.*\d+ W/);
  const devices = page.getByRole("region", { name: "Devices" }).getByRole("listitem");
  await expect(devices.filter({ hasText: "Freezer" })).toHaveText(/^Freezer\s*62 W/);
  await expect(devices.filter({ hasText: "Fan" })).toContainText("modelled");

  const history = page.getByRole("region", { name: "History" });
  await history.getByRole("button", { name: "Year" }).click();
  await expect(history.locator(".column")).toHaveCount(12);
  await history.getByRole("button", { name: "Month" }).click();
  await expect(history.locator(".column")).not.toHaveCount(12);
  await history.getByRole("button", { name: "Earlier" }).click();
  await history.getByText("Show the figures").click();
  await expect(history.getByRole("table", { name: "Bills in this time" }).getByRole("row")).toHaveCount(2);
  await expect(history.getByRole("table", { name: "Charges" })).toContainText(/Night.*£0\.085/);

  const bills = page.getByRole("region", { name: "Bills", exact: true });
  await bills.getByRole("button", { name: "Import" }).click();
  const sheet = page.getByRole("dialog", { name: "Import bills" });
  const choose = (text: string) =>
    sheet
      .getByLabel("Choose a file")
      .setInputFiles({ name: "bills.csv", mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
  await choose("From;To;Amount\r\n2020-02-01;2020-02-29;plenty\r\n");
  await expect(sheet.getByRole("alert")).toContainText('Line 2: the amount: "plenty" is not a number');
  await choose("From;To;Amount\r\n01/02/2020;01/03/2020;1.234,56 £\r\n");
  await expect(sheet).toContainText("could be 1 February 2020 or 2 January 2020");
  await sheet.getByRole("button", { name: "Day first" }).click();
  await expect(sheet.getByRole("table")).toContainText(/1 Feb.*1 Mar 2020£1,234\.56/);
  await sheet.getByRole("button", { name: "Import 1 bill" }).click();
  await bills.getByText("Show every bill").click();
  await expect(bills.getByRole("row")).toHaveCount(7);
  await expectAccessible(page);
  await bills.getByRole("button", { name: /Remove the bill for .* 2020/ }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove", exact: true }).click();
  await expect(bills.getByRole("row")).toHaveCount(6);

  await test.step("a new tariff reprices at once", async () => {
    nova.declare("Tariff", "day-and-night", "{price: 0.5}");
    await expect(card(page, "Now")).toContainText("£0.32 an hour");
  });
});

test("a tariff is filled in from a bill, and put to use", async ({ panel: page, nova }) => {
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const group = (name: string) => page.getByRole("group", { name, exact: true });
  const save = async () => {
    await press("Save");
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  };
  await page.goto(`${nova.url}/#/workspace/tariffs`);
  await press("Add a tariff");
  await page.getByLabel("What is it called?").fill("Fixed");
  await press("Continue");
  await page.getByLabel("Standard price").fill("23.15p + 5%");
  await page.getByLabel("Daily charge").fill("53.68");
  await press("Is that in cents or pence? Use 0.5368");
  await press("Add a rate");
  const rate = group("Rate 1");
  await rate.getByLabel("Name").fill("Winter nights");
  await rate.getByLabel("From").fill("23:30");
  await rate.getByLabel("Until").fill("05:30");
  await rate.getByLabel("Price", { exact: true }).fill("cheap");
  await rate.getByRole("switch", { name: "Season" }).click();
  await rate.getByLabel("First").selectOption("November");
  await rate.getByLabel("Last").selectOption("March");
  await press("Save");
  await expect(rate.getByLabel("Price", { exact: true })).toHaveAttribute("aria-invalid", "true");
  await rate.getByLabel("Price", { exact: true }).fill("0,085");
  await expectAccessible(page);
  await save();
  const { resources } = await (await page.request.get(`${nova.url}/api/v1/resources`)).json();
  expect(resources.find((it: { name: string }) => it.name === "fixed").spec).toEqual({
    displayName: "Fixed",
    price: 0.243075,
    dailyCharge: 0.5368,
    rates: [
      { name: "Winter nights", from: "23:30", until: "05:30", price: 0.085, season: { first: "11-01", last: "03-31" } },
    ],
  });

  await page.goto(`${nova.url}/#/workspace/household`);
  await expect(page.getByLabel("Meter of power now").locator(":checked")).toHaveText("Electricity Meter (W)");
  await group("Energy").getByLabel("Tariff").selectOption("Fixed");
  await save();
  await page.goto(`${nova.url}/#/energy`);
  await expect(page.getByText(/^(Standard: £0\.243075|Winter nights: £0\.085) a kWh/)).toBeVisible();
});

test("the energy page leaks nothing as it polls, and stops when it is left", async ({ panel: page, nova }) => {
  await page.addInitScript(() => {
    const wait = setTimeout;
    // The summary's five seconds and the history's minute.
    const hurried = (run: () => void, ms = 0) => wait(run, ms === 5_000 ? 0 : ms === 60_000 ? 100 : ms);
    Object.assign(window, { setTimeout: hurried });
  });
  let polls = 0;
  page.on("request", (request) => {
    if (request.url().includes("/api/v1/energy")) polls++;
  });
  await page.goto(`${nova.url}/#/energy`);
  await page.reload();
  await expect(page.locator(".energy-chart")).toHaveCount(2);
  const inspector = await page.context().newCDPSession(page);
  async function weighAfter(more: number) {
    await expect.poll(() => polls, { intervals: [50], timeout: 60_000 }).toBeGreaterThan(polls + more);
    await inspector.send("HeapProfiler.collectGarbage");
    const { usedSize } = await inspector.send("Runtime.getHeapUsage");
    return { ...(await inspector.send("Memory.getDOMCounters")), usedSize };
  }
  const warm = await weighAfter(60);
  const worn = await weighAfter(120);
  expect(worn.nodes).toBeLessThan(warm.nodes + 50);
  expect(worn.jsEventListeners).toBeLessThan(warm.jsEventListeners + 20);
  expect(worn.usedSize).toBeLessThan(warm.usedSize * 1.2);

  await page.goto(`${nova.url}/#/`);
  await expect(page.locator(".energy")).toHaveCount(0);
  const left = polls;
  await page.waitForTimeout(300);
  expect(polls).toBe(left);
});
