// Works the console as an operator does.

import { openPage } from "./browser.js";
import { ADMIN_TOKEN } from "./server.js";

export const DESKTOP = { viewport: { width: 1100, height: 600 } };

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export async function signIn(page, token) {
  await page.fill("#token", token);
  await press(page, "Sign in");
}

export async function openConsoleAt(t, browser, url, options = DESKTOP) {
  const page = await openPage(t, browser, url, options);
  await signIn(page, ADMIN_TOKEN);
  await page.waitForSelector("#console");
  return page;
}

export async function confirm(page, verb) {
  await press(page.locator("dialog"), verb);
  await page.waitForSelector("dialog", { state: "detached" });
}
