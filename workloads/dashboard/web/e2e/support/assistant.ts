import { expect, type Page } from "@playwright/test";

export const orb = (page: Page) => page.locator(".status-orb button");
export const mark = (page: Page) => page.locator(".microphone-mark");

export async function expectLook(page: Page, look: string): Promise<void> {
  await expect(page.locator(".status-orb .orb-figure")).toHaveAttribute("data-look", look);
}

export async function chooseZone(page: Page, name: string): Promise<void> {
  await page.getByRole("navigation", { name: "Zones" }).getByRole("button", { name }).click();
  await page.getByRole("heading", { name, exact: true }).waitFor();
}

export async function toggleChat(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Chat", exact: true }).click();
}

export async function type(page: Page, words: string): Promise<void> {
  await page.getByRole("textbox", { name: "Message" }).fill(words);
  await page.keyboard.press("Enter");
}
