import { expectLook, toggleChat, type } from "./support/assistant";
import { expect, expectAccessible, test } from "./support/fixtures";
import { LanguageModel } from "./support/standIns";

test.use({ house: "demo", viewport: { width: 800, height: 480 } });

test("a reply comes sentence by sentence, claims nothing, and leaves an approval to a tap", async ({ nova, panel }) => {
  using model = new LanguageModel();
  await model.serve(nova);
  await toggleChat(panel);
  const chat = panel.getByRole("complementary", { name: "Conversation" });
  const reply = chat.locator(".reply").last();
  await expect(chat.getByRole("textbox")).toBeFocused();

  await test.step("the first sentence shows while the model has yet to write the second", async () => {
    await type(panel, "tell me about <img src=x onerror=alert(1)> octopuses");
    const write = await model.next();
    await expectLook(panel, "thinking");
    write('{"say":"An octopus has three hearts. Its blood');
    await expect(reply).toHaveText("An octopus has three hearts.");
    write(" is blue. I have turned");
    await expect(reply).toHaveText("An octopus has three hearts. Its blood is blue.");
    write(' on the lights."}');
    await expect(reply).toHaveText(/is blue\. I haven't changed anything\./);
    await expect(chat).not.toContainText("turned");
    await expect(chat.locator(".heard")).toContainText("<img src=x");
    await expectLook(panel, "idle");
  });

  await test.step("what the model would do is told as the house reports it", async () => {
    await type(panel, "it is so gloomy where the cooking happens");
    (await model.next())('{"act":[{"device":"light","set":"power","to":"on","in":"kitchen"}]}');
    await expect(reply).toHaveText(/ on\b/);
  });

  await test.step("a sensitive request waits for its button", async () => {
    await type(panel, "unlock the front door");
    const offer = panel.getByRole("complementary", { name: "Approval" });
    const approve = offer.getByRole("button", { name: "Approve" });
    await expect(offer).toContainText("Unlock Front Door");
    await expect(approve).toBeEnabled();
    await expectLook(panel, "needs-you");
    await expectAccessible(panel);
    expect(await nova.run("say", "is the front door locked")).toMatch(/is locked/);
    await approve.click();
    await expect(offer).toContainText("Verified");
    await expectLook(panel, "idle");
    await expect(offer).toBeHidden();
  });

  await test.step("once closed, it finishes as a caption, and keeps what was being typed", async () => {
    await type(panel, "tell me about otters");
    const write = await model.next();
    await chat.getByRole("textbox").fill("and seals");
    await panel.keyboard.press("Escape");
    await expect(panel.getByRole("button", { name: "Chat", exact: true })).toBeFocused();
    write('{"say":"Otters hold hands."}');
    const caption = panel.getByRole("log", { name: "Caption" });
    await expect(caption).toContainText("Otters hold hands.");
    await expectAccessible(panel);
    await caption.getByRole("button", { name: "Hide the caption" }).click();
    await expect(caption).toBeEmpty();
    await toggleChat(panel);
    await expect(chat.getByRole("textbox")).toHaveValue("and seals");
  });

  await test.step("a refusal gives its cause, and gives the words back", async () => {
    await type(panel, "a".repeat(2001));
    await expect(reply).toContainText("the limit is 2000");
    await expect(chat.getByRole("textbox")).toHaveValue("a".repeat(2001));
  });
});
