import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { crc32, deflateSync } from "node:zlib";
import { toggleChat, type } from "../support/assistant";
import { card, expect, expectAccessible, test } from "../support/fixtures";

/** A picture of 64 by 64 pixels. */
function png(pixel: (x: number, y: number) => number[]): Buffer {
  const chunk = (type: string, data: Buffer) => {
    const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
    return framed;
  };
  const side = [...Array(64).keys()];
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.from("00000040000000400806000000", "hex")),
    chunk("IDAT", deflateSync(Buffer.from(side.flatMap((y) => [0, ...side.flatMap((x) => pixel(x, y))])))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

const LAND = png((x, y) => (x % 16 && y % 16 ? [214, 230, 200, 255] : [250, 250, 245, 255]));
const RAIN = png((x, y) => [0, 120, 220, Math.hypot(x - 10, y - 20) < 9 ? 255 : 0]);

test("the real Home Assistant's forecast, and a map only once the household opts in", async ({ panel, nova }) => {
  const asked: string[] = [];
  let radarWorks = true;
  const server = createServer(({ url = "" }, response) => {
    asked.push(url);
    const newest = Math.floor(Date.now() / 600_000) * 600;
    const past = [2, 1, 0].map((ago) => ({ time: newest - ago * 600, path: `/v2/radar/f${ago}` }));
    if (url === "/index.json") response.end(JSON.stringify({ host: origin, radar: { past } }));
    else if (url.startsWith("/map/")) response.end(LAND);
    else if (radarWorks) response.end(RAIN);
    else response.writeHead(429).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const settings = {
    device: "weather.demo-weather-north",
    mapURL: `${origin}/map/{z}/{x}/{y}.png`,
    mapCredit: "Test map",
    radarURL: `${origin}/index.json`,
  };
  const read = (route: string) => panel.evaluate(async (it) => (await fetch(`api/v1/${it}`)).text(), route);
  const hosts = new Set<string>();
  panel.on("request", (request) => hosts.add(new URL(request.url()).host));
  try {
    nova.declare("Household", "home", { weather: settings });
    await expect.poll(() => read("weather")).toContain("Demo Weather North");
    await panel.locator(".glance .weather").click();
    await expect(panel.getByRole("region", { name: "Now" })).toContainText(/Rainy.*Humidity54%/);
    await expect(panel.getByRole("region", { name: "Hour by hour" }).getByRole("listitem")).not.toHaveCount(0);
    await expect(panel.getByRole("region", { name: "The days ahead" })).toContainText("Tomorrow");
    const map = panel.getByRole("region", { name: "Map" });
    await expect(map).toContainText("would leave the house");
    expect(asked).toEqual([]);

    await panel.goto(`${nova.url}/#/workspace/household`);
    await expect(panel.getByLabel("Another map server", { exact: true })).toHaveValue(settings.mapURL);
    for (const name of ["Show a map", "Show rain radar"]) {
      const choice = panel.getByLabel(name, { exact: true });
      await expect(choice).toHaveAccessibleDescription(/This leaves the house/);
      await choice.click();
    }
    await panel.getByRole("button", { name: "Save", exact: true }).click();
    await expect.poll(() => read("weather/map")).toContain("Test map");
    await panel.goto(`${nova.url}/#/weather`);
    await expect(map).toContainText("This leaves the house: Nova fetches it from 127.0.0.1");
    await expect(map).toContainText("Test map");
    const drawn = () =>
      map.locator("img").evaluateAll((all) => all.filter((it) => (it as HTMLImageElement).naturalWidth).length);
    await expect.poll(drawn).toBe(18);
    await expectAccessible(panel);

    await map.getByRole("button", { name: "Zoom in" }).click();
    await expect.poll(() => asked.filter((url) => url.startsWith("/map/9/")).length).toBe(9);
    expect(asked.filter((url) => url.startsWith("/v2/") && !url.includes("/f0/256/7/"))).toEqual([]);

    radarWorks = false;
    await map.getByRole("slider", { name: "Radar time" }).press("Home");
    await expect(map.getByText("Some of the radar can't be fetched").filter({ visible: true })).toHaveCount(1);
    expect([...hosts]).toEqual([new URL(nova.url).host]);
  } finally {
    server.close();
  }
});

test.describe("in the demo house", () => {
  test.use({ house: "demo" });

  test("the forecast is shown, and health is one touch away with the worst first", async ({ panel, nova }) => {
    await panel.locator(".glance .weather").click();
    await expect(panel.getByRole("region", { name: "Hour by hour" }).getByRole("listitem")).toHaveCount(24);
    await expect(panel.getByRole("region", { name: "The days ahead" }).getByRole("listitem")).toHaveCount(7);

    const tomorrow = panel.getByRole("listitem").filter({ hasText: "Tomorrow" });
    const high = Number.parseInt(await tomorrow.locator("strong").innerText(), 10);
    await toggleChat(panel);
    await type(panel, "what's the weather tomorrow");
    await expect(panel.locator(".reply").last()).toContainText(new RegExp(`tomorrow.*\\b${high}\\b`, "i"));
    await panel.keyboard.press("Escape");

    nova.declare("Satellite", "porch", { zone: "kitchen", paired: {} });
    await panel.getByRole("link", { name: "Health" }).first().click();
    await expect(card(panel, "Home Assistant")).toContainText(/Connected.*\d+ ms/);
    await expect(card(panel, "Internet and router")).toContainText("212 Mbit/s");
    await expect(card(panel, "This screen")).toContainText(/Connected.*\d+ ms/);
    await expect(panel.getByRole("article").filter({ hasText: "Memory" })).toContainText(/Load.*Memory.*Disk/);
    await expect(panel.getByRole("article").first()).toContainText("Porch satelliteDown", { timeout: 15_000 });
    await expectAccessible(panel);

    await nova.stop();
    await expect(card(panel, "This screen")).toContainText("can't reach Nova", { timeout: 15_000 });
    await expect(card(panel, "Home Assistant")).toHaveCount(0);
  });
});
