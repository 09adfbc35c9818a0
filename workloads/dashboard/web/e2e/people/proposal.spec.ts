import { expect, expectAccessible, test } from "../support/fixtures";

test.use({ house: "demo" });

test("an agent's change to a door and a person waits for the owner, who reads it first", async ({ nova, panel }) => {
  const token = (await nova.run("token", "create", "Coding agent", "--rights", "configure,administer")).trim();
  const propose = async (...objects: [kind: string, name: string, spec: object][]) => {
    const edits = objects.map(([kind, name, spec]) => ({ kind, name, spec }));
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(`${nova.url}/api/v1/resources`, {
      method: "POST",
      headers,
      body: JSON.stringify({ edits }),
    });
    expect(await response.json()).toMatchObject({ proposal: { state: "PROPOSAL_STATE_WAITING" } });
  };
  const grants = [{ name: "After school", capability: "locked", devices: ["lock.front-door"] }];
  await propose(["Device", "lock.front-door", { risk: "ordinary" }]);
  await propose(["Person", "kit", { role: "child", grants }]);

  await panel.getByRole("complementary", { name: "Proposal" }).getByRole("link", { name: "See what" }).click();
  const asked = panel.getByRole("region", { name: "Proposal", exact: true });
  await expect(asked).toContainText("“Coding agent”");
  await expect(asked).toContainText("Front Door no longer needs an adult's tap");
  await expect(asked.getByRole("button", { name: "Approve" })).toBeEnabled();
  await expectAccessible(panel);
  await asked.getByRole("button", { name: "Decline" }).click();

  await expect(asked).toContainText(/lets Kit set .locked. with no adult's tap/);
  expect(await nova.run("export")).not.toContain("After school");
  await asked.getByRole("button", { name: "Approve" }).click();
  await expect(panel.getByText("Approved and saved.")).toBeVisible();
  await expect(panel.getByText("Nothing is waiting for you.")).toBeVisible();
  const saved = await nova.run("export");
  expect(saved).toContain("After school");
  expect(saved).not.toContain("ordinary");
});
