import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { card, expect, expectAccessible, test } from "../support/fixtures";
import { LanguageModel } from "../support/standIns";

test.use({ house: "demo", viewport: { width: 800, height: 480 } });

test("a task's sensitive call is sent only after a tap on it", async ({ nova, panel }) => {
  // The Go specs use real MCP servers. This one answers only what the page needs.
  const reserved: unknown[] = [];
  await using library = createServer(async (request, response) => {
    const { id, method, params } = (await json(request)) as {
      id?: number;
      method: string;
      params: { arguments: unknown };
    };
    if (method === "tools/call") reserved.push(params.arguments);
    const result = {
      initialize: {
        protocolVersion: "2025-06-18",
        capabilities: { tools: {} },
        serverInfo: { name: "library", version: "1" },
      },
      "tools/list": { tools: [{ name: "reserve_book", inputSchema: { type: "object" } }] },
      "tools/call": { content: [{ type: "text", text: "Reserved until <b>Friday</b>." }] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: "no such method" } };
    response.writeHead(id === undefined ? 202 : 200, { "Content-Type": "application/json" });
    response.end(id === undefined ? "" : JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });
  await once(library.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${(library.address() as AddressInfo).port}`;
  using model = new LanguageModel();
  nova.declare("ToolServer", "library", {
    url: `http://${address}/mcp`,
    tools: [{ name: "reserve_book", risk: "sensitive" }],
  });
  nova.declare("Household", "home", { outside: { allowedAddresses: [address], tasks: {} } });
  await model.serve(nova);
  await panel.reload();
  await panel.getByRole("button", { name: "Menu", exact: true }).click();
  await panel.getByRole("navigation", { name: "Places" }).getByRole("link", { name: "Tasks" }).click();

  const task = card(panel, "Reserve Emma at the library");
  await panel.getByLabel("What should Nova look into?").fill("Reserve Emma at the library");
  await panel.getByRole("button", { name: "Start", exact: true }).click();
  (await model.next())('{"call":"library/reserve_book","arguments":{"title":"Emma","branch":"High Street"}}');
  const waiting = card(panel, "Waiting for approval");
  await expect(waiting).toContainText("High Street");
  await expectAccessible(panel);
  expect(reserved).toEqual([]);

  await waiting.getByRole("button", { name: "Approve" }).click();
  (await model.next())('{"answer":"The library is holding Emma until Friday."}');
  await expect(task).toContainText("The library is holding Emma until Friday.");
  expect(reserved).toEqual([{ title: "Emma", branch: "High Street" }]);
  await task.getByText("1 step").click();
  await expect(task.getByText("Reserved until <b>Friday</b>.")).toBeVisible();
  await task.getByRole("button", { name: "Forget" }).click();
  await task.getByRole("button", { name: "Forget it?" }).click();
  await expect(task).toBeHidden();
});
