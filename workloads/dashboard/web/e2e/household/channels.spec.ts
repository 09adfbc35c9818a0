import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, expectAccessible, test } from "../support/fixtures";

test.use({ house: "demo" });

test("a channel and a monitor are added in the workspace, and tried there", async ({ nova, panel }) => {
  const published: string[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === "POST") published.push(await text(request));
    response.end(request.url === "/pool" ? "<p>&lt;b>Open" : '{"healthy": true, "id": "a"}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const field = (label: string) => panel.getByRole("main").getByLabel(label, { exact: true });
  const press = (name: string) => panel.getByRole("button", { name, exact: true }).first().click();
  const trial = panel.getByRole("region", { name: "Try it" });
  const add = async (noun: string, name: string) => {
    await panel.goto(`${nova.url}/#/workspace/${noun}s`);
    await press(`Add a ${noun}`);
    await panel.getByLabel("What is it called?").first().fill(name);
    await press("Continue");
  };
  const tries = (button: string, result: string) =>
    expect(async () => {
      await press(button);
      await expect(trial.getByRole("status")).toContainText(result, { timeout: 2000 });
    }).toPass();
  try {
    nova.declare("Household", "home", "{outside: {allowedAddresses: [127.0.0.1]}}");
    await add("channel", "Push");
    await panel.getByRole("radio", { name: "The ntfy app" }).check();
    await field("Server").fill(address);
    await press("Add a person");
    await field("Person").selectOption("owner");
    await field("Account").fill("ours");
    await press("Save");
    await tries("Send a test alarm", "Sent to");
    expect(JSON.parse(published[0] ?? "")).toMatchObject({ topic: "ours", priority: 5 });
    await expectAccessible(panel);

    await add("monitor", "Pool");
    await panel.getByRole("radio", { name: "A part of a web page" }).check();
    await field("Address").fill(`${address}/pool`);
    await field("Which part").fill("p");
    await press("Save");
    await tries("Read it now", "It shows “<b>Open”");
    await expectAccessible(panel);
  } finally {
    server.close();
  }
});
